"""Zips are read in place, and refused before they are read where they are past a limit."""

import zipfile

import pytest

from skill_runner import SkillLeakError
from skill_runner.inputs.archives import Limits, open_zip
from tests.export_fakes import save, zipped

LIMITS = Limits(mebibytes=1, files=10, depth=2)


def contents(path, **more):
    with open_zip(path, LIMITS, **more) as members:
        return {str(member.name): member.read() for member in members}


def test_files_come_by_name_with_inner_zips_as_folders(tmp_path):
    files = {
        "z.md": b"z",
        "a\\b.md": b"b",
        "a/": b"",
        "__MACOSX/._z": b"",
        "m.zip": zipped({"c": b"c"}),
    }
    read = contents(save(tmp_path / "a.skill", zipped(files)))
    assert list(read.items()) == [("a/b.md", b"b"), ("m.zip/c", b"c"), ("z.md", b"z")]


def test_only_wanted_files_count_towards_the_size(tmp_path):
    path = save(tmp_path / "a.zip", zipped({"a.md": b"a", "b.mp4": bytes(2**21)}))
    assert contents(path, wanted=lambda name: name.suffix == ".md") == {"a.md": b"a"}


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


REFUSED = {
    "1 MiB unpacked": zipped({"a": bytes(2**19), "b.zip": zipped({"c": bytes(2**19)})}),
    "limit of 10 files": zipped({"a.zip": zipped({str(number): b"" for number in range(10)})}),
    "2 levels of zips": zipped({"a.zip": zipped({"b.zip": zipped({"c": b""})})}),
    "leads out of it: '../a'": zipped({"../a": b""}),
    "leads out of it: '/a'": zipped({"/a": b""}),
    "has a password": with_password(zipped({"a": b"a"})),
    "packed in a rare way": zipped({"a": b"a"}, zipfile.ZIP_BZIP2),
    "a is cut short or damaged": zipped({"a": b"bee"}, zipfile.ZIP_STORED).replace(b"bee", b"bed"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause(tmp_path, message):
    with pytest.raises(SkillLeakError, match=message):
        contents(save(tmp_path / "a.zip", REFUSED[message]))


def test_a_long_index_is_refused_unparsed(tmp_path):
    data = zipped({f"{number:0200}": b"" for number in range(1000)})
    unparsable = data.replace(b"PK\x01\x02", b"????")
    with pytest.raises(SkillLeakError, match="limit of 10 files"):
        contents(save(tmp_path / "a.zip", unparsable))
