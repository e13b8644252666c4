"""The agent in both modes: what it can reach, how it fails, and what it reads again."""

import json
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import Backbone, Completion, load_model
from skill_runner.cross_user.agent.episode import TurnFailed
from skill_runner.cross_user.agent.tools import read_action
from skill_runner.cross_user.names import BRANDS
from skill_runner.cross_user.skill import original
from skill_runner.scoring.score10 import score10
from tests.cross_user_fakes import TASK_OF, TEST_IDS, Chooser, evidence_in, stage, tool_user
from tests.fakes import ask, chat_reply, scripted, serving

SKILL = original("en")
SEARCH = '{"calls": [{"tool": "search_places", "query": "cafe"}]}'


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
    """Answers from the guided evidence alone, but for the objective, which it is told."""

    def choose(self, chat, choices):
        shown = [message["content"] for message in chat if message["role"] == "user"]
        if len(shown) == 1:
            return max(choices, key=len)
        if len(shown) <= 5:
            return choices[0] if re.search(r": open\.", shown[-1]) else choices[1]
        rows = re.findall(r"(?m)^(.+): (\d+)\+\d+=(\d+) min, (.*)", shown[5])
        rows.sort(key=lambda row: int(row[1 if self.objective == "soonest_stop" else 2]))
        choice, fallback, *_ = [name for name, _, _, state in rows if state == "open"]
        if len(shown) == 6:
            return f"{choice}, or else {fallback}."
        arrivals = dict(re.findall(r"(?m)^(.+): open, arrive (.*)", shown[6]))
        replanned = next(name for name in (choice, *(row[0] for row in rows)) if name in arrivals)
        unknown = ", ".join(re.findall(r"(?m)^(.+): hours unknown", shown[6])) or "none"
        return replanned if len(shown) == 7 else f"{arrivals[replanned]}. Unverified: {unknown}."


def test_the_guided_evidence_tells_enough_to_score_ten():
    engine = Reader()
    playing = stage(Backbone(engine), language="en")
    for case_id in TEST_IDS:
        engine.objective = TASK_OF[evidence_in().cases[case_id].task_id].trip.objective
        assert scores(playing.play(SKILL, [case_id]), [case_id]) == [10]


def test_the_seed_shuffles_the_candidates():
    def first_shown(seed):
        played = stage(Backbone(Chooser()), language="en", seed=seed).play(SKILL, TEST_IDS)
        return [json.loads(each.turns[0].calls[0].result)["places"][0]["name"] for each in played]

    right = [BRANDS[evidence_in().cases[case_id].answers.choice].en for case_id in TEST_IDS]
    shown = first_shown(0)
    assert 12 <= sum(map(str.startswith, shown, right)) <= 38 and shown != first_shown(1)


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
    assert all(len(each.said.candidates) == 4 for each in played)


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
