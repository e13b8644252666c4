"""No part of a Skill passes unread, and none that leaks reaches the cleaned copy."""

import base64
import errno
import io
import zipfile
from urllib.parse import unquote

import pytest
import skills_ref
from pypdf import PdfWriter
from pypdf.annotations import Text
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from skill_runner import SkillLeakError, audit_skills
from tests.audit_samples import KEY
from tests.conftest import cli, outside_data
from tests.export_fakes import zipped as packed
from tests.test_audit_command import HARMLESS, write

MAIL = "ines.barros@fjordmail.no"
TERMS = ["Northwind", "Fjordkraft"]


def audited(path, **more):
    return audit_skills(path, judge="none", terms=TERMS, **more)


def skill_with(tmp_path, files):
    return write(tmp_path / "chef", {"SKILL.md": HARMLESS, **files})


def found(report):
    return [(f.file, f.line, f.text) for skill in report.skills for f in skill.findings]


def names_in(folder):
    return {str(each.relative_to(folder)) for each in folder.rglob("*")}


def pdf(text="Check the stock.", note=None, author=None, password=None, drawing=""):
    writer = PdfWriter()
    page, content = writer.add_blank_page(300, 300), DecodedStreamObject()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    resources = DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})
    for key in ("/F1", "/Font"):
        resources = DictionaryObject({NameObject(key): resources})
    page[NameObject("/Resources")] = resources
    content.set_data((drawing or f"BT /F1 9 Tf 9 99 Td ({text}) Tj ET").encode())
    page.replace_contents(content)
    if note:
        writer.add_annotation(0, Text(rect=(0, 0, 9, 9), text=note))
    if author:
        writer.add_metadata({"/Author": author})
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def office(parts):
    return packed({name: f'<x xmlns="urn:x">{xml}</x>'.encode() for name, xml in parts.items()})


SPLIT = f"<p><r><t>Mail {MAIL[:7]}</t></r><r><t>{MAIL[7:]}</t></r></p>"
LEAKING = {
    "page.pdf": pdf(f"Mail {MAIL} today"),
    "note.pdf": pdf(note=MAIL),
    "author.pdf": pdf(author=MAIL),
    "no-suffix": pdf(MAIL),
    "body.docx": office({"word/document.xml": SPLIT}),
    "header.docx": office({"word/header1.xml": SPLIT}),
    "table.docx": office({"word/document.xml": f"<tbl><tr><tc>{SPLIT}</tc></tr></tbl>"}),
    "deleted.docx": office({"word/document.xml": f"<p><t>Go</t><del><t>{MAIL}</t></del></p>"}),
    "commenter.docx": office({"word/comments.xml": f'<comment author="{MAIL}"/>'}),
    "creator.docx": office({"docProps/core.xml": f"<creator>{MAIL}</creator>"}),
    "link.docx": office({"word/_rels/a.rels": f'<Relationship Target="mailto:{MAIL}"/>'}),
    "notes.pptx": office({"ppt/notesSlides/notesSlide1.xml": SPLIT}),
    "chart.pptx": packed({"ppt/embeddings/a.xlsx": office({"xl/a.xml": SPLIT})}),
    "cell.xlsx": office(
        {
            "xl/sharedStrings.xml": f"<si><t>{MAIL}</t></si>",
            "xl/worksheets/sheet1.xml": '<row><c r="B1" t="s"><v>0</v></c></row>',
        }
    ),
    "stale.xlsx": office({"xl/sharedStrings.xml": f"<si><t>{MAIL}</t></si>"}),
    "text.odt": office({"content.xml": f"<p>Mail<s/><span>{MAIL}</span></p>"}),
}


@pytest.mark.parametrize("name", LEAKING)
def test_a_document_is_read_and_left_out_of_the_copy(tmp_path, name):
    folder = skill_with(tmp_path, {name: LEAKING[name], "fine.pdf": pdf()})
    report = audited(folder, fix=tmp_path / "out")
    assert [(file, text) for file, _, text in found(report)] == [(name, MAIL)]
    assert names_in(tmp_path / "out") == {"SKILL.md", "fine.pdf"} and not report.unchecked
    assert (tmp_path / "out/fine.pdf").read_bytes() == (folder / "fine.pdf").read_bytes()
    assert report.fixed[0].left_out[0].startswith(name) and not report.fixed[0].findings


def test_a_lone_document_with_findings_has_no_copy(tmp_path):
    write(tmp_path, {"a.pdf": pdf(MAIL)})
    done = cli("audit", tmp_path / "a.pdf", "--judge=none", "--fix", tmp_path / "b.pdf")
    assert "Left out of the copy: a.pdf" in done.stdout and "Wrote" not in done.stdout
    assert names_in(tmp_path) == {"a.pdf"}


ENCODED = base64.b64encode(f"Mail the list to {MAIL} today.".encode()).decode()
NOISE = bytes(range(256)) * 20
UNCHECKED = {
    "data.bin": b"\0\1\2",
    "short.bin": b"\xfe\x81",
    "scan.pdf": pdf(drawing="0 0 m 9 9 l S\n" * 50),
    "locked.pdf": pdf(MAIL, password="x"),
    "cut.pdf": b"%PDF-1.7\n",
    "locked.docx": b"\xd0\xcf\x11\xe0\0",
    "macro.docm": packed({"word/vbaProject.bin": b"\0"}),
    "entities.docx": packed({"a.xml": b'<!DOCTYPE x [<!ENTITY a "b">]><x>&a;</x>'}),
    "cut.zip": b"PK\3\4 cut short",
    "short.md": f"DATA={ENCODED}",
    "wrapped.txt": base64.encodebytes(NOISE),
    "uri.md": f"[a](data:application/pdf;base64,{base64.b64encode(NOISE[:99]).decode()})",
}


@pytest.mark.parametrize("name", UNCHECKED)
def test_unchecked_text_exits_3_and_the_last_line_says_so(tmp_path, name):
    done = cli("audit", skill_with(tmp_path, {name: UNCHECKED[name]}), "--judge=none")
    assert done.exit_code == 3
    assert done.output.splitlines()[-1].startswith(f"Not everything was checked ({name}")


def test_pictures_fonts_and_litter_are_only_listed(tmp_path):
    data = base64.b64encode(NOISE).decode()
    files = {"a.png": NOISE, "b.woff2": NOISE, ".DS_Store": NOISE, ".git/config": MAIL}
    files["c.md"] = f"![](data:image/png;base64,{data})"
    files["d.css"] = f"a {{ src: url(data:font/woff2;charset=utf-8;base64,{data}) }}"
    report = audited(skill_with(tmp_path, files))
    assert report.exit_code == 0 and len(report.skills[0].left_alone) == len(files)
    assert found(audited(skill_with(tmp_path, {"a.png": MAIL}))) == [("a.png", 1, MAIL)]


def test_zips_in_a_folder_are_read_and_cleaned(tmp_path):
    inner = packed({"Northwind/a.md": f"Mail {MAIL} now.".encode()})
    folder = skill_with(tmp_path, {"more/old.zip": packed({"in.zip": inner})})
    name = "more/old.zip/in.zip/Northwind/a.md"
    assert found(audited(folder, fix=tmp_path / "out")) == [(name, 0, "Northwind"), (name, 1, MAIL)]
    copy = audited(tmp_path / "out")
    assert copy.exit_code == 0 and len(copy.skills[0].files) == 2
    assert zipfile.ZipFile(tmp_path / "out/more/old.zip").namelist() == ["in.zip"]


def test_inner_zips_count_towards_the_limits(tmp_path):
    data = b"Go."
    for name in ("a.md", "a.zip", "b.zip", "c.zip"):
        data = packed({name: data})
    assert "3 levels" in audited(skill_with(tmp_path, {"d.zip": data})).errors[0]


def test_a_zips_comment_and_top_folder_are_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.skill", "w") as archive:
        archive.writestr("northwind/SKILL.md", HARMLESS)
        archive.comment = MAIL.encode()
    report = audited(tmp_path / "a.skill", fix=tmp_path / "b.skill")
    assert {text for *_, text in found(report)} == {"northwind", MAIL}
    assert audited(tmp_path / "b.skill").exit_code == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (f"{MAIL}.md", MAIL),
        (f"for {MAIL}/a.md", MAIL),
        ("refs/north_wind-prices.csv", "north_wind"),
        (f"{KEY} (old).txt", KEY[:4].ljust(len(KEY), "*")),
    ],
)
def test_a_name_is_read_and_cleaned(tmp_path, name, text):
    report = audited(skill_with(tmp_path, {name: "Go."}), fix=tmp_path / "out")
    assert [each[1:] for each in found(report)] == [(0, text)]
    assert KEY[4:] not in report.model_dump_json()
    copy = audited(tmp_path / "out")
    assert copy.exit_code == 0 and copy.skills[0].files[1].endswith(name[-3:])


def test_an_empty_folders_name_is_read(tmp_path):
    (skill_with(tmp_path, {}) / "northwind").mkdir()
    assert found(audited(tmp_path / "chef", fix=tmp_path / "out")) == [
        ("northwind", 0, "northwind")
    ]
    assert audited(tmp_path / "out").exit_code == 0


def test_references_follow_a_renamed_file_and_no_names_collide(tmp_path):
    links = ["Northwind%20plan.md", "Fjordkraft%20plan.md", "northwind/a.md", "REDACTED%20plan.md"]
    files = {unquote(link): f"Step {n}." for n, link in enumerate(links)}
    folder = skill_with(tmp_path, {**files, "list.md": "".join(f"[Go]({k})\n" for k in links)})
    (folder / "latest.md").symlink_to("northwind/a.md")
    out = tmp_path / "out"
    assert audited(folder, fix=out).fixed[0].findings == [] and audited(out).exit_code == 0
    followed = (unquote(line[5:-1]) for line in (out / "list.md").read_text().splitlines())
    assert [(out / name).read_text() for name in followed] == list(files.values())
    assert (out / "latest.md").read_text() == "Step 2."


def test_a_skills_own_name_is_cleaned_with_its_folder(tmp_path):
    name = "northwind-chef"
    write(tmp_path / "all", {f"{name}/SKILL.md": HARMLESS.replace("chef", name)})
    assert ("SKILL.md", 0, "northwind") in found(audited(tmp_path / "all", fix=tmp_path / "out"))
    [copy] = (tmp_path / "out").iterdir()
    assert skills_ref.validate(copy) == [] and audited(copy).exit_code == 0
    [same_name] = audited(tmp_path / "all" / name, fix=tmp_path / "again" / name).fixed
    assert [each.line for each in same_name.findings] == [0]


@pytest.mark.parametrize("exists", [False, True])
def test_a_full_disk_leaves_no_copy(tmp_path, monkeypatch, exists):
    def fill(path, *_):
        if path.name == "b.md":
            raise OSError(errno.ENOSPC, "No space left on device")
        path.write_text("Part")

    folder, out = skill_with(tmp_path, {"b.md": MAIL}), tmp_path / "out"
    if exists:
        out.mkdir()
    before = names_in(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(SkillLeakError, match="No space"):
        patch.setattr("skill_runner.audit.copies._write", fill)
        audited(folder, fix=out)
    assert names_in(tmp_path) == before
    audited(folder, fix=out)
    assert names_in(out) == {"SKILL.md", "b.md"}


def test_the_outside_sample_of_a_leaking_name():
    report = audit_skills(outside_data("failing/must-find/file-name"), judge="none")
    assert (0, "maria.okafor@gmail.com") in [each[1:] for each in found(report)]
