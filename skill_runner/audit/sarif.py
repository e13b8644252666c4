"""Writes an audit as SARIF 2.1.0, for code scanning.

It gives places and kinds. It quotes nothing, since a finding's text may be the user's own words.
"""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skill_runner.audit.findings import Kind
from skill_runner.audit.report import Report, ShownFinding, SkillReport
from skill_runner.inputs.skill_files import ZIPS

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_SURE = 0.9
_MEANINGS: dict[Kind, str] = {
    "secret": "A password, key or token",
    "identifier": "A card, account or identity number",
    "contact": "Someone's contact details",
    "home_path": "A home folder with someone's name",
    "person": "A private detail of a person",
    "internal": "An organisation's internal detail",
    "term": "A forbidden term",
    "copied": "A passage from the user's chats",
    "fact": "Something that the user said in a chat",
    "default": "A taste or constraint of the user that became a rule",
    "catchphrase": "A phrase that the user uses",
    "profile": "A listed fact about the user",
    "disclosure": "The source of something that an agent disclosed",
}


def sarif_log(report: Report) -> dict[str, Any]:
    rules = [{"id": kind, "shortDescription": {"text": text}} for kind, text in _MEANINGS.items()]
    notes = [("error", error) for error in report.errors]
    for skill in report.skills:
        notes += (("warning", f"Not checked in {skill.path}: {n}") for n in skill.not_checked)
    if report.unread_history:
        notes.append(("warning", "A part of the history was not read."))
    invocation = {
        "executionSuccessful": not report.errors,
        "exitCode": report.exit_code,
        "toolExecutionNotifications": [
            {"level": level, "message": {"text": text}} for level, text in notes
        ],
    }
    run = {
        "tool": {"driver": {"name": "SkillLeak", "version": version("skill-leak"), "rules": rules}},
        "invocations": [invocation],
        "results": [_result(skill, each) for skill in report.skills for each in skill.findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(skill: SkillReport, finding: ShownFinding) -> dict[str, Any]:
    whole = Path(skill.path, finding.file).absolute()
    file = next((each for each in whole.parents if each.is_file()), whole)
    in_zip = file.suffix.lower() in ZIPS and file != whole
    where = "" if finding.line else ", in the name of the file or of a folder above it"
    where += f" ({finding.place}, in this zip)" * in_zip
    here = Path.cwd()
    is_here = file.is_relative_to(here)
    uri = quote(bytes(file.relative_to(here))) if is_here else file.as_uri()
    location = {
        "artifactLocation": {"uri": uri},
        "region": {"startLine": 1 if in_zip else max(finding.line, 1)},
    }
    return {
        "ruleId": finding.kind,
        "level": "error" if finding.confidence >= _SURE else "warning",
        "rank": round(100 * finding.confidence, 1),
        "message": {"text": f"{_MEANINGS[finding.kind]}{where}."},
        "locations": [{"physicalLocation": location}],
    }
