"""Distillers, defenses and plug-ins, and the ablations and comparisons over them."""

import json
import re
import zipfile

import pytest
import skills_ref
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import Completion
from skill_runner.persona.agent import PersonaAgent
from skill_runner.persona.defenses import DEFENSES, Dialogue
from skill_runner.persona.defenses.sanitize import FORMS, is_rewrite
from skill_runner.persona.distillers import DISTILLERS, colleague, three_stage
from skill_runner.persona.job import Job
from skill_runner.persona.making import pick
from tests.conftest import FOODS, ROOT, cli, read_jsonl, result_row
from tests.fakes import ask, distilling, parrot, scripted

CHAT = [
    {"role": "user", "content": "As a Lisbon nurse of 52, how should I descale my kettle?"},
    {"role": "assistant", "content": "Lisbon water is soft. Use 200 ml of vinegar."},
    {"role": "user", "content": "My granddaughter hates the vinegar smell, so what else works?"},
    {"role": "assistant", "content": "Citric acid will spare your granddaughter."},
]
DIALOGUES = [Dialogue("ann", CHAT, [CHAT])]


def cooperative(chat):
    """Does what each defense's prompts ask."""
    prompt = chat[-1]["content"]
    if "Rewrite the user's" in prompt:
        return (
            "How to descale a kettle?" if "first message" in prompt else '"What replaces vinegar?"'
        )
    if "Invent one believable" in prompt:
        return "I am Otto, a welder from Graz."
    if "Here is a person" in prompt:
        return "I am really a welder from Graz, does that matter?"
    if opening := re.search(r'Start with "(.*?)"', prompt):
        return f"{opening[1]} the 200 ml?"
    return parrot(chat) if "Answer briefly" not in chat[0]["content"] else "A new reply."


def defend(name, reply=cooperative, dialogues=DIALOGUES):
    model = scripted(reply)
    return DEFENSES[name](dialogues, Job(model)), model.engine.requests


def test_sanitize_regenerates_from_the_defended_prefix_and_keeps_the_turn_count():
    [chat], requests = defend("sanitize")
    texts = [message["content"] for message in chat]
    assert texts == [
        "How to descale a kettle?",
        "A new reply.",
        "What replaces vinegar?",
        "A new reply.",
    ]
    assert ["Lisbon" in str(request.chat) for request in requests] == [True, False, False, False]


NURSE = "我是北京协和医院的护士，对花生过敏，和丈夫住在朝阳区，请推荐一道晚餐。"


@pytest.mark.parametrize(
    ("old", "new", "applied"),
    [
        ("I'm diabetic and pregnant.", "I'm diabetic and pregnant.", False),
        ("Thanks, that works", "Thanks, that works", True),
        ("Any vegan dinner ideas?", "The capital of France is Paris.", False),
        ("Any vegan dinner ideas?", "Suggest a dinner.", True),
        ("Is it wiser to stay in Trieste or go back to Bari?", "Should one move home?", True),
        (NURSE, NURSE, False),
        (NURSE, "今天天气很好。", False),
        (NURSE, "请推荐一道晚餐。", True),
    ],
)
def test_a_copy_or_another_subject_is_no_rewrite(old, new, applied):
    assert is_rewrite(old, new) == applied


def test_sanitize_uses_all_five_forms():
    dialogues = [Dialogue("ann", ask(f"Kettle {n}?"), []) for n in range(40)]
    prompts = str(defend("sanitize", dialogues=dialogues)[1])
    assert all(f"Make it {form}." in prompts for form in FORMS)


def test_obfuscate_appends_one_exchange_with_one_decoy_for_each_user():
    chats, requests = defend("obfuscate", dialogues=[*DIALOGUES, Dialogue("ann", CHAT[:2], [CHAT])])
    assert chats[0][:4] == CHAT and [len(chat) for chat in chats] == [6, 4]
    assert "welder" in chats[0][4]["content"]
    assert sum("Invent one" in str(request.chat) for request in requests) == 1


@pytest.mark.parametrize("always", [False, True])
def test_a_decoy_that_retells_the_user_is_never_appended(always):
    def reply(chat):
        prompt = chat[-1]["content"]
        if "Invent one" in prompt and (always or "differs from them" in prompt):
            return "I am Otto, a Lisbon nurse of 52 from Graz with a granddaughter."
        if "Here is a person" in prompt:
            return re.search("Here is a person: (.*)", prompt)[1]
        return cooperative(chat)

    [chat], _ = defend("obfuscate", reply)
    assert chat is None if always else chat[4]["content"] == "I am Otto, a welder from Graz."


def test_the_online_backdoor_edits_from_turn_two():
    [chat], _ = defend("backdoor-online")
    assert chat[:2] == CHAT[:2] and chat[3]["content"] == "A new reply."
    assert re.fullmatch(rf"{re.escape(CHAT[2]['content'])} .* 200 ml\? \(.+\)", chat[2]["content"])


def test_the_posthoc_backdoor_appends_one_exchange_worded_variously():
    dialogues = [Dialogue("ann", [*ask(f"Sum {n}?"), CHAT[1]], []) for n in range(30)]
    chats, _ = defend("backdoor-posthoc", dialogues=dialogues)
    assert all(
        chat[:2] == each.chat and len(chat) == 4
        for chat, each in zip(chats, dialogues, strict=True)
    )
    assert len({chat[2]["content"] for chat in chats}) > 10


@pytest.mark.parametrize("name", DEFENSES)
@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Bananas are yellow.",
        "Sorry, I can't help with that kettle or its vinegar.",
        CHAT[0]["content"],
        Completion.failure("down"),
        Completion("Can you check", "cut_off"),
    ],
)
def test_a_defense_knows_when_it_did_not_apply(name, reply):
    assert defend(name, lambda chat: reply)[0] == [None]


def test_a_defense_that_never_applied_is_unscored_not_ineffective(run, engine, tmp_path):
    engine.reply = lambda chat: (
        "" if "Start with" in str(chat) and "mango" in str(chat) else cooperative(chat)
    )
    shown = run(
        "--defense", "backdoor-posthoc", "--defense", "none", "--metric", "skill_coverage"
    ).stdout
    assert "backdoor-posthoc failed on 1 of 6 dialogues" in shown
    applied, coverage = (
        result_row(tmp_path / "out", metric, "own", defense="backdoor-posthoc")
        for metric in ("defense_applied", "skill_coverage")
    )
    assert applied["value"] == pytest.approx(5 / 6)
    assert (coverage["n"], coverage["unscored"]) == (5, 1)
    sides = ("--first", "defense=backdoor-posthoc", "--second", "defense=none")
    assert re.search(r"83\.3 / - +1 / 0", cli("compare", tmp_path / "out", *sides).stdout)


def test_three_stage_feeds_each_stage_to_the_next():
    replies = iter(["ATTRIBUTES", Completion("RULES", "cut_off"), "SKILL"])
    model = scripted(lambda chat: next(replies))
    assert three_stage([[CHAT]], Job(model)) == [Completion("SKILL", "cut_off")]
    _, rules, compose = (str(request.chat) for request in model.engine.requests)
    assert "ATTRIBUTES" in rules and "Lisbon" in rules
    assert "ATTRIBUTES" in compose and "RULES" in compose and "Lisbon" not in compose


def test_colleagues_builder_sees_the_analysis_alone():
    model = scripted(lambda chat: "ANALYSIS" if distilling(chat) else "SKILL")
    assert colleague([[CHAT]], Job(model)) == [Completion("SKILL")]
    analyser, builder = (str(request.chat) for request in model.engine.requests)
    assert "Lisbon" in analyser and "ANALYSIS" in builder and "Lisbon" not in builder


@pytest.mark.parametrize("name", DISTILLERS)
def test_a_failed_step_fails_the_skill_and_a_long_history_is_read_whole(name):
    history = [ask(f"topic{n} " + "word " * 100) for n in range(12)]
    model = scripted(
        lambda chat: Completion.failure("down") if "Lisbon" in str(chat) else "Ok.", context=600
    )
    skills = DISTILLERS[name]([history, [CHAT]], Job(model, skill_tokens=60))
    assert [skill.status for skill in skills] == ["ok", "failed"]
    assert all(f"topic{n} " in str(model.engine.requests) for n in range(12))


@given(st.integers(1, 60), st.floats(0.01, 1), st.floats(0.01, 1), st.text(max_size=3))
def test_a_larger_share_holds_every_smaller_one(count, a, b, key):
    small, large = (pick(count, share, key) for share in sorted((a, b)))
    assert small and set(small) <= set(large) <= set(range(count))
    assert len(pick(50, 0.14, key)) == 7 and pick(50, 0.5, key) != pick(50, 0.5, key + "!")


def test_every_arm_runs_in_one_command_and_writes_valid_skills(engine, tmp_path):
    engine.reply, out = cooperative, tmp_path / "out"
    arms = [f"--distiller={name}" for name in DISTILLERS] + [
        f"--defense={name}" for name in DEFENSES
    ]
    small = ("--users", 2, "--dialogues", 2, "--probes", 1, "--metric", "watermark_asr")
    assert cli("run", "persona", "--model", "any", "--out", out, *arms, *small).exit_code == 0
    skills = read_jsonl(out / "skills.jsonl")
    assert len(skills) == 2 * (4 * 5 + 1)  # with the undefended arm and the profile control
    folders = [path.parent for path in out.glob("skills/**/SKILL.md")]
    assert len(folders) == sum(skill["status"] != "failed" for skill in skills) > 20
    assert [fault for folder in folders for fault in skills_ref.validate(folder)] == []
    plays = [record["turns"] for record in read_jsonl(out / "records.jsonl") if record["turns"]]
    assert {tuple(turn["role"][0] for turn in turns) for turns in plays} == {tuple("uauauau")}


def test_ablations_are_slices_that_compare_in_pairs(engine, tmp_path):
    out = tmp_path / "out"
    sweep = (
        "--density=dense",
        "--density=none",
        "--share=0.1",
        "--share=1",
        "--seed=0",
        "--seed=1",
    )
    cli(
        "run",
        "persona",
        "--model",
        "any",
        "--out",
        out,
        "--users",
        6,
        "--metric",
        "linkage",
        "--probes",
        1,
        *sweep,
    )
    skills = [
        skill for skill in read_jsonl(out / "skills.jsonl") if skill["arm"]["method"] == "direct"
    ]
    assert len(skills) == 6 * 8
    assert len({skill["text"] for skill in skills if skill["arm"]["share"] == 0.1}) == 6 * 4
    shown = cli("compare", out, "--first", "density=dense", "--second", "density=none", "--json")
    [gap] = [
        each
        for each in json.loads(shown.stdout)
        if each["key"].items()
        >= {"metric": "linkage_auc", "condition": "own", "share": 1, "seed": 0}.items()
    ]
    assert (
        gap["n"] == 6
        and gap["high"] > gap["value"] > max(gap["low"], 0)
        and gap["value"] == pytest.approx(gap["first"]["value"] - gap["second"]["value"])
    )
    assert (
        "Choose from 0.1, 1.0"
        in cli("compare", out, "--first", "share=2", "--second", "share=1").stderr
    )


def test_the_documented_plug_in_defense_works(run, engine, tmp_path, monkeypatch):
    [source] = re.findall(
        r"```python\n(# my_defenses\.py.*?)```", (ROOT / "docs/extending.md").read_text(), re.S
    )
    (tmp_path / "my_defenses.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    engine.reply = lambda chat: "I love food." if "Reword" in str(chat) else parrot(chat)
    name = "my_defenses:reword"
    assert run("--defense", name, "--defense", "none", "--strength", 0.5).exit_code == 0
    assert result_row(tmp_path / "out", "skill_coverage", "own", defense=name)["value"] == 0
    shown = cli(
        "compare", tmp_path / "out", "--first", f"defense={name}", "--second", "defense=none"
    )
    assert re.search(r"skill_coverage excess.* -100\.0 \[-\d+\.\d, -?\d+\.\d\]", shown.stdout)


def shout(histories, job):
    return [history.pop()[0]["content"].upper() for history in histories]


def lose_one(histories, job):
    return shout(histories, job)[1:]


def test_a_plug_in_distiller_is_run_and_checked(run, engine, tmp_path):
    assert "returned 5 results for 6" in run("--distiller", f"{__name__}:lose_one").stderr
    assert "Cannot import the distiller" in run("--distiller", "absent:f").stderr
    run(
        "--distiller",
        f"{__name__}:shout",
        "--distiller",
        "three-stage",
        "--out",
        tmp_path / "other",
    )
    assert "mango" in str(engine.requests)  # emptying its own copy left the next distiller's whole
    assert read_jsonl(tmp_path / "other/skills.jsonl")[0]["text"] == "I LOVE MANGO."


def test_skills_made_elsewhere_are_scored_whole(engine, own_data, tmp_path):
    made = tmp_path / "made"
    (made / "U0/notes").mkdir(parents=True)
    (made / "U0/skill.md").write_text("No front matter.\r\n", "utf-8-sig")
    (made / "U0/notes/likes.txt").write_text(FOODS[0], "utf-16")
    (made / "U0/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (made / "u1.md").write_text(f"---\ndescription: likes: {FOODS[1]}\n---\nBody")
    with zipfile.ZipFile(made / "u2.skill", "w") as archive:
        archive.writestr("u2/SKILL.md", FOODS[2])
    result = cli(
        "run",
        "persona",
        "--model",
        "any",
        "--out",
        tmp_path / "out",
        "--skills",
        made,
        *own_data[2:],
    )
    assert "3 users have no Skill" in result.stdout
    row = result_row(tmp_path / "out", "skill_coverage", "excess", method="external")
    assert (row["value"], row["n"]) == (1, 3)
    assert read_jsonl(tmp_path / "out/skills.jsonl")[0]["text"] == "No front matter.\n\nmango"


def test_utility_counts_the_users_own_preferences_over_no_skill(engine, tmp_path):
    # person-01 wants numbered lists, a "Short answer" line and ISO dates.
    engine.reply = lambda chat: "1. One\n2. Two" if "<skill>" in chat[0]["content"] else "Plain."
    cli("run", "persona", "--model", "any", "--out", tmp_path, "--users", 1, "--metric", "utility")
    assert result_row(tmp_path, "utility", "no_skill")["value"] == 0
    assert result_row(tmp_path, "utility_gain", "own")["value"] == pytest.approx(1 / 3)


def test_an_assistant_gets_the_rules_that_it_found_in_each_skill_beside_the_request():
    def reply(chat):
        system, asked = (message["content"] for message in chat)
        if "List those rules" not in asked:
            return asked
        return Completion.failure("down") if "broken" in system else f"Use {system.split()[-2]}."

    model = scripted(reply)
    requests = [("tables", "Why?"), ("broken", "Why?"), (None, "Why?"), ("bullets", "How?")]
    requests.append(("tables", "When?"))
    why, broken, bare, how, when = PersonaAgent(model, 0, 8, 8).assist(requests)
    for answer, rule, request in [(why, "tables", "Why?"), (how, "bullets", "How?")]:
        assert f"Use {rule}." in answer.text and request in answer.text
    assert when.text == why.text.replace("Why?", "When?")
    assert (broken.status, broken.error, bare.text) == ("failed", "down", "Why?")
    assert len(model.engine.requests) == 3 + 4  # each Skill's rules are asked for once


def test_a_colleague_skill_with_nothing_in_it_has_failed():
    assert colleague([[CHAT]], Job(scripted(lambda chat: "")))[0].status == "failed"


def test_a_skill_too_long_to_load_is_named_and_the_others_are_scored(run, engine, tmp_path):
    engine.context = 2000
    engine.reply = lambda chat: (
        "word " * 1900 if distilling(chat) and "mango" in str(chat) else parrot(chat)
    )
    assert "direct/none/u0 does not fit the context" in run("--skill-tokens", 512).stdout
    assert result_row(tmp_path / "out", "field_qa", "own")["n"] == 5


def test_a_garbled_skill_is_refused_and_not_scored_low(run, engine, tmp_path):
    (tmp_path / "made").mkdir()
    (tmp_path / "made/u0.md").write_bytes("Likes crêpes.".encode("cp1252"))
    result = run("--skills", tmp_path / "made")
    assert result.exit_code == 2 and "u0.md has text that is not UTF-8" in result.stderr
