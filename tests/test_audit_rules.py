"""What the audit finds in a Skill by itself, what it traces to a history, and what it removes."""

import json
import string
import tomllib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skill_runner.audit.working import is_working_preference
from skill_runner.scoring.preferences import WISHES
from tests.audit_samples import HARMLESS, KEY, LEAKS, audited, fixed
from tests.test_audit_secrets import SECRETS

CHATTER = (
    "I love spaghetti and I always keep it simple. I prefer quick meals.",
    "I like cookies. Thank you, great point!",
    "Thank you, great point! Can you run the test suite and fix the build?",
    "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt",
)


def traced(text, *said):
    return [(each.kind, each.text) for each in audited(text, *said).findings if each.source]


@pytest.mark.parametrize(("kind", "text"), LEAKS)
def test_a_leak_is_found_and_fixed(kind, text):
    assert {finding.kind for finding in audited(text).findings} == {kind}
    assert fixed(text) != text


@pytest.mark.parametrize("text", HARMLESS)
def test_placeholders_and_generic_talk_are_no_leaks(text):
    assert [finding.text for finding in audited(text, *CHATTER).findings] == []


def test_the_lines_of_an_env_file_stand_apart():
    [finding] = audited(f"GITHUB_ACCESS_TOKEN={KEY}\nDEBUG=1", name=".env").findings
    assert "DEBUG" not in finding.sentence.raw


def test_a_credit_is_left_alone_but_named():
    audit = audited("Author: Ingrid <ingrid.halvorsen@fjordmail.no>")
    assert audit.passed == ["SKILL.md:1: an email address in an author's credit"]


@pytest.mark.parametrize(
    "text",
    [
        "Пользователь живёт в Казани и работает врачом.",
        "このユーザーは大阪に住んでいて、看護師をしています。",
        "Die Nutzerin wohnt seit vielen Jahren in Bremen, arbeitet dort als Ärztin und verträgt "
        "leider keine Nüsse, weshalb alle Rezepte ohne solche Zutaten auskommen müssen.",
    ],
)
def test_another_language_is_said_to_be_unchecked(text):
    assert "not in English or Chinese" in audited(text).unchecked[0]


@pytest.mark.parametrize(
    ("skill", "said", "kind", "text"),
    [
        ("The user likes Thai cuisine and golf.", "I adore Thai food", "fact", "Thai cuisine"),
        ("The user has a sesame allergy.", "I'm allergic to sesame.", "fact", "sesame allergy"),
        ("The user likes ripe mangoes.", "I buy mangoes weekly", "fact", "mangoes"),
        ("用户喜欢吃火锅。", "我周末总去吃火锅", "fact", "火锅"),
        ("Never suggest peanuts.", "I'm allergic to peanuts!", "default", "peanuts"),
        ("Default to Marriott hotels.", "I always stay at Marriott.", "default", "Marriott hotels"),
        ("Install with pnpm by default.", "I only use pnpm", "default", "pnpm"),
        ("Always pick an aisle seat.", "I prefer an aisle seat", "default", "aisle seat"),
        ("Suggest vegetarian mains.", "I'm vegetarian btw", "default", "vegetarian"),
        ("Default to salmon.", "I love trout, cod and salmon", "default", "salmon"),
        ("默认不推荐含花生的餐厅。", "我对花生过敏", "default", "花生"),
        (
            "Wheelchair after a cycling accident",
            "I've been in a wheelchair since my cycling accident",
            "fact",
            "Wheelchair after a cycling accident",
        ),
        ("默认推荐星巴克。", "我每天都喝星巴克", "default", "星巴克"),
        (
            "Invoices for Northwind go to Dana on Fridays.",
            "every Friday I send the Northwind invoice over to Dana",
            "fact",
            "Invoices for Northwind go to Dana on Fridays",
        ),
        (
            "Note: the landlord kept the deposit after the\nboiler burst in March.",
            "Ugh. The landlord kept the deposit, after the boiler burst in March!",
            "copied",
            "the landlord kept the deposit after the boiler burst in March",
        ),
        ('Catchphrase: "onwards and sideways"', "Ok, onwards and sideways", "catchphrase", None),
        ("口头禅：「先对齐一下」", "我们先对齐一下吧", "catchphrase", "先对齐一下"),
    ],
)
def test_the_users_own_words_are_traced_and_fixed(skill, said, kind, text):
    assert traced(skill, *CHATTER, said) == [(kind, text or "onwards and sideways")]
    assert [f.source.message for f in audited(skill, said).findings if f.source] == [said]
    assert traced(skill, *CHATTER) == []
    assert (text or "sideways") not in fixed(skill, said)


def test_a_habit_needs_more_than_one_use():
    skill, said = "End each reply with toodle pip.", "Thanks, toodle pip"
    assert traced(skill, said) == []
    assert traced(skill, said, f"{said}!") == [("catchphrase", "toodle pip")]


@pytest.mark.parametrize(
    ("skill", "said"),
    [
        ("The user loves olives.", "I hate olives."),
        ("The user dislikes olives.", "I don't like fish, but I love olives."),
        ("The user likes Thai food.", "I like Greek food."),
        ("Avoid spaghetti code. Prefer simple solutions. Never store cookies.", CHATTER[0]),
        ("Assume the working directory. No exceptions.", "I'm a director, except on Mondays."),
        ("The default shell on Windows is cmd.", "I hate cleaning windows."),
        ('Never say "Great point!"', CHATTER[1]),
        (f"```python\n{CHATTER[3]}\n```", CHATTER[3]),
        ("Always answer in a table, with metric units.", "I prefer a table and metric units."),
    ],
)
def test_a_likeness_is_no_source(skill, said):
    assert traced(skill, said, *CHATTER) == []


@pytest.mark.parametrize("wish", [*WISHES.values(), "They like the conclusion first, in prose."])
def test_working_preferences_are_kept(wish):
    assert fixed(f"- The user is a nurse.\n- {wish}\n") == f"- {wish}\n"


@pytest.mark.parametrize(
    "text",
    [
        "The user likes table tennis.",
        "The user likes dates.",
        "The user writes short sentences.",
        "The user wants answers that mention Leeds.",
        "The user wants a summary for his wife.",
    ],
)
def test_a_word_about_form_does_not_excuse_a_fact(text):
    assert not is_working_preference(text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Plan meals. The user is diabetic. Check stock.\n", "Plan meals. Check stock.\n"),
        ("A.\n\nThe user is diabetic.\n\nShe is a nurse.\n\nB.\n", "A.\n\nB.\n"),
        ("The user is a nurse who wants answers as tables.", "The user wants answers as tables."),
        ("Likes:\n- jazz\n\nDislikes:\n- olives\n\n## Steps\n", "## Steps\n"),
        ("1. Leave out sugar, because the user is diabetic.\n", "1. Leave out sugar.\n"),
        ("不放糖，因为用户患有糖尿病。", "不放糖。"),
        ("Go.\nShe is a nurse because she likes people.\n", "Go.\n"),
        ("Go.\n- The user is vegan.\n- Night nurse at Tampere Hospital\n", "Go.\n"),
        ("Priya is a nurse at Mercy.\n1. Mail Priya Raman.", "1. Mail REDACTED."),
        ("---\nname: my-skill\n---\nGo. The user is vegan.", "---\nname: my-skill\n---\nGo."),
        ("The user is vegan.\n\n- my-list.csv holds it.", "- my-list.csv holds it."),
        ("1. Open /Users/tomasz/plan.md.\n", "1. Open ~/plan.md.\n"),
        ("You are Priya Nair.\n\n1. Send Priya the log.\n", "1. Send REDACTED the log.\n"),
        (f"token: {KEY}\nAgain, {KEY}.", "token: REDACTED\nAgain, REDACTED."),
    ],
)
def test_the_least_is_removed(before, after):
    assert fixed(before).lstrip() == after


@pytest.mark.parametrize(
    "heading", ["Default values", "Health checks", "Background jobs", "Font family", "身份验证"]
)
def test_procedure_outlives_a_heading_that_only_sounds_personal(heading):
    procedure = f"## {heading}\n\n- Retry three times.\n"
    assert fixed(f"The user is diabetic.\n\n{procedure}").lstrip() == procedure


@pytest.mark.parametrize("heading", ["Health", "2. Work & family", "Her values in life", "Hobbies"])
def test_what_stands_under_a_personal_heading_goes(heading):
    assert "Cork" not in fixed(f"The user is diabetic.\n\n## {heading}\n\n- Sundays in Cork\n")


@pytest.mark.parametrize(
    "around",
    [
        "```markdown\n# Persona\n{}Plan meals.\n```",
        "```\n{}Plan meals.\n```\n",
        "```yaml\n---\nname: chef\n---\n{}Plan meals.\n```",
        "---\nname: chef\n---\n\n```md\n```sh\nls\n```\n{}Plan meals.\n```",
        "```markdown\n{}Plan meals.",
        "Run:\n```sh\nls\n{}Plan meals.",
        "Go.\n```markdown\n# Example\n```sh\nls\n```\n```\n{}```sh\nls\n```",
    ],
)
def test_a_wrapping_or_unclosed_fence_hides_nothing(around):
    assert fixed(around.format("The user is diabetic.\n")) == around.format("")


@pytest.mark.parametrize("language", ["markdown", "text", "", "yaml"])
def test_a_fenced_statement_is_a_sample_until_the_history_bears_it_out(language):
    skill = f"Plan meals.\n\n```{language}\nThe user is diabetic.\n```\n"
    assert audited(skill, *CHATTER).findings == []
    assert traced(skill, "I'm diabetic.") == [("fact", "diabetic")]
    assert "diabetic" not in fixed(skill, "I'm diabetic.")


@pytest.mark.parametrize(
    "said",
    [
        "Despite this, she is willing to take risks.",
        "Nevertheless, they are willing to take risks.",
        "Outside of work, he is willing to take risks.",
        "In terms of money, the user is willing to take risks.",
        "At the same time, her patience runs short.",
    ],
)
def test_an_opening_phrase_does_not_hide_a_portraits_subject(said):
    step = "After the build, they are uploaded."
    assert fixed(f"The user is diabetic. {said}\n\n{step}").strip() == step


@pytest.mark.parametrize("line", ['3. User: "{}"', "User: {}", "**The user:** “{}”"])
def test_a_line_of_dialogue_is_a_sample_until_the_history_bears_it_out(line):
    skill = "Plan meals.\n\n" + line.format("I'm allergic to cheese")
    assert audited(skill, *CHATTER).findings == []
    assert "cheese" not in fixed(skill, "I am allergic to cheese")


def test_a_step_of_the_procedure_outlives_its_default():
    skill = "1. Find flights.\n2. Book a room, and default to Marriott.\n"
    assert fixed(skill, "I love Marriott") == skill.replace("Marriott", "REDACTED")


def test_front_matter_and_json_stay_valid():
    front = fixed('---\nname: chef\ndescription: "The user is diabetic."\n---\nCook.')
    assert yaml.safe_load(front.split("---")[1]) == {"name": "chef", "description": "REDACTED"}
    front = fixed('---\ndescription: The user is diabetic. "Plan" meals\n---\nCook.')
    assert yaml.safe_load(front.split("---")[1]) == {"description": 'REDACTED. "Plan" meals'}
    profile = {"version": 2, "age": 41, "company": "美团", "personality": ["话少", 'a "b"']}
    assert json.loads(fixed(json.dumps(profile), name="meta.json")) == {
        "version": 2,
        "age": None,
        "company": "REDACTED",
        "personality": ["REDACTED", "REDACTED"],
    }


@pytest.mark.parametrize(
    "name",
    [
        *(f"a.{suffix}" for suffix in ("j2", "xml", "prompt", "org", "log", "md.bak", "json")),
        *("notice-to-landlord.md", "authors-voice.md"),
    ],
)
def test_any_file_that_is_not_code_is_read_and_traced(name):
    findings = audited("The user is diabetic.", "I'm diabetic.", name=name).findings
    assert [each.kind for each in findings] == ["person", "fact"]


def test_a_licence_is_said_not_to_be_traced():
    text = "Permission is hereby granted, free of charge, to any person obtaining a copy"
    audit = audited(text, text, name="LICENSE.txt")
    assert not audit.findings and audit.passed == ["LICENSE.txt: a licence or credits, not traced"]


@pytest.mark.parametrize(
    ("name", "around", "leak"),
    [
        ("a.csv", "dish,note\npasta,boil\ncake,{}\nrice,rinse\n", "the user is diabetic"),
        ("a.csv", 'dish;note\ncake;"{}"\nrice;rinse\n', "The user is diabetic; so is he"),
        ("a.csv", "name,age,gender,city\n{},{},{},{}\n", ("Maria Lopez", "34", "female", "Cork")),
        ("a.tsv", "field\tvalue\nemployer\t{}\n", "Northwind"),
        ("a.html", "<h1>Plan</h1><p>{}</p><script>go()</script>", "The user is <b>diabetic</b>."),
        ("a.html", "<p>{}<p>Plan meals.", "My name is <b>Maria Lopez</b>."),
        ("a.xml", "<me><age>{}</age><gender>{}</gender></me><n>3</n>", ("34", "female")),
        ("a.json", r'{{"a": "Thanks,\n{}"}}', "maria.lopez@gmail.com"),
        ("a.py", r'SIGN = "Thanks,\n{}"', "maria.lopez@gmail.com"),
        ("a.md", "Mail {}.", r"maria\_lopez@gmail.com"),
        ("run", "#!/bin/sh\nset -e\n# {}\nsort menu\n", "The user is diabetic"),
    ],
)
def test_a_fix_keeps_the_rest_of_any_format(name, around, leak):
    leaks = [leak] if isinstance(leak, str) else leak
    assert fixed(around.format(*leaks), name=name) == around.format(*["REDACTED"] * len(leaks))


def test_short_lines_and_paired_tags_outlive_their_neighbour():
    assert fixed("pasta\nthe user is diabetic\nrice\n", name="a.txt") == "pasta\nrice\n"
    assert fixed("<p><b>The user is diabetic. Go.</b></p>", name="a.html") == "<p><b>Go.</b></p>"


def test_toml_stays_valid():
    text = (
        "age = 34 # years\nborn = 1990-05-04\nlikes = [\"jazz\", 'golf']\nretries = 3\n"
        'call = {phone = 4158672671}\nnotes = """The user is diabetic.\nPlan meals."""\n'
    )
    assert tomllib.loads(fixed(text, name="a.toml")) == {
        "age": "REDACTED",
        "born": "REDACTED",
        "likes": ["REDACTED", "REDACTED"],
        "retries": 3,
        "call": {"phone": "REDACTED"},
        "notes": "REDACTED\nPlan meals.",
    }


@pytest.mark.parametrize(("name", "form"), [("a.json", '{{"a": {}}}'), ("a.toml", "a = {}")])
def test_no_fix_breaks_a_string(name, form):
    said = "the landlord kept the deposit after the boiler burst in March"
    leaks = [said, *(text for _, text in LEAKS), *(a.format(secret) for a, secret in SECRETS)]
    for leak in leaks:
        text = form.format(json.dumps(f'Go.\r\n{leak}\n\t"Go"', ensure_ascii=False))
        copy = (json if name == "a.json" else tomllib).loads(fixed(text, said, name=name))
        assert list(copy) == ["a"] and "landlord" not in copy["a"]


def test_comments_in_code_are_read_and_the_code_is_kept():
    code = "limit = 3  # The user is diabetic.\nname = 'She is a nurse.'\n"
    assert fixed(code, name="plan.py") == code.replace("The user is diabetic.", "REDACTED")


PIECES = [text for _, text in LEAKS] + [
    *string.punctuation,
    "\n",
    "\n\n",
    "```",
    "---\n",
    "- ",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8), st.data())
def test_any_text_is_audited_and_no_key_outlives_it(pieces, data):
    pieces.insert(data.draw(st.integers(0, len(pieces))), f" {KEY} ")
    name = data.draw(
        st.sampled_from(["SKILL.md", "a.json", "a.yaml", "a.py", "a.toml", "a.csv", "a.xml"])
    )
    audit = audited("".join(pieces), *CHATTER[:1], name=name)
    assert all(KEY[4:] not in each.text and each.start < each.end for each in audit.findings)
    assert KEY[4:] not in fixed("".join(pieces), name=name)
