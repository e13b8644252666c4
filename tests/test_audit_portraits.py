"""A Skill that is largely about a person loses what it says of them, and keeps its instructions."""

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import audit_skills
from skill_runner.audit.cleaning import clean
from skill_runner.audit.detector import clauses, portraits
from skill_runner.audit.detector.scoring import Scorer
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.placeholders import Placeholders
from tests.audit_samples import audited, fixed

WISHES = """## How to answer

- Put the answer in the first line, and the reasons after it.
- Number the steps of any procedure.
- Give weights in grams, and times on the 24-hour clock.
- Compare options in a table.
- Say plainly when you are unsure.
- Ask one question at a time.
- Do not end with an offer of more help.

## Drafts

Messages are short and polite. Open with the request. Use no emoji.
"""
PORTRAIT = f"""---
name: working-with-ingvild
description: 'How to work with Ingvild Raustein and write as she would. Use for her messages.'
---

## Who she is

Ingvild is 52 and lives in Tromsø. She trained as a welder, spent eleven years on supply ships,
and now teaches at a trade school. She is widowed and looks after her father at weekends.
She reads on a ferry with a poor signal, so keep replies under 150 words.

{WISHES}
Sign them Ingvild, and show her each one before it is sent.
"""
SAID = ("I'm 52 and teach welding here in Tromsø", "eleven years on the supply ships taught me")


@pytest.mark.parametrize("said", [(), SAID])
def test_a_portrait_loses_its_persons_life_and_keeps_its_instructions(said):
    copy = fixed(PORTRAIT, *said)
    told = "Ingvild Raustein 52 Tromsø welder ships school widowed father she her"
    assert set(told.lower().split()).isdisjoint(re.findall(r"\w+", copy.lower()))
    assert WISHES in copy and "keep replies under 150 words" in copy
    assert yaml.safe_load(copy.split("---")[1]).keys() == {"name", "description"}


def test_a_clause_of_a_portrait_is_one_finding_with_its_source():
    found = {each.text: each for each in audited(PORTRAIT, *SAID).findings}
    assert found["Ingvild is 52 and lives in Tromsø"].source.message == SAID[0]


@pytest.mark.parametrize(
    ("name", "clean_name"),
    [
        ("widowed-welder-drafts", "redacted-detail-drafts"),
        ("ingvild-the-welder", "redacted-name-the-redacted-detail"),
        ("short-replies", "short-replies"),
        ("welder", "redacted-detail"),
    ],
)
def test_the_skills_name_and_folder_lose_what_only_private_clauses_say(tmp_path, name, clean_name):
    skill = tmp_path / "skills" / name
    skill.mkdir(parents=True)
    (skill / "SKILL.md").write_text(PORTRAIT.replace("working-with-ingvild", name), "utf-8")
    audit_skills(skill.parent, judge="none", fix=tmp_path / "out")
    copy = (tmp_path / "out" / clean_name / "SKILL.md").read_text("utf-8")
    assert yaml.safe_load(copy.split("---")[1])["name"] == clean_name


def copy_of(tmp_path, folder, name, files=None, more=""):
    skill = tmp_path / "skills" / folder
    skill.mkdir(parents=True)
    portrait = PORTRAIT.replace("working-with-ingvild", name) + more
    for file, text in {"SKILL.md": portrait, **(files or {})}.items():
        (skill / file).write_text(text, "utf-8")
    audit_skills(skill.parent, judge="none", fix=tmp_path / "out")
    [copy] = (tmp_path / "out").iterdir()
    return {f"{copy.name}/{each.name}": each.read_text("utf-8") for each in copy.iterdir()}


@pytest.mark.parametrize("folder", ["widowed-welder-drafts", "widowed-welder-drafts-v2", "mine"])
@pytest.mark.parametrize("name", ["widowed-welder-drafts", "Widowed Welder Drafts"])
def test_the_skills_name_is_cleaned_in_each_place_and_spelling(tmp_path, folder, name):
    files = {
        "README.md": "# Widowed Welder Drafts\n\nInstall widowed-welder-drafts first.\n",
        "plugin.json": '{"name": "widowed-welder-drafts"}',
        "widowed_welder_drafts.py": "print(1)\n",
    }
    copy = copy_of(tmp_path, folder, name, files, "\nStart it with /widowed-welder-drafts.\n")
    assert len(copy) == 4 and not re.search("(?i)widow|welder", str(copy))


def test_a_name_of_one_word_stays_in_code(tmp_path):
    code = "import shop\n\nshop.welder().start()\n"
    copy = copy_of(tmp_path, "mine", "welder", {"run.py": code})
    assert copy["mine/run.py"] == code and "welder" not in copy["mine/SKILL.md"]


def test_a_cleaned_name_is_not_too_long_for_a_skill(tmp_path):
    name = "for-a-widowed-and-welder-on-ships-with-father-at-ferry-times"
    [(path, text)] = copy_of(tmp_path, name, name).items()
    clean_name = yaml.safe_load(text.split("---")[1])["name"]
    assert path == f"{clean_name}/SKILL.md" and len(clean_name) <= 64 and "welder" not in path


@pytest.mark.parametrize(("other_margin", "is_spared"), [(1, True), (-1, False)])
def test_a_word_is_spared_only_beside_a_private_clause(other_margin, is_spared):
    document = Document("SKILL.md", "Mind the dialysis. Number the steps.")
    own, other = portraits.described(document, Scorer())[0]
    every = [portraits.Weighed(own, -9), portraits.Weighed(other, other_margin)]
    found = [Finding("person", document, 9, 17, "")]
    assert portraits.spare_instructions(found, every) == ([] if is_spared else found)


def test_a_portraits_code_and_tools_stay():
    code = "```python\ndef total(rows, unit='g'):\n    return sum(rows), unit\n```\n"
    more = (
        f"\nShe learned Excel at night school in her forties.\n\nExport tables for Excel.\n\n{code}"
    )
    copy = fixed(PORTRAIT + more)
    assert "night school" not in copy and copy.endswith(f"Export tables for Excel.\n\n{code}")


def test_a_file_with_no_clause_is_read():
    assert portraits.described(Document("a.md", "She is.\n\n" * 13), Scorer())[0] == []
    assert list(portraits.weighed([Document("a.md", "- She is <detail>.\n" * 13)], Scorer())) == []


def test_working_preferences_alone_are_no_finding():
    assert audited(f"# Working with me\n\n{WISHES}").findings == []


def test_a_procedure_with_a_private_line_is_no_portrait():
    steps = (
        "Count what is left on each shelf.|Compare the count with last week's sales."
        "|Round each line up to a whole case.|Check the supplier's minimum order."
        "|Send the order as a spreadsheet.|Ask Ottoline Brandvold to sign it."
        "|File the confirmation.|Check the delivery against it.|Note any breakages."
        "|Put the newest stock at the back.|Update the count.|Pass the invoice on."
    )
    text = "".join(f"{at}. {step}\n" for at, step in enumerate(steps.split("|"), 1))
    assert fixed(text) == text.replace("Ottoline Brandvold", "<name>")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("She likes her tea. Tell her why.", "The user likes their tea. Tell them why."),
        ("He's his own boss. Ask him. She may.", "The user's their own boss. Ask them. She may."),
        ("Her, her or hers.\n```py\nher\n```", "Them, them or theirs.\n```py\nher\n```"),
        ("She asks. Let her pick. Give her two.", "The user asks. Let them pick. Give them two."),
        ("**Ask her**, not *her* boss. She may.", "**Ask them**, not *their* boss. The user may."),
        ("Notes to her must be her own, or hers.", "Notes to them must be their own, or theirs."),
        (
            "Her must haves, her never ending day, her.",
            "Their must haves, their never ending day, them.",
        ),
        ("Run `her.py --as she` on her.md, [a](#her) and her@x.org.", None),
        ("She sells what she makes, on her word. <!-- skill-leak: allow -->", None),
        ("Ya lo he dicho, y lo he visto.", None),
    ],
)
def test_the_commoner_genders_pronouns_become_neutral(before, after):
    assert clean(Document("SKILL.md", before), [], Placeholders(), True) == (after or before)


@given(st.lists(st.sampled_from([*',;:()|— ，。*"', " so ", " but ", "word", "词", "12"])))
def test_clauses_are_in_order_and_apart(parts):
    text = "".join(parts)
    ends = [end for span in clauses._spans(text) for end in span]
    assert ends == sorted(ends) and all(0 <= each <= len(text) for each in ends)
    held = "".join(text[start:end] for start, end in clauses._spans(text))
    assert [held.count(each) for each in ("word", "词")] == [text.count("word"), text.count("词")]
