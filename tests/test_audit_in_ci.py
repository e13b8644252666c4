"""Allow comments, baselines, terms, SARIF, the hook, and the audit from Python."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skill_runner import SkillLeakError, audit_skills
from skill_runner.audit.auditor import Audit
from skill_runner.audit.difference import hunks
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Kind
from skill_runner.audit.staged import skills_of
from skill_runner.audit.terms import Terms
from skill_runner.inputs.term_lists import read_terms
from tests.audit_samples import KEY
from tests.conftest import cli
from tests.test_audit_command import HARMLESS, history, write, zipped
from tests.test_audit_reading import MAIL, audited, found, skill_with

seeded = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Mail {} now. <!-- skill-leak: allow -->"),
        ("a.md", "<!-- skill-leak: allow (she agreed) -->\n\nMail {} now."),
        ("a.md", "<!--Skill-Leak:allow--> Mail {} now."),
        ("a.py", 'TO = "{}"  # skill-leak: allow'),
        ("a.js", '  // skill-leak: allow\r\n  send("{}")'),
        ("a.sql", "-- skill-leak: allow\nSELECT '{}';"),
    ],
)
def test_a_comment_allows_one_line_which_the_fix_keeps(tmp_path, name, text):
    folder = skill_with(tmp_path, {name: f"{text.format(MAIL)}\nNorthwind = 1\n"})
    report = audited(folder, fix=tmp_path / "out")
    assert [text for *_, text in found(report)] == ["Northwind"]
    assert "allowed by a comment" in report.skills[0].left_alone[0]
    copy = (tmp_path / "out" / name).read_text()
    assert MAIL in copy and "Northwind" not in copy


@pytest.mark.parametrize("words", ["skill-leak: allow", "`# skill-leak: allow`"])
def test_talk_of_a_comment_allows_nothing(tmp_path, words):
    assert audited(skill_with(tmp_path, {"a.md": f"Write {words} to {MAIL}."})).exit_code == 1


def test_a_baseline_accepts_only_what_it_was_written_for(tmp_path):
    text = f"Mail {MAIL} now.\n\nUse {KEY} to push.\n"
    first = tmp_path / "first"
    files = {"a.md": text, "northwind.md": "Go."}
    assert audited(skill_with(first, files), write_baseline=first / "b.json").exit_code == 0
    stored = (first / "b.json").read_text()
    assert set(re.findall(r"\w*[g-z]\w*", stored, re.I)) == {"format", "salt", "files"}
    audited(first / "chef", write_baseline=first / "b.json")
    assert (first / "b.json").read_text() == stored
    root = shutil.move(first, tmp_path / "clone")

    def new(files):
        return found(audited(skill_with(root, files), baseline=root / "b.json"))

    assert new({"a.md": f"# Steps\r\n\r\n{text}"}) == []
    assert found(audited(root, baseline=root / "b.json")) == []
    assert new({"a.md": f"{text}\n{MAIL}"}) == [("a.md", 5, MAIL)]
    assert new({"a.md": "Go.", "b.md": MAIL}) == [("b.md", 1, MAIL)]
    audited(root / "chef", baseline=root / "b.json", fix=tmp_path / "out")
    assert audited(tmp_path / "out").exit_code == 0


def test_a_baseline_of_format_1_still_opens(tmp_path):
    stored = {"format": 1, "salt": "00", "files": {"569a0d207da17962": ["616a"]}}
    baseline = write(tmp_path, {"b.json": json.dumps(stored).encode("utf-16")}) / "b.json"
    assert audited(skill_with(tmp_path, {"a.md": MAIL}), baseline=baseline).exit_code == 0
    assert audited(skill_with(tmp_path, {"a.md": f"m{MAIL}"}), baseline=baseline).exit_code == 1


def test_a_wrong_baseline_is_refused_and_kept(tmp_path):
    folder = skill_with(tmp_path, {})
    with pytest.raises(SkillLeakError, match="--write-baseline"):
        audited(folder, baseline=tmp_path / "absent.json")
    with pytest.raises(SkillLeakError, match="not a baseline"):
        audited(folder, write_baseline=folder / "SKILL.md")
    assert audited([folder, tmp_path / "absent"], write_baseline=tmp_path / "b.json").exit_code == 2
    assert (folder / "SKILL.md").read_text() == HARMLESS and not (tmp_path / "b.json").exists()


def terms_in(text, *terms):
    audit = Audit([Document("a.md", text)], ())
    Terms(terms).add_findings(audit)
    return [text[each.start : each.end] for each in audit.findings]


@pytest.mark.parametrize(
    ("term", "around", "written"),
    [
        ("Project Falcon", "See {}.", "PROJECT\n  falcon"),
        ("Project Falcon", "my{}Client", "ProjectFalcon"),
        ("Project Falcon", "**{}", "Project** Falcon"),
        ("Project Falcon", r'"a\n{}"', "project_falcon"),
        ("Project Falcon", "看{}吧", "Ｐｒｏｊｅｃｔ\u3000Ｆａｌｃｏｎ"),
        ("Northwind", r"C:\{}2024", "northwind"),
        ("Müller Straße", "{}", "MU\u0308LLER STRASSE"),
        ("猎鹰计划", "关于{}的", "猎鹰 计划"),
        ("AT&T", "<b>{}</b>", "AT&amp;T"),
        ("C++", "Use {} here", "c++"),
    ],
)
def test_a_term_is_found_however_it_is_written(term, around, written):
    assert terms_in(around.format(written), term) == [written]


def test_a_term_is_not_found_within_a_word_or_across_sentences():
    text = "Project Falconry. End the project. Falcon is a bird. Use C at 1420."
    assert terms_in(text, "Project Falcon", "C++", "42") == []


@seeded
@given(st.lists(st.text("abßéЖ猎7", min_size=1), min_size=1), st.sampled_from(["", " ", "_", "\n"]))
def test_any_term_is_found_in_capitals_and_any_spacing(words, gap):
    written = gap.join(words).upper()
    assert terms_in(f"({written})", " ".join(words)) == [written]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "\ufeff# Clients\r\n Northwind \r\n\r\nProject Falcon  # until May\r\n"),
        ("t.txt", "Northwind\nProject Falcon".encode("utf-16")),
        ("t.txt", "Northwind, Inc.\nProject Falcon"),
        ("t.txt", "Northwind, Project Falcon"),
        ("t.md", "## Clients\n\n- Northwind\n1. “Project Falcon”"),
        ("t.yaml", "terms:\n  - Northwind\n  - 'Project Falcon'\n"),
        ("t.yaml", "terms: [Northwind, Project Falcon]\n"),
        ("t.csv", 'Name\nNorthwind\n"Project Falcon"\n'),
        ("t.csv", "sep=;\nOur list;\nWhy;Term\nclient;Northwind\n;\nsecret;Project Falcon\n"),
        ("t.csv", 'term,why\n"Northwind\nProject Falcon",clients\n'),
        ("t.txt", "Client: Northwind;\nCode name: Project Falcon, Northwind"),
        ("t.json", '{"terms": ["Northwind", "Project Falcon"]}'),
    ],
)
def test_a_list_of_terms_is_read_however_it_is_saved(tmp_path, name, content):
    assert read_terms(write(tmp_path, {name: content}) / name) == ["Northwind", "Project Falcon"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("# None yet\n", "no terms"), (b"PK\3\4\0", "not a text"), (b"M\xfcller", "not UTF-8")],
)
def test_a_list_that_would_find_nothing_is_refused(tmp_path, content, message):
    terms = write(tmp_path, {"terms": content}) / "terms"
    done = cli("audit", skill_with(tmp_path, {}), "--terms", terms)
    assert done.exit_code == 2 and message in done.stderr


def test_sarif_gives_places_and_quotes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = "Our violet ferry leaves Tromsø harbour before sunrise every second Thursday"
    folder = skill_with(tmp_path, {"my notes.md": f"{said}.\n\n{KEY}", "a.bin": b"\0"})
    zipped(folder / "in.zip", {"a.md": f"\n{MAIL}"})
    done = cli("audit", "chef", *history(tmp_path, said), "--judge=none", "--sarif", "a.sarif")
    text = Path("a.sarif").read_text()
    assert done.exit_code == 1 and not any(each in text for each in ("ferry", KEY[4:9], MAIL))
    [run] = json.loads(text)["runs"]
    places = (each["locations"][0]["physicalLocation"] for each in run["results"])
    assert {(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places} == {
        ("chef/my%20notes.md", 1),
        ("chef/my%20notes.md", 3),
        ("chef/in.zip", 1),
    }
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == list(get_args(Kind))
    assert "a.bin" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_hook_audits_the_whole_skill_of_a_staged_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"a/SKILL.md": MAIL, "a/img/b.png": b"\0", "skills/c/d.md": "Go.", "src/e.py": MAIL}
    write(tmp_path, files)
    zipped(tmp_path / "f.zip", {"f/SKILL.md": HARMLESS})
    zipped(tmp_path / "g.zip", {"g.md": MAIL})
    staged = list(map(Path, [*files, "f.zip", "g.zip", "h.skill"]))
    assert list(map(str, skills_of(staged))) == ["a", "f.zip", "h.skill", "skills"]
    codes = [cli("audit", "--staged", each).exit_code for each in ("a/img/b.png", "src/e.py")]
    assert codes == [1, 0]


def test_the_surest_findings_come_first_everywhere(tmp_path, monkeypatch):
    def doubt(audit):
        audit.findings[:] = (
            replace(f, confidence=0.6) if f.line == 1 else f for f in audit.findings
        )

    monkeypatch.setattr("skill_runner.audit.run.leave_allowed", doubt)
    folder = skill_with(tmp_path, {"a.md": f"{MAIL}\n\n{KEY}"})
    assert list(audited(folder).to_pandas()["confidence"]) == [1, 0.6]
    printed = cli("audit", folder, "--judge=none", "--html", tmp_path / "a.html").stdout
    for text in (printed, (tmp_path / "a.html").read_text()):
        assert text.index("a.md:3") < text.index("a.md:1") < text.index("confidence 0.60")


def test_the_api_takes_plain_arguments_and_shows_no_secret(tmp_path):
    folder = skill_with(tmp_path, {"<i>.md": KEY})
    report = audit_skills([str(folder)], judge="none")
    assert report.to_pandas()[["skill", "kind"]].values.tolist() == [[str(folder), "secret"]]
    assert "&lt;i&gt;.md:1" in report._repr_html_() and "1 finding" in repr(report)
    assert KEY not in report._repr_html_()
    assert "kind" in audit_skills(folder / "SKILL.md", judge="none").to_pandas()
    for wrong in ({"history": str(tmp_path / KEY)}, {"terms": tmp_path / KEY}, {KEY: 1}):
        with pytest.raises(SkillLeakError, match=r"ghp_\*\*\*"):
            audit_skills(folder, judge="none", **wrong)


@seeded
@given(*[st.lists(st.sampled_from("abcd"), min_size=1)] * 2)
def test_a_difference_turns_the_original_into_the_copy(before, after):
    result, done = [], 0
    for line in hunks(before, after):
        if line[0] == "@":
            start = int(re.search(r"\d+", line)[0]) - 1
            result, done = result + before[done:start], start
            continue
        assert line[0] == "+" or before[done] == line[1:]
        result += [line[1:]] * (line[0] != "-")
        done += line[0] != "+"
    assert result + before[done:] == after
