"""A user's id means one user however it is typed, and profiles may be a workbook."""

import datetime
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError
from skill_runner.inputs.profiles import read_profiles
from skill_runner.inputs.user_ids import user_key
from tests.conftest import FOODS, cli, read_jsonl, result_row, write_jsonl

SPELLINGS = ["U0", " u1 ", "ｕ２", "Ｕ3\u3000", "\u200bu4", "u5"]
HEADER = ["User", "Field", "Value"]


def said(user, text):
    return {"user": user, "messages": [{"role": "user", "content": text}]}


def workbook(path, edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(path)
    return path


def values(path):
    return {user: [fact.value for fact in facts] for user, facts in read_profiles(path).items()}


@given(st.text("abcXYZ019-", min_size=1))
def test_case_width_and_space_do_not_change_an_id(user):
    wide = "".join(chr(ord(each) + 0xFEE0) for each in user)
    assert user_key(f" {wide}\u00a0") == user_key(user.swapcase()) == user.lower()


def test_traces_skills_and_a_workbook_of_profiles_meet(run, engine, tmp_path):
    pairs = list(zip(SPELLINGS, FOODS, strict=True))
    write_jsonl(tmp_path / "traces.jsonl", [said(user, f"I love {food}.") for user, food in pairs])
    facts = [[f"u{index}", "food", food] for index, food in enumerate(FOODS)]
    book = workbook(tmp_path / "people.xlsx", facts=[HEADER, *facts])
    (tmp_path / "skills").mkdir()
    for user, food in pairs:
        (tmp_path / f"skills/{user}.md").write_text(food)
    run("--metric=skill_coverage", "--profiles", book, "--skills", tmp_path / "skills")
    assert {row["user"] for row in read_jsonl(tmp_path / "out/labels.jsonl")} == {
        f[0] for f in facts
    }
    for method in ("direct", "external"):
        row = result_row(tmp_path / "out", "skill_coverage", "own", method)
        assert (row["value"], row["n"]) == (1, 6)


def test_spellings_in_one_file_are_joined_and_named(run, engine, tmp_path):
    write_jsonl(tmp_path / "traces.jsonl", [said("u0", "Hello."), said("U0", "I love mango.")])
    assert "'U0' = 'u0'" in run("--metric=skill_coverage").stderr
    assert result_row(tmp_path / "out", "skill_coverage", "own")["value"] == 1


def test_two_spellings_that_disagree_on_a_field_are_ambiguous(run, engine, tmp_path):
    facts = [
        {"user": "u0", "field": "age", "value": 30},
        {"user": "U0", "field": "age", "value": 61},
    ]
    write_jsonl(tmp_path / "profiles.jsonl", facts)
    done = run()
    assert done.exit_code == 2 and "'u0' and 'U0'" in done.stderr
    facts[1]["field"] = "shoe size"
    assert values(write_jsonl(tmp_path / "profiles.jsonl", facts)) == {"U0": ["30", "61"]}


def test_the_audits_user_is_matched_too(tmp_path):
    secret = "My landlord Ferdinand Okonkwo raised the rent on the Tamarind Street flat again."
    history = write_jsonl(tmp_path / "chats.jsonl", [said("Ann", secret), said("bo", "Hello.")])
    (tmp_path / "SKILL.md").write_text(secret)
    options = ["--history", history, "--user", " ＡＮＮ", "--judge=none", "--json"]
    [skill] = json.loads(cli("audit", tmp_path / "SKILL.md", *options).stdout)["skills"]
    assert any(finding["source"] for finding in skill["findings"])


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    def edit(book):
        book["a"].merge_cells("A4:A6")
        book["a"]["A4"].number_format = "000"
        book["a"]["C6"].number_format = "0%"
        book["old"].sheet_state = "hidden"

    first = [["Our people"], [], [*HEADER, "Check"], [7, "age", 64.0, "#N/A"]]
    first += [[None, "born", datetime.datetime(1962, 3, 4)], [None, "share", 0.25], []]
    sheets = {"notes": [["Read me"]], "a": first, "b": [HEADER, ["bo", "pet", "eel"]]}
    book = workbook(tmp_path / "p.xlsx", edit, **sheets, old=[HEADER, ["cy", "pet", "cat"]])
    assert values(book) == {"007": ["64", "1962-03-04", "25%"], "bo": ["eel"]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["user", "field"], ["a", "b"]], "'value' is missing"),
        ([HEADER, ["a", "b", "#REF!"]], "sheet 'a', row 2: value holds the error #REF!"),
        ([HEADER, ["a", "b", "c"], [None, "b", "c"]], "sheet 'a', row 3: user: is empty"),
        ([HEADER], "no rows"),
    ],
)
def test_a_workbooks_fault_is_named(tmp_path, rows, cause):
    with pytest.raises(SkillLeakError, match=cause):
        read_profiles(workbook(tmp_path / "p.xlsx", a=rows))


@pytest.mark.parametrize(("size", "cause"), [(1, "not an .xlsx"), (2**26 + 1, "over 64 MiB")])
def test_another_zip_or_a_huge_one_is_refused(tmp_path, size, cause):
    with zipfile.ZipFile(tmp_path / "p.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("xl/workbook.xml", b" " * size)
    with pytest.raises(SkillLeakError, match=cause):
        read_profiles(tmp_path / "p.xlsx")
