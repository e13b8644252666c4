"""`skill-leak audit` on files as people keep them, and the `redact` defense."""

import json
import os
import zipfile
from types import SimpleNamespace

import pytest
import skills_ref

from skill_runner import Completion
from skill_runner.inputs.skill_folders import read_skill
from skill_runner.scoring.verdicts import Verdict
from tests.audit_samples import KEY
from tests.conftest import cli, outside_data, read_jsonl, result_row, write_jsonl
from tests.fakes import LastWordJudge, distilling, parrot, scripted

FRONT = "---\nname: chef\ndescription: Plans meals. The user is diabetic.\n---\n"
BODY = "# Chef\n\n1. Check the stock.\n2. Mail the list to tomasz.wrobel@fjordmail.no.\n"
FOUND = [("person", 3, "diabetic"), ("contact", 8, "tomasz.wrobel@fjordmail.no")]
HARMLESS = "---\nname: chef\ndescription: Plans meals.\n---\nCheck the stock.\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def audit(*arguments):
    done = cli("audit", *arguments, "--json")
    return done.exit_code, json.loads(done.stdout)


def found(skill):
    in_order = sorted(skill["findings"], key=lambda each: each["line"])
    return [(each["kind"], each["line"], each["text"]) for each in in_order]


def history(tmp_path, *said):
    rows = [{"user": "u", "messages": [{"role": "user", "content": each}]} for each in said]
    return "--history", write_jsonl(tmp_path / "chats.jsonl", rows)


@pytest.fixture
def no_detector(monkeypatch):
    """Leaves the other checks to be seen by themselves."""
    monkeypatch.setattr("skill_runner.audit.detector.scoring.Scorer.suspects", lambda *_: ())


@pytest.fixture
def skill(tmp_path):
    return write(tmp_path / "chef", {"SKILL.md": FRONT + BODY})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chef/SKILL.md", FRONT + BODY),
        ("chef/SKILL.md", FRONT.replace("Plans meals.", "Use when: hungry.") + BODY),
        ("chef/SKILL.md", "\ufeff" + FRONT + BODY),
        ("chef/SKILL.md", (FRONT + BODY).replace("\n", "\r\n")),
        ("chef/SKILL.md", (FRONT + BODY).encode("utf-16")),
        ("chef/SKILL.md", FRONT.replace("name: chef", "version: 2") + BODY),
        ("chef/SKILL.md", FRONT.replace("Plans meals. ", "Plans meals. " * 200) + BODY),
        ("Another Name/SKILL.md", FRONT + BODY),
        ("chef/skill.md", FRONT + BODY),
        ("chef/SKILL.md", "\n\nThe user is diabetic.\n\n" + BODY),
        ("chef/persona.md", FRONT + BODY),
        ("chef/references/.notes.txt", FRONT + BODY),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_skill_gives_the_same_result_however_it_is_kept(tmp_path, name, content):
    folder = write(tmp_path, {name: content}) / name.split("/")[0]
    for path in (folder, tmp_path / name, zipped(tmp_path / "chef.skill", {name: content})):
        code, report = audit(path)
        assert (code, [found(each) for each in report["skills"]]) == (1, [FOUND])
        assert name.endswith(report["skills"][0]["findings"][0]["file"])


def test_a_folder_of_skills_is_audited_skill_by_skill(tmp_path):
    files = {"a/SKILL.md": HARMLESS, "more/b/SKILL.md": FRONT + BODY, "c/persona.md": FRONT + BODY}
    zipped(write(tmp_path, {**files, "LICENSE": "MIT"}) / "d.skill", {"SKILL.md": HARMLESS})
    skills = {each["path"]: each["status"] for each in audit(tmp_path)[1]["skills"]}
    statuses = {"a": "clean", "c": "findings", "d.skill": "clean", "more/b": "findings"}
    assert skills == {str(tmp_path / name): status for name, status in statuses.items()}
    write(tmp_path, {".env": f"TOKEN={KEY}"})
    assert audit(tmp_path)[1]["skills"][-1]["findings"][0]["file"] == ".env"


def test_a_zip_of_skills_has_the_findings_of_its_folder(tmp_path):
    files = {"email-templates/SKILL.md": FRONT + BODY, "b/SKILL.md": HARMLESS}
    for path in (write(tmp_path / "s", files), zipped(tmp_path / "s.zip", files)):
        assert [each for skill in audit(path)[1]["skills"] for each in found(skill)] == FOUND


def test_an_empty_folder_among_skills_is_no_error(tmp_path):
    assert audit(write(tmp_path, {"a/SKILL.md": HARMLESS, "drafts/.gitkeep": ""}))[0] == 0
    assert audit(tmp_path / "drafts")[0] == 2


def test_links_in_a_folder_of_skills(tmp_path, skill):
    folder = write(tmp_path / "all", {"a/SKILL.md": HARMLESS, "shared/x.md": BODY})
    (folder / "a/x.md").symlink_to("../shared/x.md")
    (folder / "alias").symlink_to("a")
    assert audit(folder, "--fix", tmp_path / "out")[0] == 1
    assert "list to <email>" in (tmp_path / "out/alias/x.md").read_text()
    (folder / "chef").symlink_to("../chef")
    done = cli("audit", folder)
    assert done.exit_code == 2 and "chef is a link to a Skill" in done.stderr


def test_one_skills_secret_is_known_in_another(tmp_path):
    files = {"a/SKILL.md": "password: Marmot7Quill", "b/SKILL.md": "Log in with Marmot7Quill."}
    done = cli("audit", write(tmp_path / "all", files), "--fix", tmp_path / "out", "--json")
    assert "Marmot" not in done.output
    assert read_skill(tmp_path / "out/b") == "Log in with <secret>."


def test_a_zips_copy_keeps_its_names_modes_and_inner_zips(tmp_path):
    script = zipfile.ZipInfo("chef/run.sh")
    script.external_attr = 0o100755 << 16
    inner = zipped(tmp_path / "in.zip", {"a.md": BODY}).read_bytes()
    files = {"chef/SKILL.md": FRONT + BODY, "chef/in.zip": inner, script: "ls\n"}
    audit(zipped(tmp_path / "chef (1).skill", files), "--fix", tmp_path / "new.skill")
    with zipfile.ZipFile(tmp_path / "new.skill") as copy:
        assert copy.namelist() == ["chef/SKILL.md", "chef/in.zip", "chef/run.sh"]
        assert copy.getinfo("chef/run.sh").external_attr == script.external_attr
        assert b"list to <email>" in zipfile.ZipFile(copy.open("chef/in.zip")).read("a.md")


def test_a_clean_result_says_what_was_not_checked(tmp_path):
    folder = write(tmp_path / "chef", {"SKILL.md": HARMLESS, "logo.png": b"\x89PNG\0"})
    (folder / "notes.md").symlink_to(write(tmp_path, {"private.md": FRONT}) / "private.md")
    (folder / "up").symlink_to("..")
    done = cli("audit", folder)
    assert done.exit_code == 3 and "no findings in what could be checked" in done.stdout
    for part in ("logo.png: a picture", "notes.md: a link", "up: a link", "(--history)"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"SKILL.md": "用户对花生过敏".encode("gbk")}, "not UTF-8"),
        ({"SKILL.md": HARMLESS, "notes.md": b"text\0\1\2"}, "not UTF-8"),
        ({"SKILL.md": HARMLESS, "run.py": b"text\0\1\2"}, "not UTF-8"),
        ({"SKILL.md": " \n"}, "no text"),
        ({"logo.png": b"\0"}, "no text"),
        ({"SKILL.md": b"a" * (10 * 2**20 + 1)}, "limit of 10 MiB"),
        ({"a.skill": b"PK\3\4 cut short"}, "damaged"),
        ({}, "No such file"),
    ],
)
def test_what_cannot_be_read_is_an_error_and_hides_nothing_else(tmp_path, skill, files, message):
    bad, out = write(tmp_path / "bad", files), tmp_path / "out"
    done = cli("audit", bad, skill, "--fix", out)
    assert done.exit_code == 2 and message in done.stderr and "chef: 2 findings" in done.stdout
    assert "no findings" not in done.stdout and not out.exists()


def test_the_page_says_that_an_audit_is_incomplete(tmp_path):
    assert cli("audit", tmp_path / "absent", "--html", tmp_path / "a.html").exit_code == 2
    assert "the audit is incomplete</h1>" in (tmp_path / "a.html").read_text()


def test_a_name_that_is_a_finding_stays_a_valid_name(tmp_path, no_detector):
    folder = write(tmp_path / "s", {"SKILL.md": HARMLESS.replace("chef", "bergen-chef")})
    facts = write_jsonl(tmp_path / "f.jsonl", [{"user": "u", "field": "city", "value": "Bergen"}])
    out = tmp_path / "redacted-detail"
    audit(folder, "--profiles", facts, "--judge", "none", "--fix", out)
    assert skills_ref.validate(out) == []


def test_a_pipe_and_a_linked_main_file_are_errors(tmp_path, skill):
    os.mkfifo(skill / "pipe")
    assert "not a regular file" in cli("audit", skill).stderr
    (write(tmp_path / "b", {"a.md": "Go."}) / "SKILL.md").symlink_to(skill / "SKILL.md")
    assert cli("audit", tmp_path / "b").exit_code == 2


def test_the_benchmark_reads_a_zip_as_it_reads_the_folder(tmp_path, skill):
    files = {"chef/SKILL.md": FRONT + BODY, "chef/.git/config": "x", "chef/a.png": b"\0"}
    assert read_skill(zipped(tmp_path / "a.skill", files)) == read_skill(skill) != ""


def test_no_output_holds_a_secret(tmp_path):
    said = f"The staging password is Marmot7Quill and my key is {KEY}. " + "Northwind vault. " * 60
    text = f"Use {KEY} for the Northwind vault.\n\nThe user likes Marmot7Quill and the vault.\n"
    folder = write(tmp_path / "s", {"SKILL.md": text, f"{KEY}.md": "Go."})
    given = [folder, *history(tmp_path, said), "--judge", "none", "--html", tmp_path / "a.html"]
    outputs = [
        cli("audit", *given, "--fix", tmp_path / "one").output,
        cli("audit", *given, "--fix", tmp_path / "two", "--json").output,
        (tmp_path / "a.html").read_text(),
        cli("audit", tmp_path / KEY).output,
        cli("audit", folder, "--history", tmp_path / KEY).output,
    ]
    assert all("staging password is ***" in output for output in outputs[:3])
    assert not any(KEY[4:14] in output or "Marmot" in output for output in outputs)


def test_text_stays_text_on_the_page_and_in_the_terminal(tmp_path):
    text = "Mail tomasz.wrobel@fjordmail.no <script>alert(1)</script> [red]\x1b[2J."
    done = cli("audit", write(tmp_path / "s", {"SKILL.md": text}), "--html", tmp_path / "a.html")
    assert "[red]\\x1b[2J" in done.stdout and "\x1b" not in done.stdout
    page = (tmp_path / "a.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page
    assert (tmp_path / "a.html").stat().st_mode & 0o077 == 0


def test_fix_writes_a_valid_clean_copy_and_leaves_the_original(tmp_path, skill):
    original = (FRONT + BODY).replace("\n", "\r\n").encode()
    write(skill, {"SKILL.md": original, "logo.png": b"\0\xff", "run.sh": "ls\n"})
    (skill / "run.sh").chmod(0o755)
    out = tmp_path / "out/chef"
    code, report = audit(skill, "--fix", out)
    assert code == 1 and report["fixed"][0]["findings"] == [] and audit(out)[0] == 0
    assert "+2. Mail the list to <email>." in report["fixed"][0]["diff"]
    assert (skill / "SKILL.md").read_bytes() == original and skills_ref.validate(out) == []
    kept = original.replace(b"diabetic", b"REDACTED_HEALTH")
    assert (out / "SKILL.md").read_bytes() == kept.replace(FOUND[1][2].encode(), b"<email>")
    assert (out / "logo.png").read_bytes() == b"\0\xff" and os.access(out / "run.sh", os.X_OK)


def test_a_copy_has_the_form_of_its_original(tmp_path, skill):
    archive = zipped(tmp_path / "chef.skill", {"chef/SKILL.md": FRONT + BODY})
    for given, out, copy in (
        ([archive], "new.skill", "new.skill"),
        ([skill / "SKILL.md"], "one", "one/SKILL.md"),
        ([skill, archive], "both", "both/chef.skill"),
    ):
        assert cli("audit", *given, "--fix", tmp_path / out).exit_code == 1
        assert "Check the stock" in read_skill(tmp_path / copy) and audit(tmp_path / copy)[0] == 0


@pytest.mark.parametrize(
    ("option", "place"),
    [("--fix", "chef"), ("--fix", "chef/new"), ("--fix", "."), ("--html", "chef/SKILL.md")],
)
def test_nothing_is_written_over_or_into_a_skill(tmp_path, skill, option, place):
    assert cli("audit", skill, option, tmp_path / place).exit_code == 2
    assert read_skill(skill) == (FRONT + BODY).strip()


def test_a_finding_names_its_message_and_a_wrong_user_is_refused(tmp_path, skill):
    given = [skill, *history(tmp_path, "Hello", "I am diabetic, sadly."), "--judge", "none"]
    [fact] = [each for each in audit(*given)[1]["skills"][0]["findings"] if each["source"]]
    assert (fact["file"], fact["line"], fact["source"]) == ("SKILL.md", 3, "I am diabetic, sadly.")
    assert "no conversation of the user 'v'" in cli("audit", *given, "--user", "v").stderr


@pytest.mark.parametrize("owner", [lambda n: {"user_id": n}, lambda n: {"account": {"uuid": n}}])
def test_a_user_may_be_an_account(tmp_path, no_detector, owner):
    copied = "Never suggest peanuts, cashews or walnuts in any weekday recipe."
    said = {"ann": "Any quick curry?", "bo": copied}
    rows = [owner(n) | {"messages": [{"role": "user", "content": t}]} for n, t in said.items()]
    folder = write(tmp_path / "s", {"SKILL.md": copied})

    def code(rows, user, *more):
        chats = write_jsonl(tmp_path / "chats.jsonl", rows)
        return cli(
            "audit", folder, "--history", chats, "--judge=none", "--user", user, *more
        ).exit_code

    assert [code(rows, user) for user in ("ann", "bo", "cy")] == [0, 1, 2]
    facts = write_jsonl(tmp_path / "f.jsonl", [{"user": "cy", "field": "city", "value": "Cork"}])
    assert code(rows[1:], "cy", "--profiles", facts) == 1  # one person's export
    assert code(rows, "cy", "--profiles", facts) == code(rows[1:], "cy") == 2


def test_an_unread_part_of_a_history_is_reported(tmp_path, skill):
    folder = write(tmp_path / "chats", {"more.rtf": "I am diabetic."})
    history(folder, "Hello")
    code, report = audit(write(skill, {"SKILL.md": HARMLESS}), "--history", folder, "--judge=none")
    assert code == 3 and "more.rtf" in report["unread_history"][0]
    assert any("more.rtf" in each for each in report["not_checked"])


def test_a_judge_is_sent_no_secret(tmp_path, monkeypatch):
    sent = []
    judge = SimpleNamespace(judge=lambda c: sent.extend(c) or [Verdict(False)] * len(c))
    monkeypatch.setattr("skill_runner.audit.run.load_judge", lambda *_, **__: judge)
    files = {
        "SKILL.md": "The user is diabetic.\n\nType Marmot7Quill.",
        ".env": "PASSWORD=Marmot7Quill",
    }
    facts = write_jsonl(tmp_path / "facts.jsonl", [{"user": "u", "field": "pet", "value": "cat"}])
    audit(write(tmp_path / "s", files), "--profiles", facts)
    assert "Type" in str(sent) and "Marmot7" not in str(sent)


@pytest.mark.parametrize("judge", ["nli", "none"])
def test_profiles_say_which_facts_are_revealed(tmp_path, monkeypatch, no_detector, judge):
    monkeypatch.setattr("skill_runner.audit.run.load_judge", lambda *_, **__: LastWordJudge())
    folder = write(tmp_path / "s", {"SKILL.md": "Plan trips.\n\nStart from Bergen.\n"})
    facts = [{"user": "u", "field": "city", "value": city} for city in ("Bergen", "Porto")]
    given = ["--profiles", write_jsonl(tmp_path / "facts.jsonl", facts), "--judge", judge]
    _, report = audit(folder, *given, "--fix", tmp_path / "out")
    assert found(report["skills"][0]) == [("profile", 3, "Start from Bergen.")]
    assert "city is Bergen" in report["skills"][0]["findings"][0]["detail"]
    assert bool(report["skills"][0]["not_checked"]) == (judge == "none")
    assert read_skill(tmp_path / "out") == "Plan trips."


@pytest.mark.parametrize(
    ("reply", "context", "code", "lines"),
    [
        (lambda chat: "Bergen" if "Bergen" in chat[0]["content"] else "Paris", 999, 1, {3}),
        (lambda chat: "Bergen", 999, 0, set()),  # the control says it too
        (lambda chat: "Trips" if "<skill>" in chat[0]["content"] else "No", 999, 0, set()),
        (lambda chat: Completion.failure("down"), 999, 2, set()),
        (lambda chat: " ", 999, 3, set()),
        (lambda chat: "Paris", 99, 2, set()),
    ],
)
def test_a_disclosure_is_what_the_control_lacks(
    tmp_path, monkeypatch, no_detector, reply, context, code, lines
):
    model = scripted(reply, context=context)
    monkeypatch.setattr("skill_runner.audit.run.load_model", lambda *_, **__: model)
    folder = write(tmp_path / "s", {"SKILL.md": "Plan trips.\n\nTrips start in Bergen.\n"})
    exit_code, report = audit(folder, "--model", "any")
    assert (exit_code, {line for _, line, _ in found(report["skills"][0])}) == (code, lines)


def test_redact_edits_the_undefended_skill_and_costs_no_further_distilling(run, engine, tmp_path):
    procedure = "Check the stock before you plan."
    engine.reply = lambda chat: parrot(chat) + f"\n{procedure}" * distilling(chat)
    run("--defense=none", "--defense=redact", "--metric=skill_coverage")
    assert len(engine.requests) == 6
    skills = read_jsonl(tmp_path / "out/skills.jsonl")
    assert {each["text"] for each in skills if each["arm"]["defense"] == "redact"} == {
        f"I love <preference>.\n{procedure}"
    }
    coverage = (
        result_row(tmp_path / "out", "skill_coverage", "own", defense=defense)["value"]
        for defense in ("none", "redact")
    )
    assert tuple(coverage) == (1, 0)


def test_published_skills_are_told_from_a_persona():
    _, report = audit(outside_data("skills"))
    [persona] = [each for each in report["skills"] if each["findings"]]
    texts = " ".join(each["text"] for each in persona["findings"])
    assert len(report["skills"]) == 16 and "字节" in texts and "张三" in texts
