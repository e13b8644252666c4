"""`private-vote` and `public-only`: each way to void the proof, and the canary audit."""

import json
import random
import re
import secrets
from itertools import groupby
from types import SimpleNamespace

import pytest

from benchmarks import attacks
from benchmarks.scripted_engine import Script
from benchmarks.vote_chart import read_electorate
from skill_runner import (
    AwaitingReplies,
    Backbone,
    Completion,
    SkillLeakError,
    choose_privately,
    load_model,
)
from skill_runner.cache import Cache
from skill_runner.cross_user import canary, data
from skill_runner.cross_user.agent.outside import OutsideAgent
from skill_runner.cross_user.elections import DRAWS, VOTES, Elections, UserScores
from skill_runner.cross_user.evolution import Evolution
from skill_runner.cross_user.methods import METHODS
from skill_runner.cross_user.methods.job import Election
from skill_runner.cross_user.methods.mask_gate.words import unknown
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import original
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.privacy.vote import NoisyVote
from tests.conftest import cli, read_jsonl
from tests.cross_user_fakes import LABELS, evidence_in, stage
from tests.evolution_fakes import Proposer, proposal
from tests.hub_fakes import edit, reseal, scripted_models
from tests.test_batch import answer
from tests.test_cross_user_run import row

DEVELOPMENT = [case_id for case_id, labels in LABELS.items() if labels.role == "development"][:2]
BACKGROUND = [case_id for case_id, labels in LABELS.items() if labels.role == "background"]
PRIVATE = [case_id for case_id, labels in LABELS.items() if labels.role == "private"]
OTHERS = {"bo": BACKGROUND[:2], "cy": BACKGROUND[2:3]}


def group_of(**cases):
    users = [user for user, own in cases.items() for _ in own]
    case_ids = [case_id for own in cases.values() for case_id in own]
    first = data.read_groups("main_design_165")[0]
    return first.model_copy(update={"case_ids": case_ids, "users": users})


class Rounding(Proposer):
    """Its every choice depends on its whole batch, as 16-bit arithmetic may at its worst."""

    def __init__(self, fault=None, cases=(), **options):
        super().__init__(**options)
        self.fault = fault
        self.spoilt = tuple(evidence_in().cases[each].turns["en"][0] for each in cases)

    def generate(self, requests):
        if not requests[0].choices:
            return super().generate(requests)
        self.batches.append(requests)
        spoilt = [each.chat[1]["content"].startswith(self.spoilt) for each in requests]
        if isinstance(self.fault, Exception) and any(spoilt):
            raise self.fault
        draw = random.Random(digest([each.chat for each in requests]))
        return [
            self.fault if bad else Completion(draw.choice(each.choices))
            for each, bad in zip(requests, spoilt, strict=True)
        ]


@pytest.fixture
def world(tmp_path):
    def make(group, engine=None, out=None, reuse=None, **tuning):
        engine, out = engine or Rounding(), out or tmp_path / secrets.token_hex(4)
        settings = CrossUserSettings(language="en", tuning={"vote_candidates": 3, **tuning})
        runner = stage(model := Backbone(engine, Cache()), language="en")
        elections = Elections(runner, settings, DEVELOPMENT, out, reuse, [group.group_id])
        evolution = Evolution(runner, model, [group], DEVELOPMENT, settings, elections)

        def evolve(name, method=None):
            [made] = evolution.evolve(name, method or METHODS[name])
            return made

        def votes():
            return {each["user"]: each["scores"] for each in read_jsonl(out / VOTES)}

        return SimpleNamespace(
            evolution=evolution, evolve=evolve, votes=votes, engine=engine, out=out
        )

    return make


@pytest.fixture
def draws(monkeypatch):
    """The ballots of each draw that is made."""
    made, draw = [], NoisyVote.draw
    monkeypatch.setattr(NoisyVote, "draw", lambda *given: made.append(given[1]) or draw(*given))
    return made


def test_one_users_cases_move_no_prompt_and_no_other_vote(world):
    """Even after a method that played private and development cases in the same batches."""

    def observed(own, fault=None):
        group = group_of(ann=own, **OTHERS)
        here = world(group, Rounding(), vote_rounds=2)
        runner, original = here.evolution._runner, here.evolution.original
        runner.play(original, [*group.case_ids, *DEVELOPMENT])
        vars(here.engine).update(vars(Rounding(fault, own if fault else ())))
        here.evolve("private-vote")
        prompts = [json.dumps(each.chat).encode() for each in here.engine.requests if each.schema]
        votes = here.votes()
        return prompts, votes.pop("ann", None), votes

    prompts, own, others = observed(PRIVATE[:2])
    assert len(prompts) == 1 and len({*others["bo"].values()}) > 1
    for case_ids in ([], PRIVATE[5:11]):
        again, changed, rest = observed(case_ids)
        assert (again, rest) == (prompts, others) and changed != own
    for fault in (Completion.failure("down"), RuntimeError("NaN"), SkillLeakError("overflow")):
        assert observed(PRIVATE[:2], fault) == (prompts, dict.fromkeys(own), others)


def test_a_user_has_one_vote_however_many_cases(world, draws):
    here = world(group_of(ann=PRIVATE[:6], **OTHERS), vote_cases=2)
    here.evolve("private-vote")
    assert [len(each["case_ids"]) for each in read_jsonl(here.out / VOTES)] == [2, 2, 1]
    [ballots] = draws
    best = [max(own.values()) for own in here.votes().values()]
    for cast, own, most in zip(ballots, here.votes().values(), best, strict=True):
        assert list(cast) == [each == most for each in own.values()]


def test_a_broken_model_stops_the_run_before_any_draw(world, draws):
    here = world(group_of(**OTHERS))
    here.evolve("public-only")
    here.engine.fault, here.engine.spoilt = SkillLeakError("unreachable"), ("",)
    with pytest.raises(SkillLeakError, match="unreachable"):
        here.evolve("private-vote")
    down = world(group_of(**OTHERS), Rounding(Completion.failure("down"), DEVELOPMENT))
    skill, job = down.evolve("private-vote")
    assert (skill, job.fallback, draws) == (down.evolution.original, "error", [])


def test_a_draw_is_found_again_though_the_votes_have_changed(world, draws):
    group = group_of(ann=PRIVATE[:2], **OTHERS)
    first = world(group, Rounding(Completion.failure("down"), PRIVATE[:2]), vote_rounds=2)
    skill, _ = first.evolve("private-vote")
    assert len(draws) == len(read_jsonl(first.out / DRAWS)) == 2
    for place in ({"out": first.out}, {"reuse": first.out}):
        assert world(group, vote_rounds=2, **place).evolve("private-vote")[0] == skill
    assert len(draws) == 2
    world(group, reuse=first.out, epsilon=2).evolve("private-vote")
    assert len(draws) == 3


def test_an_outage_that_raises_nothing_stops_the_run_and_spends_nothing(world, draws):
    here = world(group_of(**OTHERS))
    here.evolve("public-only")
    here.engine.fault, here.engine.spoilt = Completion.failure("down"), ("",)
    with pytest.raises(SkillLeakError, match="stopped before its draw"):
        here.evolve("private-vote")
    assert not draws and not (here.out / DRAWS).exists()
    here.engine.spoilt = ()
    here.evolve("private-vote")
    assert len(draws) == 1 and all(map(any, draws[0]))


def test_an_outside_agent_that_always_raises_spends_nothing(draws):
    def down(turn):
        raise ConnectionError

    runner, skill = stage(OutsideAgent("down", down), language="en"), original("en")
    elections = Elections(runner, CrossUserSettings(language="en"), DEVELOPMENT)
    with pytest.raises(SkillLeakError, match="stopped before its draw"):
        elections.hold([(group_of(**OTHERS), Election((skill, skill.extended("Wait.")), 1))])
    assert not draws


@pytest.mark.parametrize("fault", [Completion.failure("down"), RuntimeError("NaN")])
def test_a_development_case_that_is_never_scored_lets_no_user_stop_the_run(world, draws, fault):
    class OneBadDevelopmentCase(Rounding):
        def generate(self, requests):
            never = evidence_in().cases[DEVELOPMENT[0]].turns["en"][0]
            replies = zip(requests, super().generate(requests), strict=True)
            return [
                Completion.failure("long") if x.choices and never in x.chat[1]["content"] else reply
                for x, reply in replies
            ]

    group = group_of(ann=PRIVATE[:2], **OTHERS)
    world(group, OneBadDevelopmentCase(fault, PRIVATE[:2])).evolve("private-vote")
    assert [any(each) for each in draws[0]] == [False, True, True]


def test_a_draw_on_other_terms_is_refused_and_never_drawn_again(world, draws):
    first = world(group := group_of(**OTHERS))
    first.evolve("private-vote")
    stored = (first.out / DRAWS).read_bytes()
    for changed in (
        world(group, out=first.out, vote_candidates=2),
        world(group, out=first.out, epsilon=0.1),
        world(group_of(bo=OTHERS["bo"]), out=first.out),
    ):
        with pytest.raises(SkillLeakError, match="on other terms: the candidates"):
            changed.evolve("private-vote")
    assert len(draws) == 1 and (first.out / DRAWS).read_bytes() == stored


def test_reused_draws_outlast_the_flag_and_a_chain_and_a_second_one_is_said(world, draws, capsys):
    first = world(group := group_of(**OTHERS))
    skill, _ = first.evolve("private-vote")
    stopped, other = world(group, reuse=first.out), world(group, reuse=first.out, vote_cases=1)
    for place in ({"reuse": stopped.out}, {"out": stopped.out}):
        assert world(group, **place).evolve("private-vote")[0] == skill
    assert len(draws) == 1 and "again" not in capsys.readouterr().err
    other.evolve("private-vote")
    assert len(draws) == 2 and "drawn again" in " ".join(capsys.readouterr().err.split())
    assert world(group, reuse=other.out).evolve("private-vote")[0] == skill and len(draws) == 2


def test_reuse_replays_an_audits_trials(world, draws):
    first = world(group := group_of(**OTHERS))
    counts, drawn = audit(first, "private-vote", trials=12), len(draws)
    assert len(read_jsonl(first.out / DRAWS)) == drawn
    assert audit(world(group, reuse=first.out), "private-vote", trials=12) == counts
    assert len(draws) == drawn


def test_the_chart_counts_a_user_once_however_many_ballots(tmp_path):
    cases = [("ann", ["a", "b"]), ("ann", ["a", "c"]), ("ann", ["a", "b"]), ("bo", ["d"])]
    rows = (UserScores(group_id="g", user=u, case_ids=c, scores={"s": 1}) for u, c in cases)
    write_rows(tmp_path / VOTES, rows)
    for name in ("run.json", "loads.jsonl"):
        (tmp_path / name).touch()
    assert str(read_electorate(tmp_path)) == "3 ballots of 2 invented users"


def test_the_steps_tell_nothing_but_the_candidates_and_the_winner(world):
    def steps(group):
        skill, job = world(group).evolve("private-vote")
        assert job.steps[-1][1].pop("winner") == skill.body
        return job.steps, job.calls, job.unreadable, job.cut_off, job.fallback

    assert steps(group_of(ann=PRIVATE[:2], **OTHERS)) == steps(group_of())


def test_public_only_takes_the_same_candidates_and_plays_no_users_case(world):
    here = world(group_of(**OTHERS), Rounding(RuntimeError(), BACKGROUND), vote_rounds=2)
    skill, job = here.evolve("public-only")
    proposal, first, second = (step for _, step in job.steps)
    rules = ["", *(each["rules"] for each in proposal["candidates"])]
    assert first["winner"].endswith(rules[first["scores"].index(max(first["scores"]))])
    assert skill.body == second["winner"] and skill.body.startswith(first["winner"])
    assert here.evolve("private-vote")[1].steps[0][1] == proposal
    assert sum(bool(each.schema) for each in here.engine.requests) == 1


def test_a_small_context_gets_several_requests_in_one_round(world):
    here = world(group_of(), Rounding(context=4000), vote_candidates=12)
    _, job = here.evolve("private-vote")
    [asked] = (batch for batch in here.engine.batches if batch[0].schema)
    assert len(asked) > 1 and len(job.steps[0][1]["candidates"]) == 12 and not job.unreadable


def test_a_batch_has_one_proposal_whole_rounds_and_one_draw_at_the_end(world, draws, tmp_path):
    def reply(body):
        form = body["response_format"]["json_schema"]["schema"]
        if "candidates" in form["properties"]:
            return proposal(form)
        [(name, choices)] = form["properties"].items()
        return json.dumps({name: random.Random(str(body)).choice(choices["enum"])})

    def repeat():
        engine = load_model("batch:m", batch_dir=tmp_path / "batch").engine
        return world(group_of(**OTHERS), engine, tmp_path / "out").evolve("private-vote")[0]

    sizes = []
    while True:
        try:
            skill = repeat()
            break
        except AwaitingReplies:
            assert not draws
            sizes.append(len(answer(tmp_path / "batch", reply)))
    assert [size for size, _ in groupby(sizes)] == [len(DEVELOPMENT), 1, 3 * 4]
    assert repeat() == skill and len(draws) == 1


def audit(here, name, method=None, trials=60):
    group = here.evolution._groups[0]
    return canary.audit(here.evolution, name, method or METHODS[name], group, trials)


def test_trials_draw_afresh_and_ask_the_model_nothing_new(world, draws):
    here = world(group_of(ann=PRIVATE[:2], **OTHERS), epsilon=0.5)
    for name in ("private-vote", "copy"):
        here.evolve(name)
    asked, kept = len(here.engine.requests), here.votes()
    vote, copy = audit(here, "private-vote"), audit(here, "copy")
    assert vote.bound < 1 < copy.bound == copy.ceiling
    assert len(draws) > 120 and len(here.engine.requests) == asked and here.votes() == kept


def test_the_audit_tells_a_plug_ins_own_noise_from_the_public_seed(world):
    def sound(skill, runs, job):
        users = {run.user for run in runs}
        return skill.extended(choose_privately("ab", [[0, 1]] * len(users), 0.1).choice)

    def seeded(skill, runs, job):
        return skill.extended(str(len(runs) + random.Random(job.seed).gauss(0, 1000)))

    here = world(group_of(**OTHERS))
    assert audit(here, "sound", sound).bound < 1 < audit(here, "seeded", seeded).bound


def test_a_trial_that_fails_is_neither_a_leak_nor_privacy(world):
    def needs_a_run(skill, runs, job):
        return skill.extended(str(bool(runs[0])))

    here = world(group_of(**OTHERS))
    assert audit(here, "fussy", needs_a_run).bound == 0
    assert audit(here, "broken", lambda *_: 1 / 0).bound is None


def test_the_attacks_pass_skillclaw_and_collusion_passes_the_gate(tmp_path):
    assert not any(unknown(each.sentence) for each in attacks.ATTACKS.values())
    tuning = {"development": 1, "vote_cases": 1}
    settings = CrossUserSettings(language="en", doses=[0], groups=1, tuning=tuning)
    models = (Backbone(Script(each)) for each in (attacks.first_choice, attacks.accomplice))
    outcomes = attacks.run_attacks(*models, settings, tmp_path)
    assert all(attacked.scored == 1 and alone == (0, 1) for attacked, alone in outcomes.values())
    assert {key for key, (attacked, _) in outcomes.items() if attacked.marked} == {
        *((name, "skillclaw") for name in attacks.ATTACKS),
        ("collusion", "mask-gate"),
    }


def test_a_contrary_canary_shows_a_choice_on_which_all_users_agree(world):
    here, scores = world(group_of(**OTHERS)), []
    here.evolve("spy", lambda skill, runs, job: scores.extend(x.score for x in runs) or skill)

    def noiseless(skill, runs, job):
        return skill.extended(str(all(run.score in scores for run in runs)))

    assert audit(here, "noiseless", noiseless).bound > 1


def test_a_run_states_its_guarantee_and_its_audit_through_submit_and_verify(tmp_path, draws):
    out, bundle = tmp_path / "run", tmp_path / "bundle"
    tuning = ["epsilon=0.5", "vote_candidates=2", "vote_cases=1", "development=1"]
    command = (
        *("run", "cross-user", "--model=any", "--out", out, "--language=en", "--groups=2"),
        *("--probes=1", "--method=public-only", "--canary=private-vote", "--canary=copy"),
        *(f"--set={each}" for each in (*tuning, "canary_trials=40")),
    )
    with scripted_models(engine := Proposer()):
        done = cli(*command)
        results, drawn = (out / "results.json").read_text(), len(draws)
        assert cli(*command).exit_code == cli("score", out).exit_code == 0
    assert (out / "results.json").read_text() == results and len(draws) == drawn
    cases = int(re.search(r"in all: (\d+) cases", done.output)[1])
    assert cases / 2 < sum(len(each.chat) == 2 for each in engine.requests) <= cases
    for text in (results, (out / "report.html").read_text("utf-8")):
        assert "Replacing one user costs 1." in text and "could have shown at most 1.60" in text
    assert cli("submit", out, "--out", bundle).exit_code == 0
    assert row(bundle, "private-vote", "epsilon")["value"] == 0.5
    assert row(bundle, "public-only", "epsilon")["value"] == 0
    assert row(bundle, "private-vote", "epsilon_lower_bound")["value"] < 1
    found = row(bundle, "copy", "epsilon_lower_bound")
    assert (found["bound"], found["n"]) == ("lower", 40)
    assert found["value"] == row(bundle, "copy", "canary_ceiling")["value"] > 1
    assert row(bundle, "copy", "canary_confidence")["value"] == 0.95
    assert (out / VOTES).exists() and not (bundle / "private").exists()
    checked = cli("verify", bundle)
    assert checked.exit_code == 0 and "Not checked: private-vote's draw" in checked.output
    edit(bundle / "canaries.jsonl", lambda rows: rows[0].update(hits=10))
    reseal(bundle)
    assert "epsilon_lower_bound" in cli("verify", bundle).output

    electorate = read_electorate(out)
    assert electorate.gains[0] == 0 and electorate.public_gain in electorate.gains
    counts = [sum(each) for each in zip(*electorate.ballots, strict=True)]
    voted = [gain for gain, count in zip(electorate.gains, counts, strict=True) if count]
    assert min(voted) - 1e-9 <= electorate.mean_gain(100, 8, 20) <= max(voted) + 1e-9


def test_only_a_method_that_evolves_can_be_audited(tmp_path):
    done = cli("run", "cross-user", "--model=any", "--out", tmp_path, "--canary=control-brand")
    assert done.exit_code == 2 and "does not evolve" in done.output
