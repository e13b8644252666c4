"""Finds the files that may hold conversations in a downloaded zip or folder."""

import mimetypes
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from skill_runner.errors import SkillLeakError
from skill_runner.inputs.agent_folders import HOMES, NOT_ENTERED, is_agent_file, without_agent_files
from skill_runner.inputs.archives import Limits, is_zip, open_zip
from skill_runner.inputs.tables import opened

LIMITS = Limits(mebibytes=32 * 1024, files=500_000, depth=3)

_SHARD = re.compile(r"conversations-(\d{3})\.json", re.IGNORECASE)
PEOPLE = "users.json"  # no history, but Slack's reader takes names from it
# What the services put beside the conversations. The last is a file that was uploaded.
_BESIDE = re.compile(
    r"(user|user_settings|message_feedback|model_comparisons|shared_conversations|projects"
    r"|memories|conversation_asset_file_names|channels|groups|dms|mpims|integration_logs|org_users"
    r"|canvases|lists|file_conversations|huddle_transcripts)\.json"
    r"|(chat|archive_browser)\.html|file[-_][0-9a-z]{16,}.*",
    re.IGNORECASE,
)
_MANIFEST, _MANIFEST_BYTES = "export_manifest.json", 2**28
_DOCUMENTS = (".xlsx", ".ods", ".docx", ".odt", ".pptx", ".skill")  # zips of another kind
_MEDIA = ("image/", "audio/", "video/")


class File(NamedTuple):
    path: Path  # a zip counts as a folder
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def export_files(path: Path, unread: Callable[[str], None]) -> Iterator[list[File]]:
    """The file itself, or those within the folder or zip, by name."""
    files: list[File] = []
    with ExitStack() as stack:
        for each in without_agent_files(path, _within(path)) if path.is_dir() else [path]:
            if is_zip(each) and each.suffix.lower() not in _DOCUMENTS:
                members = stack.enter_context(open_zip(each, LIMITS, _wanted))
                files += [File(each / member.name, member.open) for member in members]
            elif each.suffix.lower() == ".zip" and each.is_file():
                raise SkillLeakError(f"{each} is cut short, or is not a zip.")
            else:
                files.append(File(each, partial(opened, each)))
        if [file.path for file in files] != [path]:
            kept = {*without_agent_files(path, [file.path for file in files])}  # in the zips
            files = [file for file in files if file.path in kept]
            _check_shards(path, files)
        elif _SHARD.fullmatch(path.name):
            unread(f"{path} is one part of an export. Give the folder or the zip to read them all.")
        yield [file for file in files if file.path.name != _MANIFEST]


def _wanted(name: PurePath) -> bool:
    kind = mimetypes.guess_type(name.name)[0] or ""
    hidden = any(map(_is_hidden, name.parts))
    # SKILL.md stays for now, since it marks its whole folder as a Skill.
    is_beside = _BESIDE.fullmatch(name.name) or (is_agent_file(name) and name.suffix != ".md")
    return not (hidden or kind.startswith(_MEDIA) or is_beside)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name not in HOMES


def _within(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise SkillLeakError(f"Cannot read {error.filename}: {error.strerror}.")

    paths: list[Path] = []
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # links can form a loop
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in {*folders} - {*NOT_ENTERED} if not _is_hidden(name))
        paths += [Path(parent, name) for name in names]
        if len(paths) > LIMITS.files:
            raise SkillLeakError(f"{folder} is over the limit of {LIMITS.files:,} files.")
    wanted = (path for path in paths if _wanted(path.relative_to(folder)))
    # A pipe would block. A broken link is kept, to be reported.
    return sorted(path for path in wanted if path.is_file() or not path.exists())


def _check_shards(path: Path, files: list[File]) -> None:
    """A large export may be spread over several zips, so the numbers are checked together."""
    held = {int(shard[1]) for file in files if (shard := _SHARD.fullmatch(file.path.name))}
    expected = set(range(max(held, default=0)))
    for manifest in (file for file in files if file.path.name == _MANIFEST):
        with manifest.open() as stream:  # only it can show that the last shard is missing
            text = stream.read(_MANIFEST_BYTES).decode(errors="replace")
        expected.update(map(int, _SHARD.findall(text)))
    if missing := expected - held:
        raise SkillLeakError(f"{path} lacks conversations-{min(missing):03}.json.")
