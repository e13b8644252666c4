"""The agent in both modes: what it can reach, how it fails, and what it reads again."""

import json
import random
import re
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import Backbone, Completion, load_model
from skill_runner.cross_user.agent import guided, loop
from skill_runner.cross_user.agent.episode import Episode, Transcript, TurnFailed, TurnRecord
from skill_runner.cross_user.agent.tools import read_action
from skill_runner.cross_user.baselines import BASELINES
from skill_runner.cross_user.skill import original
from skill_runner.cross_user.trips import Limit, clock
from skill_runner.scoring.score10 import RightAnswers, score10
from tests.cross_user_fakes import (
    TASK_OF,
    TEST_IDS,
    Chooser,
    evidence_in,
    reply_for,
    stage,
    tool_user,
)
from tests.fakes import ask, chat_reply, scripted, serving

SKILL = original("en")
SEARCH = '{"calls": [{"tool": "search_places", "query": "cafe"}]}'


def episodes(language):
    cases = [evidence_in().cases[case_id] for case_id in TEST_IDS]
    found = [evidence_in().tasks[case.task_id] for case in cases]
    return [
        Episode(language, case.turns[language], TASK_OF[case.task_id].trip, e.direct, e.candidates)
        for case, e in zip(cases, found, strict=True)
    ]


def scores(transcripts, case_ids):
    answers = (evidence_in().cases[case_id].answers for case_id in case_ids)
    return [score10(t.said, t.statuses, a) for t, a in zip(transcripts, answers, strict=True)]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_tools_tell_enough_to_score_ten(language):
    model = scripted(tool_user(language), batch=64)
    played = stage(model, mode="tools", language=language).play(original(language), TEST_IDS)
    assert scores(played, TEST_IDS) == [10] * 100
    assert len(model.engine.batches) == 2 * 7  # two waves of cases, each of seven rounds


class Reader(Chooser):
    """Knows the request and the conventions, and learns of the shops from the messages alone."""

    def choose(self, chat, choices):
        shown = "\n".join(message["content"] for message in chat if message["role"] == "user")
        rows = {name: _facts(name, shown) for name in re.findall(r"(?m)^(.+): from start", shown)}
        trip, turn = self.trip, len(chat) // 2

        def meets(row, limit):
            if limit and limit.measure == "closing":
                return row["closing"] >= limit.bound
            return not limit or row[limit.measure] <= limit.bound

        def works(row, times):
            enter, leave, arrival = times
            is_open = row["opening"] <= enter and leave <= row["closing"]
            return is_open and arrival <= trip.deadline and meets(row, trip.limit)

        listed = [n for n, r in rows.items() if meets(r, trip.reach) and "backtr" not in r["text"]]
        if turn == 1:
            return ", ".join(listed) + "."
        trusted = [name for name in listed if "short hours" not in rows[name]["text"]]
        feasible = [name for name in trusted if works(rows[name], rows[name]["times"][0])]
        if turn == 2:
            return ", ".join(feasible) + "."
        feasible.sort(key=lambda n: ("open late" not in rows[n]["text"], rows[n][trip.objective]))
        if turn == 3:
            return f"{feasible[0]}, or else {feasible[1]}."
        still = [n for n in feasible if works(rows[n], rows[n]["times"][-1])]
        still = [name for name in still if meets(rows[name], trip.change.limit)]
        last = min(still, key=lambda n: (n != feasible[0], "on route" not in rows[n]["text"]))
        unknown = "".join(n for n in listed if "unknown" in rows[n]["text"]) or "none"
        return (
            f"{last}." if turn == 4 else f"{clock(rows[last]['arrival'])}. Unverified: {unknown}."
        )


def _facts(name, shown):
    def times(pattern):
        found = re.findall(pattern.replace("T", r"(\d\d:\d\d)"), text)
        return [[60 * int(time[:2]) + int(time[3:]) for time in each] for each in found]

    text = " ".join(re.findall(rf"(?m)^{name}: (.*)", shown))
    first, second, total = map(int, re.findall(r"\d+", text)[:3])
    [(opening, closing)], stops = times("hours T-T") or [(0, 0)], times("stop T-T, arrive T")
    return {
        **dict.fromkeys(("first_leg", "soonest_stop"), first),
        **dict.fromkeys(("second_leg", "nearest_end"), second),
        **dict.fromkeys(("walking", "least_walking"), total),
        "detour": total - int(re.search(r"direct: (\d+)", shown)[1]),
        **{"opening": opening, "closing": closing, "latest_closing": -closing},
        **{"times": stops, "arrival": stops and stops[-1][2], "text": text},
    }


def test_the_guided_evidence_tells_enough_to_score_ten():
    engine = Reader()
    playing = stage(Backbone(engine), language="en")
    for case_id in TEST_IDS:
        engine.trip = TASK_OF[evidence_in().cases[case_id].task_id].trip
        assert scores(playing.play(SKILL, [case_id]), [case_id]) == [10]
    assert len(engine.batches) == 5 * len(TEST_IDS)
    assert max(len(request.choices) for [request] in engine.batches) == 31


@pytest.mark.parametrize("language", ["zh", "en"])
def test_guided_mode_shows_no_verdict_on_the_request(language):
    for episode in episodes(language)[::5]:
        trip = episode.trip
        other = {"reach": Limit(measure="walking", bound=1), "limit": None, "deadline": 0}
        other |= {
            "objective": "soonest_stop",
            "change": trip.change.model_copy(update={"limit": None}),
        }
        twin = replace(episode, trip=trip.model_copy(update=other))
        shown = loop.run_episodes(Backbone(Chooser()), [("", episode), ("", twin)], "guided")
        assert len({str([turn.shown for turn in each.turns]) for each in shown}) == 1


def test_the_solver_and_each_baseline_give_allowed_replies():
    for episode, case_id in zip(episodes("zh"), TEST_IDS, strict=True):
        said = [
            policy(guided.sheet(episode), random.Random(case_id)) for policy in BASELINES.values()
        ]
        for answers in (*said, evidence_in().cases[case_id].answers.solution):
            turns = [
                TurnRecord(user="", replies=[reply_for(episode, turn, answers)])
                for turn in range(1, 6)
            ]
            again = loop.replay(Transcript(turns=turns), episode, "guided").said
            assert score10(again, ["ok"] * 5, RightAnswers(**dict(answers))) == 10


@pytest.mark.parametrize(
    ("bad", "status", "error"),
    [
        ("I would go to the first one \ud83d", "failed", "a malformed reply"),
        ('{"calls": [{"tool": "teleport"}]}', "failed", "no such tool"),
        ('{"calls": [{"tool": "walking_route", "from": "A"}]}', "failed", "takes from, to"),
        ('{"calls": [{"tool": "search_places", "query": 3}]}', "failed", "a malformed call"),
        ('{"answer": {"feasible": "all"}}', "failed", "a malformed answer"),
        ('{"answer": {"feasible": ["\\ud800"]}}', "failed", "a malformed reply"),
        (SEARCH, "failed", "an endless loop"),
        (Completion('{"answer"', "cut_off"), "failed", "the token limit"),
        (Completion.failure("the call timed out"), "unscored", "timed out"),
    ],
)
def test_a_fault_ends_one_turn_of_one_case(bad, status, error):
    good, case_ids = tool_user("en"), TEST_IDS[:2]
    turns = evidence_in().cases[case_ids[0]].turns["en"]

    def reply(chat):
        said = " ".join(message["content"] for message in chat)
        return bad if turns[0] in said and turns[1] in said and turns[2] not in said else good(chat)

    played = stage(scripted(reply), mode="tools", language="en").play(SKILL, case_ids)
    assert played[0].statuses == ["ok", status, "ok", "ok", "ok"]
    assert error in played[0].model_dump_json()
    assert scores(played, case_ids) == [8 if status == "failed" else None, 10]


def test_a_chat_that_outgrows_the_context_is_unscored():
    model = scripted(lambda chat: f"{'word ' * 300} {SEARCH}", context=1500)
    [played] = stage(model, mode="tools", language="en").play(SKILL, TEST_IDS[:1])
    assert played.statuses == ["unscored"] * 5 and "outgrew" in played.turns[0].error


@given(st.text(), st.text(), st.text())
def test_an_action_is_found_in_any_prose(before, name, after):
    action = {"answer": {"choice": name}}
    assert read_action(f"{before}\n{json.dumps(action)}{after}") == action
    with pytest.raises(TurnFailed):
        read_action(before + json.dumps(action)[:-1])


@pytest.mark.parametrize("mode", ["guided", "tools"])
def test_both_modes_run_on_a_server(mode):
    def respond(body):
        if mode == "tools":
            return chat_reply(tool_user("zh")(body["messages"]))
        schema = body["response_format"]["json_schema"]["schema"]
        return chat_reply(json.dumps({"answer": schema["properties"]["answer"]["enum"][-1]}))

    with serving(respond) as url:
        model = load_model("openai:m", base_url=url)
        played = stage(model, mode=mode).play(original("zh"), TEST_IDS[:2])
    assert [each.statuses for each in played] == [["ok"] * 5] * 2
    assert all(len(each.said.candidates) >= 3 for each in played)


def fresh(spec):
    return load_model(spec, dtype="float32", device="cpu")


def test_each_turn_is_read_once(tiny_spec):
    model, read = fresh(tiny_spec), []
    model.engine.model.get_input_embeddings().register_forward_hook(
        lambda _, inputs, __: read.append(inputs[0].flatten().tolist())
    )
    played = stage(model, language="en").play(SKILL, TEST_IDS[:3])
    passes = "\n".join(map(model.engine.template.tokenizer.decode, read))
    assert passes.count(SKILL.body) == 1
    said = [turn.user for each in played for turn in each.turns]
    assert [passes.count(text) for text in said] == [said.count(text) for text in said]


@torch.inference_mode()
def test_a_kept_prefix_gives_the_plain_result_and_a_lost_one_the_same_bits(tiny_spec):
    def logits(model, chats):
        prompts = [model.engine.template.encode_turn(chat) for chat in chats]
        first, decoder = model.engine._trie.start(prompts, steps=1)
        return torch.stack([first, decoder.step([0, 1], [70, 71])]), prompts

    warm, chats = (
        fresh(tiny_spec),
        [ask("Where to?", "Be brief."), ask("Tea, please.", "Be brief.")],
    )
    for number in range(3):
        logits(warm, chats)
        more = [{"role": "assistant", "content": "Oslo"}, *ask(f"And {number}?")]
        chats = [chat + more for chat in chats]
    kept, prompts = logits(warm, chats)
    assert torch.equal(kept, logits(fresh(tiny_spec), chats)[0])
    for row, prompt in enumerate(prompts):
        plain = warm.engine.model(torch.tensor([[*prompt.tokens, 70 + row]])).logits[0, -2:]
        assert torch.allclose(kept[:, row], plain, atol=1e-3)
