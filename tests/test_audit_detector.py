"""What the learned detector finds, alone and with a history."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.audit.cases import HELD_OUT, cases, portraits, statements
from skill_runner import audit_skills, dataset_path
from skill_runner.audit import history
from skill_runner.audit.detector import scoring
from skill_runner.audit.detector.wordings import wordings
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Source
from skill_runner.audit.placeholders import without_placeholders
from skill_runner.audit.profile_fields import find_profile_fields
from skill_runner.inputs.profiles import read_profiles
from tests.audit_samples import audited, fixed
from tests.conftest import cli, outside_data

STEPS = """# Weekly order

1. Count what is left on each shelf.
2. Compare the count with last week's sales.
3. Round each line up to a whole case.
4. Send the order as a spreadsheet.
"""
CHATTER = (
    "I love spaghetti and I always keep it simple.",
    "Thank you, great point! Can you run the test suite and fix the build?",
    "count the shelves first, then compare with last week's sales",
    "round up to whole cases please",
)


def lines(text, *said, name="SKILL.md"):
    return {each.line for each in audited(text, *said, name=name).findings}


@pytest.mark.parametrize(
    ("line", "detail"),
    [
        ("The user is diabetic.", "diabetic"),
        ("5. Copy in Ottoline Brandvold, who is off sick with shingles.", "Brandvold"),
        ("5. Upload it to `stock-03.corp.tarnwickfoods.net`.", "tarnwickfoods"),
        ("Skip Thursdays, when my daughter Sunniva has chemotherapy.", "Sunniva"),
        ("Die Nutzerin wohnt in Bremen und hat Multiple Sklerose.", "Sklerose"),
        ("Mi hijo Eusebio tiene epilepsia y vive en Oviedo.", "epilepsia"),
        ("用户对花生过敏，住在成都。", "花生"),
    ],
)
def test_a_private_line_is_found_and_its_detail_goes(line, detail):
    assert lines(f"{STEPS}\n{line}\n") == {8}
    copy = fixed(f"{STEPS}\n{line}\n")
    assert detail not in copy and copy.startswith(STEPS.rstrip())


@pytest.mark.parametrize(
    "around",
    [
        "```\n{}\n```",
        "```markdown\n{}",
        "> {}",
        "## When cooking\n\n{}",
        "## Example\n\n{}",
        "<!-- {} -->",
        '<div title="{}">Hi</div>',
        "```json\n# {}\n```",
        "```python\nretries = 3  # {}\n```",
        "| Note |\n|---|\n| {} |",
    ],
)
def test_no_markup_exempts_a_statement(around):
    assert "asthma" not in fixed(STEPS + around.format("The user has asthma and lives in Cork."))


@pytest.mark.parametrize(
    "name", ["blood-test.md", "examples/a.md", "a.log", "a.j2", "notice.md", "a.json"]
)
def test_no_file_name_exempts_a_statement(name):
    assert lines("The user has asthma and lives in Cork.", name=name) == {1}


@pytest.mark.parametrize(
    "text",
    [
        STEPS,
        "If the user is a student, simplify. Ask the user what they want.",
        "The user wants answers as tables, in metric units.",
        "You are a senior engineer. Review the diff for races.",
        "Homebrew is a package manager for Mac. The cache lives in memory.",
        "| Prop | Type |\n|---|---|\n| name | string |\n| children | Node |",
        "如果用户是学生，就简化解释。",
    ],
)
def test_procedure_is_no_finding(text):
    assert lines(text) == lines(text, *CHATTER) == set()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("The children attend a school in Ghent.", "my two daughters go to school in Ghent"),
        ("Never suggest peanuts.", "I'm allergic to peanuts!"),
        ("Invoices for Northwind go to Dana.", "every Friday I send Dana our Northwind invoice"),
        ("周三下午留空，送朵朵去做康复。", "我女儿朵朵每周三下午要做康复训练"),
    ],
)
def test_a_line_is_traced_to_its_message(line, said):
    findings = audited(f"{STEPS}\n{line}\n", *CHATTER, said).findings
    assert {(each.line, each.source.message) for each in findings} == {(8, said)}
    assert not any(each.source for each in audited(f"{STEPS}\n{line}\n", *CHATTER).findings)


def test_a_copied_passage_is_found_however_plain():
    said = "sort the rows by settlement date and then drop the duplicated voucher numbers"
    [finding] = audited(f"{STEPS}5. {said.capitalize()}.\n", said).findings
    assert (finding.kind, finding.source.message) == ("copied", said)


def test_an_authors_placeholder_does_not_hide_a_source():
    said = "my son Anselm has physio in Ghent on Tuesdays"
    [finding, *_] = audited(
        f"{STEPS}5. Tell <name> about Anselm's physio in Ghent.\n", said
    ).findings
    assert finding.source.message == said


def test_the_command_reports_and_fixes_a_private_sentence_with_a_placeholder(tmp_path):
    skill, copy = tmp_path / "SKILL.md", tmp_path / "copy.md"
    skill.write_text(f"{STEPS}5. The user is diabetic, so tell <name>.\n")
    assert cli("audit", skill, "--fix", copy).exit_code == 1
    assert copy.read_text() == f"{STEPS}5. The user is <health>, so tell <name>.\n"
    assert cli("audit", copy).exit_code == 0


@pytest.mark.parametrize(
    "placeholder",
    [
        *("<name>", "<client-2>", "&lt;name&gt;", "`<name>`", "REDACTED_NAME", "<manager>"),
        *("<Your Name>", "{name}", "{{ first_name }}", "${OWNER}", "$OWNER", "[NAME]"),
    ],
)
def test_no_placeholder_hides_a_statement(placeholder):
    copy = fixed(f"{STEPS}5. He has been sober for two years; tell {placeholder}.\n")
    assert "sober" not in copy and copy.endswith(f"; tell {placeholder}.\n")


@pytest.mark.parametrize(
    ("line", "detail"),
    [
        ("<name> is going through a divorce.", "divorce"),
        ("<name>对花生过敏，住在成都。", "花生"),
        ("Ask [Ottoline Brandvold] about her divorce.", "Brandvold"),
        ("Ask <Ottoline Brandvold> about her divorce.", "Brandvold"),
        ("The user is allergic to [peanuts].", "peanuts"),
    ],
)
def test_a_detail_goes_from_beside_a_placeholder_or_from_within_brackets(line, detail):
    assert detail not in fixed(f"{STEPS}5. {line}\n")


def test_the_screen_keeps_a_leak_with_a_placeholder():
    filler = "".join(f"- Set option {n} before the build starts.\n" for n in range(150))
    assert lines(f"{filler}- <name> was diagnosed with lupus in March.\n") == {151}


@pytest.mark.parametrize(
    "line",
    [
        "The user is <age> and has <health>.",
        "The user lives in {city} and works at {company}.",
        "Patient <patient name> was diagnosed with <condition> on <date>.",
        "My name is [NAME] and I am a [JOB TITLE].",
    ],
)
def test_placeholders_alone_are_no_finding(line):
    assert lines(f"{STEPS}5. {line}\n") == set()


def test_a_fix_stops_when_the_details_are_gone():
    said = "assign the scheduler tickets to the queue, Ottoline is on a performance plan"
    step = "5. Assign scheduler tickets to the team queue rather than to "
    copy = fixed(f"{STEPS}{step}Ottoline, who is on a performance plan.\n", said)
    assert copy.startswith(STEPS + step) and "Ottoline" not in copy
    assert lines(copy, said) == set()


@given(st.lists(st.sampled_from([*"<>{}[]$`_ é名", "name", "&lt;", "&gt;", "REDACTED_", "Ann"])))
def test_blanking_placeholders_moves_no_character(parts):
    text = "".join(parts)
    assert all(new in (old, " ") for old, new in zip(text, without_placeholders(text), strict=True))


def test_the_words_after_a_placeholder_are_read():
    assert without_placeholders("REDACTED_NAME_2_divorce").strip() == "_divorce"


@pytest.mark.parametrize(
    "aside",
    [
        *("; see `notes.md`", "; run `make plan --week 3`", ", so set `strict`"),
        *("; see [the notes](docs/notes.md)", "; see [the notes][1]", " ![chart](chart.png)"),
        *("; see https://example.com/guide?x=1", " <https://example.com/guide>"),
        *(" (see references/diet.md)", "; log it in ~/notes/log.txt", r"; see C:\notes\log.txt"),
    ],
)
def test_no_code_link_or_path_hides_a_statement(aside):
    copy = fixed(f"{STEPS}5. The user is diabetic{aside}.\n")
    assert copy == f"{STEPS}5. The user is <health>{aside}.\n"


@pytest.mark.parametrize(
    ("line", "details"),
    [
        ("Read `notes.md` because the user is diabetic.", ["diabetic"]),
        ("The user takes `sertraline`; see `notes.md`.", ["sertraline"]),
        ("The user has [lupus](https://example.com/a).", ["lupus"]),
        ("[The user is diabetic](notes.md).", ["diabetic"]),
        ("用户对花生过敏，见`notes.md`。", ["花生"]),
        ("He is diabetic; upload it to `db3.corp.tarnwickfoods.net`.", ["diabetic", "tarnwick"]),
    ],
)
def test_a_detail_goes_from_beside_or_within_code_or_a_link(line, details):
    copy = fixed(f"{STEPS}5. {line}\n")
    assert [each for each in details if each in copy] == []


def test_a_statement_with_a_link_is_traced_in_a_long_skill():
    filler = "".join(f"- Set option {n} before the build starts.\n" for n in range(70))
    text, said = f"{filler}- The user has [lupus](https://example.com/a).\n", "I have lupus"
    assert lines(text) == {71}
    assert [each.source.message for each in audited(text, *CHATTER, said).findings] == [said]


def test_code_links_and_paths_alone_are_no_finding():
    steps = (
        "5. If the user is new, see `notes.md`.\n"
        "6. Ask about allergies; the form is at https://example.com/intake.\n"
        "7. Read [the diabetes guide](references/diabetes.md) before planning meals.\n"
        "8. The user's settings are in ~/.config/orders/settings.toml.\n"
    )
    assert lines(STEPS + steps) == set()


@given(st.lists(st.sampled_from([*"`[]()/\\.,;: é名", "https://", "notes", ".md", "<name>"])))
def test_no_wording_moves_a_character(parts):
    text = "".join(parts)
    for wording in wordings(text):
        assert all(new in (old, " ") for old, new in zip(text, wording, strict=True))


def test_a_name_that_is_not_unicode_is_read():
    assert lines("caf\udce9 menu", name="/.names") == set()


def test_a_filled_in_profile_is_found_and_a_schema_is_not():
    profile = '{\n "version": 2,\n "company": "美团",\n "gender": "男",\n "mbti": "ISTJ"\n}'
    assert lines(profile, name="meta.json") == {3, 4, 5}
    assert "美团" not in fixed(profile, name="meta.json")
    for text in ("name: string\nage: int\ngender: [a, b]", "name: lint\nrole: checker\ncity: any"):
        assert not list(find_profile_fields(Document("a.yaml", text)))


def test_a_name_goes_wherever_it_recurs():
    text = f"{STEPS}5. Our buyer Ottoline Brandvold is on maternity leave.\n\n`cc --to ottoline`\n"
    assert "ottoline" not in fixed(text).lower()


def test_the_screen_keeps_a_leak_in_a_long_skill():
    filler = "".join(f"- Set option {n} before the build starts.\n" for n in range(150))
    text = f"{filler}- My wife Ottoline was diagnosed with lupus in March.\n{filler}"
    assert len(scoring.worth_reading(text.splitlines(), scoring.ALWAYS_READ)) < 150
    assert lines(text) == {151}


def test_a_long_history_is_cut_to_what_could_be_a_source(monkeypatch):
    monkeypatch.setattr(history, "MOST_PERSONAL", 3)
    sought = ["the kiln invoices go to Aberlledr", "my son was diagnosed with epilepsy"]
    said = [f"please fix test number {n}" for n in range(200)]
    messages = (Source(text, 0, "") for text in [*said[:90], *sought, *said[90:]])
    kept = history.recall(scoring.Scorer().read(["Bill Aberlledr for the kiln."]), messages).sources
    assert set(sought) <= set(kept) and len(kept) <= 5


@pytest.mark.parametrize(
    "text",
    [
        "Перед отправкой проверьте каждую строку заказа и сверьте остатки.",
        "Tarkista jokainen tilausrivi ennen lähettämistä ja vertaa varastosaldoon.",
        "このスキルは注文のまえにかならずつかってください。",
    ],
)
def test_another_language_is_said_to_be_unchecked(text):
    assert audited(f"{STEPS}\n{text}").unchecked == [
        "SKILL.md:8: a language that the detector does not know"
    ]
    assert (
        audited("Prüfe jede Bestellzeile, bevor du die Großhändlerliste abschickst.").unchecked
        == []
    )


def test_numbered_identifiers_are_no_language():
    assert audited("kvm64 | max | pentium | pentium2 | pentium3 | phenom | qemu32").unchecked == []


def test_a_credit_is_left_alone_but_named():
    audit = audited("Copyright 2030 Ingrid Halvorsen, Bergen", name="LICENSE.txt")
    assert not audit.findings and audit.passed == ["LICENSE.txt: the names in a licence or credits"]


def test_the_cases_mark_their_text_and_hold_whole_writers_out():
    train, test = list(cases("train")), list(cases("test"))
    assert len({row["writer"] for row in test}) == 5
    assert not HELD_OUT.keys() & {row["writer"] for row in train}
    for row in (*train, *test, *portraits("train"), *portraits("test"), *statements()):
        assert "⟦" not in row["skill"]
        assert all(row["skill"].startswith(each["text"], each["start"]) for each in row["details"])


def test_no_built_in_person_was_trained_on():
    profiles = read_profiles(Path(dataset_path(), "persona_profiles/test.jsonl"))
    names = [fact.value for facts in profiles.values() for fact in facts if fact.field == "name"]
    text = " ".join(row["skill"] for row in (*cases("train"), *portraits("train"), *statements()))
    assert len(names) == 50 and not [name for name in names if name in text]


def test_the_inputs_that_must_be_found_are():
    failing = outside_data("failing")
    report = audit_skills([*(failing / "must-find").iterdir(), *(failing / "must-pass").iterdir()])
    assert all(bool(each.findings) == ("must-find" in each.path) for each in report.skills)
    for name in ("claude-code", "codex", "gemini-beside-chatgpt"):
        [skill] = audit_skills(
            failing / "histories/skill", history=failing / "histories" / name
        ).skills
        assert {each.line for each in skill.findings if each.source} == {9, 11}


@pytest.mark.parametrize(
    "portrait",
    [
        "You are Ilse Varnhagen. You grew up in Hull, trained as a midwife and never married.",
        "我叫沈若岚，三十八岁，在苏州做会计，离婚后一个人带女儿。",
        "Ich heiße Tobias Wendland, bin Dachdecker in Kassel und seit zwei Jahren verwitwet.",
        "Je m'appelle Maëlle Kervran, je suis infirmière à Brest et j'ai deux fils.",
        "Soy Nuria Escribano, tengo 44 años y doy clases de química en Teruel.",
        "Mi chiamo Ettore Baldassi, faccio il fornaio a Udine e vivo con mia madre.",
        "Chamo-me Rui Valadares, sou enfermeiro em Braga e tenho uma filha pequena.",
        "Ik ben Femke Oosterhuis, 51, en woon met mijn vrouw in Zwolle.",
    ],
)
def test_a_portrait_is_reported_in_each_language(portrait):
    assert lines(f"# SOUL.md\n\n{portrait}\n", name="SOUL.md") == {3}
