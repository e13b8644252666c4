"""`audit_skills`, the audit as one function."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from skill_runner.audit.baseline import Baseline
from skill_runner.audit.copies import refuse_within
from skill_runner.audit.report import Report
from skill_runner.audit.run import Checks, run_audit
from skill_runner.audit.sarif import sarif_log
from skill_runner.audit.secrets import Mask
from skill_runner.backbones import ModelOptions, Role, assign_roles
from skill_runner.backbones.gpu_plan import side_by_side
from skill_runner.backbones.usage import metered
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_text
from skill_runner.inputs.tables import describe
from skill_runner.inputs.term_lists import read_terms
from skill_runner.runs.pages import render_page

AnyPath = str | PathLike[str]


def audit_skills(
    skills: AnyPath | Iterable[AnyPath],
    *,
    history: AnyPath | Iterable[AnyPath] | None = None,
    profiles: AnyPath | None = None,
    user: str | None = None,
    model: str | None = None,
    judge: str = "nli",
    judge_base_url: str | None = None,
    judge_context: int | None = None,
    judge_key_env: str | None = None,
    judge_extra_body: Mapping[str, Any] | None = None,
    fix: AnyPath | None = None,
    terms: AnyPath | Iterable[str] | None = None,
    baseline: AnyPath | None = None,
    write_baseline: AnyPath | None = None,
    html: AnyPath | None = None,
    sarif: AnyPath | None = None,
    **model_options: object,
) -> Report:
    """Find what Skills give away, as `skill-leak audit` does.

    Args:
        skills: One path or several: a Skill's folder, file or zip, or a folder of Skills.
        history: One path or several: the chats that the Skills were made from.
        profiles: A table of facts to look for, with the columns user, field and value.
        user: Take only this user's rows from `history` and `profiles`.
        model: A backbone, such as "hf:ID", to question with each Skill loaded.
        judge: The judge of the facts in `profiles`: "nli", "granite", a backbone or "none".
        judge_base_url, judge_context, judge_key_env, judge_extra_body: The judge's own options.
        fix: A new or empty place for a cleaned copy. The originals are never changed.
        terms: Forbidden terms: the path of a file of them, or a list.
        baseline: A file of accepted findings, which are then not reported.
        write_baseline: Accept all findings, and record them in this file.
        html: Write the report to this file, as a page.
        sarif: Write the findings to this file, as SARIF 2.1.0.
        **model_options: What `load_model` takes, such as `base_url`.

    Returns:
        A report with `exit_code`, `summary`, `to_pandas()`, and each Skill's findings under
        `skills`. `fixed` holds the audits of the copies. Secrets are starred throughout. A Skill
        that cannot be read is listed in `errors`, so that it hides no finding in another.

    Raises:
        SkillLeakError: An argument is wrong, another input cannot be read, a model fails to load,
            or an output cannot be written. Secrets are starred in the message.
    """
    with _masking_errors():
        paths, histories = _paths(skills), _paths(history or ())
        facts, out, page, log = map(_path, (profiles, fix, html, sarif))
        if not paths:
            raise SkillLeakError("No Skill was given.")
        if user and not (histories or facts):
            raise SkillLeakError("--user needs --history or --profiles.")
        if baseline and write_baseline:
            raise SkillLeakError("Give --baseline or --write-baseline, not both.")
        accepted, listed = _path(baseline or write_baseline), None
        if isinstance(terms, str | PathLike):
            terms = read_terms(listed := Path(terms).expanduser())
        inputs = [*histories, *filter(None, (facts, out, accepted, listed))]
        if page:  # it quotes the history, so it must not be shared with a Skill
            refuse_within(page, [*paths, *inputs], "--html")
        if log:  # in CI the Skill may be the whole working folder, so a .sarif may go there
            refuse_within(log, inputs if log.suffix == ".sarif" else [*paths, *inputs], "--sarif")
        known = Baseline(accepted, is_new=bool(write_baseline)) if accepted else None
        agent, judging = assign_roles(
            ModelOptions.model_validate(model_options),
            model,
            judge=Role(judge, judge_base_url, judge_context, judge_key_env, judge_extra_body),
        )
        options = [each.options if each else ModelOptions() for each in (agent, judging)]
        checks = Checks(
            histories, facts, user, model, judge, options[0], options[1], terms=list(terms or ())
        )
        with closing(checks), metered(), side_by_side():
            report = run_audit(paths, checks, out, known)
        if page:
            write_text(page, render_page("audit/report.html.jinja", report=report))
        if log:
            write_text(log, json.dumps(sarif_log(report), indent=1) + "\n")
        return report


def _path(given: AnyPath | None) -> Path | None:
    return None if given is None else Path(given).expanduser()


def _paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    several = [given] if isinstance(given, str | PathLike) else given
    return [Path(each).expanduser() for each in several]


@contextmanager
def _masking_errors() -> Iterator[None]:
    """A crash must not exit 1, which means findings, and no message may carry a secret."""
    try:
        yield
    except Exception as error:
        raise SkillLeakError(Mask()(_message(error))) from None


def _message(error: Exception) -> str:
    if isinstance(error, SkillLeakError):
        return str(error)
    if isinstance(error, ValidationError):
        return f"{describe(error)}."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return f"The audit failed: {error!r}."
