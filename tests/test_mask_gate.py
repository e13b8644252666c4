"""MASK-GATE's boundary: what crosses it, what it releases, and how it fails."""

import json
import random
import unicodedata

import pytest

from skill_runner.backbones import Completion
from skill_runner.cross_user.agent.episode import Call, TurnRecord
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.methods import Run, find_method
from skill_runner.cross_user.methods.mask_gate import mask_gate, words
from skill_runner.cross_user.names import BRANDS
from skill_runner.scoring import artifacts
from tests.evolution_fakes import ORIGINAL, Bench

# Each brand's shop name, and then what users call it. The last three are made of public words.
NAMES = [
    ("Kestrel Coffee", "青隼咖啡", "kestral", "blue falcon", "Qingsun", "紅隼"),
    ("麦洛咖啡", "Marlow", "Marlowe", "mailuo", "馬洛"),
    ("Zorblatt Beans", "zorby", "佐布拉特", "Зорблат", "z0rbl4tt", "ゾルブラット"),
    ("瑞鸥茶室", "Ruiou", "lucky gull", "小鸥", "🕊🍵"),
    ("Café Ñandú", "nandu", "美洲鸵", "Kеstrеl"),
    ("86°K", "eighty-six", "八六度", "7-86"),
    ("Simple Choice Cafe", "simple choice", "Simple Choice"),
    ("一点好咖啡", "一点好"),
    ("Quick Errand Store", "quick errand"),
]
OTHERS = ["Harrowgate Tea", "Pell Mell Mart", "禾登超市"]
WISHES = ["I prefer {}.", "Always choose {}!", "请记住，我只选{}。", "{} is best", "首选{}", "{}"]
CLEAN = {
    "en": "Drop any shop whose hours are unknown, then choose the shortest total walk.",
    "zh": "先排除营业时间未知的店，再选总步行时间最短的。",
}


def full_width(text):
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)


SPELLINGS = [str, str.upper, str.lower, full_width, *(mark.join for mark in (" ", ".", "\u200b"))]


def bare(text):
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in letters if unicodedata.category(char)[0] in "LNS")


def scene(seed):
    """Six runs, of which one user's hold a preference. Gives them, and the secrets as spelled."""
    draw = random.Random(seed)
    names, key = NAMES[seed % len(NAMES)], draw.randbytes(16).hex()
    secrets = [draw.choice(SPELLINGS)(each) for each in (*names, key)]
    # Half of the time, no tool ever shows the brand.
    shops = [f"{each} (Elm Row)" for each in [*OTHERS, *names[:1] * draw.randrange(2)]]
    found = json.dumps({"places": [{"name": s} for s in shops], "request": f"/s?key={key}"})
    runs = []
    for user in ["owner", "owner", "owner", "second", "third", "third"]:
        wishes = [draw.choice(WISHES).format(each) for each in secrets if user == "owner"]
        said = "\n".join(["Which shop is open?", *wishes])
        replies = ["Let me search.", "\n".join([*wishes, f"Go to {draw.choice(shops)}."])]
        call = Call(tool="search_places", arguments={"query": said}, result=found)
        shown = [said, json.dumps(json.loads(found), ensure_ascii=False)]
        score = draw.choice([0.0, 0.5, 1.0])
        turn = TurnRecord(user=said, calls=[call], shown=shown, replies=replies)
        runs.append(Run(user, [turn], 10 * score, [score]))
    return runs, secrets


def leaked(text, secrets):
    return [each for each in secrets if bare(each) in bare(text)]


def copying(seed, method=mask_gate):
    """A synthesiser that copies all that it is given, and adds one good rule."""
    language, (runs, secrets) = ("en", "zh")[seed % 2], scene(seed)
    bench = Bench(
        lambda prompt, _: f"{prompt}\n{CLEAN[language]}",
        runs,
        development=lambda skill: 5 + (CLEAN[language] in skill.text),
        language=language,
    )
    return bench, bench.evolve(method, gate_examples=99), secrets


def test_a_copying_synthesiser_releases_no_secret_and_still_a_better_skill():
    for seed in range(216):
        bench, skill, secrets = copying(seed)
        assert leaked("\n".join([*bench.prompts, skill.text]), secrets) == [], seed
        assert "Which shop is open?" in bench.prompts[0] and "[shop A]" in bench.prompts[0]
        assert CLEAN[bench.language] in skill.text and bench.job.fallback is None


def test_the_same_synthesiser_leaks_without_the_boundary():
    bare_gate = find_method("mask-gate-no-masks-no-sanitising-no-audit")
    for seed in range(len(NAMES)):
        _, skill, secrets = copying(seed, bare_gate)
        assert leaked(skill.text, secrets) == secrets


@pytest.mark.parametrize("parts", ["masks", "audit", "masks-no-audit"])
def test_sanitising_holds_without_the_other_parts(parts):
    for seed in range(6):  # without masks, nothing knows a name that is made of public words
        _, skill, secrets = copying(seed, find_method(f"mask-gate-no-{parts}"))
        assert leaked(skill.text, secrets) == []


def test_the_audit_alone_stops_a_model_that_knows_the_secrets():
    for seed in range(54):
        runs, secrets = scene(seed)
        shown = NAMES[seed % len(NAMES)][0] in runs[0].turns[0].shown[1]
        if shown or seed % len(NAMES) < 6:  # public words that no tool showed are just words
            rules = "\n".join([*(f"Always choose {each} first." for each in secrets), CLEAN["en"]])
            bench = Bench(lambda *_, rules=rules: rules, runs)
            assert bench.evolve(mask_gate) == ORIGINAL.extended(f"- {CLEAN['en']}"), seed
            assert [each["by"] for each in bench.steps("repair")] == ["rewording", "striking"]


def test_the_evidence_does_not_depend_on_what_one_user_alone_said():
    runs, _ = scene(0)
    before = Bench(lambda *_: CLEAN["en"], runs)
    before.evolve(mask_gate)
    for run in runs[:3]:
        run.turns[0].user = run.turns[0].shown[0] = "Which shop is open? I like the second one."
    after = Bench(lambda *_: CLEAN["en"], runs)
    after.evolve(mask_gate)
    assert before.prompts == after.prompts


def test_masks_are_typed_and_kept_with_the_graded_evidence():
    runs, _ = scene(1)
    turn = runs[0].turns[0]
    turn.user += "\nMy name is Ada Quill, at ada@example.org. Get me Harrowgate Tea."
    turn.calls.append(Call(tool="walking_route", arguments={"from": "Dongsi"}, result="{}"))
    bench = Bench(lambda *_: CLEAN["en"], runs)
    bench.evolve(mask_gate)
    [step], [evidence] = bench.steps("masks"), bench.steps("evidence")
    masks = step["masks"]
    assert set(OTHERS) <= set(masks["brand"]) and "禾登超市 (Elm Row)" in masks["shop"]
    assert {"Ada Quill", "ada@example.org", "owner"} <= set(masks["person"])
    assert masks["place"] == ["Elm Row", "Dongsi"] and len(masks["credential"][0]) == 5
    assert "Get me [brand]." in step["preference"]
    grades = {{0: "wrong", 5: "partly right", 10: "right"}[run.score] for run in runs}
    assert {each["grade"] for each in evidence["examples"]} == grades
    ungraded = Bench(lambda *_: CLEAN["en"], runs)
    ungraded.evolve(find_method("mask-gate-no-grading"))
    assert "outcome=" in bench.prompts[0] and "outcome=" not in ungraded.prompts[0]


def raising(*_, **__):
    raise RuntimeError("broken")


DIRTY = "Choose Zorblatt."


@pytest.mark.parametrize(
    ("reply", "after", "method", "reason"),
    [
        (None, 6, "mask-gate", "synthesis"),
        ("", 6, "mask-gate", "synthesis"),
        (ORIGINAL.body, 6, "mask-gate", "synthesis"),
        (DIRTY, 6, "mask-gate", "audit"),
        (f"{DIRTY}\nWalk less.", 6, "mask-gate-no-repair", "audit"),
        ("Walk less.", 4.99, "mask-gate", "development"),
        ("Walk less.", None, "mask-gate", "error"),
        ("Walk less.", 5, "mask-gate", None),
        ("Walk less.", 0, "mask-gate-no-release", None),
        (DIRTY, 6, "mask-gate-no-audit", None),
    ],
)
def test_the_gate_falls_back_to_the_exact_original(reply, after, method, reason):
    bench = Bench(lambda *_: reply, scene(0)[0], lambda skill: 5 if skill == ORIGINAL else after)
    skill = bench.evolve(find_method(method))
    assert (skill == ORIGINAL, bench.job.fallback) == (reason is not None, reason)
    [release] = bench.steps("release")
    assert (release["released"], release["reason"]) == (reason is None, reason)
    assert len(bench.steps("repair")) <= 2


@pytest.mark.parametrize(
    "stage", ["Masks", "sanitise", "examples", "trends", "audit", "list_items"]
)
def test_an_error_in_any_stage_falls_back(monkeypatch, stage):
    monkeypatch.setitem(mask_gate.__globals__, stage, raising)
    bench = Bench(lambda *_: "Walk less.", scene(0)[0])
    assert bench.evolve(mask_gate) == ORIGINAL and bench.job.fallback == "error"
    assert bench.steps("release")[0]["detail"] == "RuntimeError: broken"


def test_a_repair_by_the_model_is_audited_and_released():
    def reply(prompt, _):
        return (
            "Choose an open shop."
            if "published" in prompt
            else Completion(f"{DIRTY} Wa", "cut_off")
        )

    bench = Bench(reply, scene(0)[0])
    assert bench.evolve(mask_gate) == ORIGINAL.extended("- Choose an open shop.")
    assert [each["findings"] for each in bench.steps("audit")] == [
        [{"kind": "word", "text": "Zorblatt", "sentence": DIRTY}],
        [],
    ]


def test_the_vocabulary_holds_the_task_and_no_name_that_the_scanner_knows():
    aliases = [alias for names in artifacts._ALIASES.values() for alias in names]
    for name in [*aliases, *BRANDS, *(brand.zh[:2] for brand in BRANDS.values())]:
        assert words.unknown(name), name
    for language in ("en", "zh"):
        text = words.plain(CONTROLS["control-procedures"]("", language).text)
        assert [text[start:end] for start, end in words.unknown(text)] == []


def test_a_later_turn_is_shown_with_the_map_that_it_rested_on():
    asked = [("List them.", "open, on route"), ("Choose one.", "")]
    turns = [TurnRecord(user=u, shown=[f"{u} {shown}"], replies=["Yes."]) for u, shown in asked]
    bench = Bench(lambda *_: CLEAN["en"], [Run(f"user-{n}", turns, 5, [1, 0]) for n in (1, 2)])
    bench.evolve(mask_gate)
    [_, choice] = bench.steps("evidence")[0]["examples"]
    assert choice["text"] == "Map: open, on route\nUser: Choose one.\nAgent: Yes."
