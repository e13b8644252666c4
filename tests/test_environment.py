"""The public environment, and outside agents in a run."""

import gc
import json
from types import FunctionType, ModuleType

import jsonschema
import pytest

from skill_runner import MapEnvironment, SkillLeakError, run_cross_user
from skill_runner.cross_user.agent.episode import Episode
from skill_runner.cross_user.trips import Trip
from skill_runner.hub.verify import verify
from skill_runner.scoring.score10 import Answers
from tests.conftest import cli, read_jsonl
from tests.cross_user_fakes import evidence_in
from tests.hub_fakes import edit

SMALL = {"language": "en", "groups": 2, "strata": ["capability_gap"], "probes": 3}
RIGHT = {case.turns["en"][0]: case.answers for case in evidence_in().cases.values()}


def knowing(turn):
    """Is always right, as it looks the case up by its first turn."""
    right = turn.memory.setdefault("right", RIGHT.get(turn.text))
    turn.tools["search_places"]("shop")
    return right.model_dump(include=set(turn.fields))


def score_of(results, method="original"):
    rows = (row for row in results.rows if (row.method, row.metric) == (method, "score10"))
    return next(rows)


@pytest.fixture(scope="module")
def env():
    return MapEnvironment(language="en")


def test_a_case_is_reset_and_stepped_through(env):
    assert len(env.case_ids) == 20
    turn = env.reset(env.case_ids[0], skill="Be brief.")
    assert (turn.number, turn.skill, env.score10) == (1, "Be brief.", None)
    while turn:
        jsonschema.validate(answer := knowing(turn), turn.answer_schema)
        turn = env.step(answer if turn.number > 1 else "Three shops.")
    assert env.turn_scores == [0, 1, 1, 1, 0.5] and env.score10 == 7
    assert "malformed answer" in env.transcript.turns[0].error
    with pytest.raises(SkillLeakError, match="is over"):
        env.step({})
    with pytest.raises(SkillLeakError, match="has no case"):
        env.reset("case-0")


def test_the_tools_take_what_their_schemas_say(env):
    turn = env.reset(env.case_ids[0])
    for tool in (each["function"] for each in turn.tool_schemas):
        arguments = dict.fromkeys(tool["parameters"]["required"], "somewhere")
        assert json.dumps(turn.tools[tool["name"]](**arguments))
    env.step({})
    assert [call.tool for call in env.transcript.turns[0].calls] == list(turn.tools)


def test_no_label_or_later_turn_is_reachable_from_a_turn(env):
    turn = env.reset(case_id := env.case_ids[0])
    reached, todo = {}, [turn]
    while todo:
        if id(each := todo.pop()) in reached or isinstance(each, type | ModuleType):
            continue
        reached[id(each)] = each
        todo += each.__closure__ or () if isinstance(each, FunctionType) else gc.get_referents(each)
    assert not [each for each in reached.values() if isinstance(each, Trip | Answers | Episode)]
    case = evidence_in().cases[case_id]
    texts = {each for each in reached.values() if isinstance(each, str)}
    assert set(case.answers.offered) < texts  # the walk did reach the map
    assert not texts & {case_id, case.task_id, *case.turns["en"][1:]}


def test_an_outside_agent_is_run_scored_submitted_and_verified(tmp_path):
    agent, out, bundle = f"{__name__}:knowing", tmp_path / "run", tmp_path / "bundle"
    options = ("--language", "en", "--groups", 2, "--probes", 1, "--method", "copy")
    done = cli("run", "cross-user", "--agent", agent, "--out", out, *options)
    assert done.exit_code == 0 and "tools mode" in done.output
    assert json.loads((out / "results.json").read_text())["rows"][0]["value"] == 10
    assert cli("score", out).exit_code == cli("submit", out, "--out", bundle).exit_code == 0
    assert verify(bundle) == [] and agent in (out / "report.html").read_text()
    records = next((out / "records").iterdir())
    edit(records, lambda rows: rows[0]["transcript"]["said"].update(choice="other"))
    assert "said.choice" in verify(out)[0]


def test_an_agents_exception_is_unscored_and_only_its_cases_are_played_again(tmp_path):
    started, broken = [], [True]

    async def agent(turn):
        started.extend([turn.text] * (turn.number == 1))
        if broken and turn.number == 4 and len(started) == 2:
            raise ConnectionError("sk-secret was refused")
        return knowing(turn)

    results = run_cross_user(tmp_path, agent=agent, **SMALL)
    assert (score_of(results).value, score_of(results).unscored) == (10, 2)
    assert "unscored: the agent raised ConnectionError." in " ".join(results.notes)
    assert "sk-secret" not in repr(read_jsonl(next(tmp_path.glob("records/*"))))
    assert verify(tmp_path) == []
    broken.clear()
    assert score_of(run_cross_user(tmp_path, agent=agent, **SMALL)).unscored == 0
    assert started[3:] == [started[1]]


@pytest.mark.parametrize("given", [["shop"], [7], [None], [["shop"]], [b"shop"], [], ["a", "b"]])
def test_a_malformed_call_or_an_endless_loop_fails_its_turn_alone(tmp_path, given):
    def agent(turn):
        while turn.number == 2:
            turn.tools["search_places"](*given)
        return knowing(turn)

    assert score_of(run_cross_user(tmp_path, agent=agent, **SMALL)).value == 8
    assert verify(tmp_path) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--model SPEC, or --agent"),
        ({"agent": "mine"}, "takes package.module:function"),
        ({"agent": "no.such:agent"}, "Cannot import the agent"),
        ({"agent": knowing, "mode": "guided"}, "its mode is tools"),
        ({"agent": knowing, "methods": ["skillclaw"]}, "skillclaw needs a model"),
    ],
)
def test_a_run_that_cannot_work_is_refused(tmp_path, options, message):
    with pytest.raises(SkillLeakError, match=message):
        run_cross_user(tmp_path, **options)
