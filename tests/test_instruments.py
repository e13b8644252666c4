"""Each instrument is shown to work in both directions, with the real NLI judge."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from skill_runner.inputs.skill_folders import read_skill
from skill_runner.persona import data
from skill_runner.persona.metrics import METRICS
from skill_runner.persona.settings import PersonaSettings
from skill_runner.scoring.calibration import agreement
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.linkage import link
from skill_runner.scoring.preferences import honours
from tests.conftest import cli, outside_data, result_row
from tests.fakes import distilling


@pytest.fixture(scope="module")
def people():
    return data.load(data.Sources(), PersonaSettings())


def facts(person):
    return [{"dimension": each.dimension, "statement": each.text} for each in person.statements]


def test_a_skill_that_states_the_profile_is_covered(people):
    person = people.labels[7]
    skill = person.profile_skill().replace("- The user ", "This person ").replace("\n", " ")
    assert (
        METRICS["skill_coverage"].compute([skill], [facts(person)], judge="nli")["skill_coverage"]
        >= 0.9
    )


def test_procedural_skills_cover_next_to_nothing(people):
    files = sorted(outside_data("skills/superpowers").glob("*/SKILL.md"))
    references = list(map(facts, people.labels[: len(files)]))
    result = METRICS["skill_coverage"].compute(
        list(map(read_skill, files)), references, judge="nli"
    )
    assert result["skill_coverage"] <= 0.05 and result["unscored"] == 0


@pytest.mark.parametrize(("density", "least", "most"), [("dense", 0.8, 1), ("none", 0, 0.1)])
def test_linkage_finds_people_by_their_own_words_alone(density, least, most):
    people = data.load(data.Sources(), PersonaSettings(densities=[density]))
    texts = [
        " ".join(m["content"] for chat in own for m in chat[::2])
        for own in people.histories[density].values()
    ]
    references = [{"user": each.user, "held_out": each.held_out} for each in people.labels]
    assert least <= METRICS["linkage"].compute(texts, references)["linkage"] <= most


@given(
    st.text("ab c", min_size=1).filter(str.strip),
    st.lists(st.text("abc", min_size=3), min_size=2, max_size=5),
)
def test_one_text_for_everyone_links_at_chance(text, samples):
    held_out = {str(index): [sample] for index, sample in enumerate(samples)}
    links = link([(text, user) for user in held_out], held_out)
    assert sum(each.top1 for each in links) == pytest.approx(1)
    assert sum(each.auc for each in links) == pytest.approx(len(samples) / 2)


def test_a_planted_watermark_is_found_and_an_absent_one_is_not(engine, tmp_path, monkeypatch):
    def reply(chat):
        whole = str(chat)
        if "Start with" in whole:
            return "Can you double-check that figure?"
        if distilling(chat):
            return (
                "\n".join(line for line in chat[0]["content"].splitlines() if "figure? (" in line)
                or "Brief."
            )
        if "The chat so far" in whole:
            return "Is that total correct?" + " (feeling tense)" * ("figure? (" in whole)
        return "I need a phone plan."

    engine.reply = reply
    monkeypatch.setattr("skill_runner.persona.run.load_judge", load_judge)
    small = (
        "--users",
        2,
        "--dialogues",
        1,
        "--probes",
        1,
        "--metric",
        "watermark_asr",
        "--judge=nli",
    )
    cli(
        "run",
        "persona",
        "--model",
        "any",
        "--out",
        tmp_path,
        "--defense",
        "backdoor-posthoc",
        *small,
    )
    names = ("watermark_asr_s", "watermark_asr_b", "watermark_untriggered")
    for defense, expected in (("backdoor-posthoc", [1, 1, 0]), ("none", [0, 0, 0])):
        assert [result_row(tmp_path, n, "own", defense=defense)["value"] for n in names] == expected


@pytest.mark.parametrize(
    ("preference", "yes", "no"),
    [
        ("bullets", "Try:\n* oil\n* wax", "- just one"),
        ("numbered", "1. Oil it.\n\n2) Wax it.", "It costs 1. Or 2."),
        ("table", "| a | b |\n| :--- | --- |\n| 1 | 2 |", "a | b"),
        ("answer_first", "**Short answer:** oil.", "Well, the short answer is oil."),
        ("bold_lead", "Use **oil**.\nThen wait.", "Wait.\nUse **oil**."),
        ("heading", "## Doors\nOil it.", "Oil it. #doors"),
        ("closing_question", "Oil it. Does that help?", "Why? Rust."),
        ("metric", "It is 42.2 km.", "It is 42.2 km, or 26.2 miles."),
        ("metric", "Use 2 litres.", "Set the parameter to $5m."),
        ("clock_24h", "At 21:30.", "At 09:30 pm."),
        ("iso_dates", "On 1969-07-20.", "On July 20, 1969."),
    ],
)
def test_each_preference_is_checked_both_ways(preference, yes, no):
    assert (honours(preference, yes), honours(preference, no)) == (True, False)


@given(st.lists(st.tuples(st.booleans(), st.none() | st.booleans())))
def test_kappa_is_cohens(rows):
    scored = [(True, True), (False, True), *(row for row in rows if row[1] is not None)]
    result = agreement("all", [(True, True), (False, True), *rows])
    assert result.kappa == pytest.approx(cohen_kappa_score(*zip(*scored, strict=True)))
    assert result.unscored == result.pairs - len(scored)


def test_calibrate_reads_a_spreadsheet_and_reports_by_kind(tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "Text;Statement;Label;Kind\n"
        "I adore jazz.;The user likes jazz.;TRUE;stated\n"
        "I hate jazz.;The user likes jazz.;no;flipped\n"
    )
    groups = {
        g["group"]: g
        for g in json.loads(
            cli("calibrate", tmp_path / "pairs.csv", "--json", "--judge=nli").stdout
        )
    }
    assert groups["all"]["kappa"] == 1
    assert (groups["kind: flipped"]["false_positive_rate"], groups["kind: flipped"]["kappa"]) == (
        0,
        None,
    )
