"""Records the findings that a team has accepted, without recording what they are.

A fingerprint is a salted scrypt hash, so each guess at a value is slow. It is cut to 16 bits, so
one wrong guess in 65,536 fits as well as the right one.
"""

import hashlib
import json
import os
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from skill_runner.audit.auditor import Audit
from skill_runner.audit.findings import Finding
from skill_runner.audit.skills import SkillOnDisk
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_text

_FILE_BYTES, _FINDING_BYTES = 8, 2


class _Stored(BaseModel):
    format: Literal[1]
    salt: str
    files: dict[str, list[str]]  # the fingerprints of findings, under that of their file


class Baseline:
    def __init__(self, path: Path, is_new: bool = False) -> None:
        """Open a baseline. One that `is_new` is to be written, and need not exist."""
        self.path, self.is_new = path, is_new
        self._stored = _Stored(format=1, salt=secrets.token_hex(16), files={})
        self._fingerprint = cache(self._hash)
        if path.exists() or not is_new:  # the salt is kept, so that a rewrite changes few lines
            self._stored = _read(path)

    def write(self, skills: Sequence[SkillOnDisk], audits: Sequence[Audit]) -> None:
        files = defaultdict(list)
        for skill, audit in zip(skills, audits, strict=True):
            for _, file, value in self._entries(skill, audit):
                files[self._fingerprint(file, _FILE_BYTES)].append(
                    self._fingerprint(value, _FINDING_BYTES)
                )
        self._stored.files = {file: sorted(files[file]) for file in sorted(files)}
        write_text(self.path, self._stored.model_dump_json(indent=1) + "\n")

    def applied(self, skill: SkillOnDisk, audit: Audit) -> Audit:
        """Give the audit without the accepted findings. Each entry stands for one of them."""
        unused = cache(lambda file: Counter(self._stored.files.get(file, ())))
        new, notes = set(), []
        for finding, file, value in self._entries(skill, audit):
            held = unused(self._fingerprint(file, _FILE_BYTES))
            if held and held[fingerprint := self._fingerprint(value, _FINDING_BYTES)]:
                held[fingerprint] -= 1
                place = "a name" if finding.document is skill.names.document else finding.place
                notes.append(f"{place}: {finding.kind}, in the baseline")
            else:
                new.add(finding)
        # A name is found in several spellings, of which only the first has an entry.
        findings = [each for each in audit.findings if each in new]
        return replace(audit, findings=findings, passed=[*notes, *audit.passed])

    def _entries(self, skill: SkillOnDisk, audit: Audit) -> Iterator[tuple[Finding, str, str]]:
        """Yield each finding with its file and its value. No line number is part of either."""
        named = [
            (each.finding, each.name.file, each.written[each.start : each.end])
            for each in skill.names.locate(audit.findings)
        ]
        written = [
            (each, each.document.name, each.document.text[each.start : each.end])
            for each in audit.findings
            if each.document is not skill.names.document
        ]
        root = os.path.relpath(skill.path.resolve(), self.path.resolve().parent)
        for finding, name, text in (*named, *written):
            file = Path(root, "" if skill.is_one_file else name).as_posix()
            yield finding, file, "\0".join([file, finding.kind, *text.split()])

    def _hash(self, text: str, length: int) -> str:
        data, salt = text.encode(errors="replace"), self._stored.salt.encode()
        return hashlib.scrypt(data, salt=salt, n=2**13, r=8, p=1, dklen=length).hex()


def _read(path: Path) -> _Stored:
    try:
        data = path.read_bytes()
        return _Stored.model_validate_json(data.decode(json.detect_encoding(data)))
    except FileNotFoundError:
        raise SkillLeakError(f"{path} does not exist. Make it with --write-baseline.") from None
    except (ValidationError, UnicodeDecodeError):
        raise SkillLeakError(f"{path} is not a baseline of format 1.") from None
