"""`skill-leak audit`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import RoleBody, RoleKey, parse_assignments, with_model_options
from skill_runner.progress import say


@with_model_options
def audit(
    options: ModelOptions,
    skills: Annotated[
        list[Path],
        Argument(metavar="SKILL...", help="A Skill's folder, file or zip, or a folder of Skills."),
    ],
    history: Annotated[
        list[Path] | None, Option(help="The chats that it was made from, as downloaded.")
    ] = None,
    profiles: Annotated[Path | None, Option(help="Facts to look for: user, field, value.")] = None,
    user: Annotated[
        str | None, Option(help="Take this user's chats and facts alone from those files.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="SPEC", help="Question this model with the Skill loaded.")
    ] = None,
    judge: Annotated[
        str,
        Option(metavar="SPEC", help="For --profiles: nli, granite, a backbone, or none."),
    ] = "nli",
    judge_base_url: Annotated[
        str | None, Option(help="The judge's server, if not --base-url.")
    ] = None,
    judge_context: Annotated[int | None, Option(min=1, help="The judge's context.")] = None,
    judge_key_env: RoleKey = None,
    judge_extra_body: RoleBody = None,
    fix: Annotated[Path | None, Option(metavar="OUT", help="Write a cleaned copy here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write a report here.")] = None,
    sarif: Annotated[Path | None, Option(metavar="FILE", help="Also write SARIF here.")] = None,
    terms: Annotated[
        Path | None, Option(metavar="FILE", help="Your own forbidden terms, one a line.")
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Report only the findings that are not in it.")
    ] = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Accept today's findings, and record them here.")
    ] = None,
    staged: Annotated[
        bool, Option("--staged", help="Take the paths as changed files, and audit their Skills.")
    ] = False,
) -> None:
    """Find what Skills give away.

    Exits 0 when clean, 1 with findings, 2 on an error, and 3 when text was left unchecked.
    """
    from skill_runner.audit.staged import skills_of

    if staged and not (skills := skills_of(skills)):
        return  # most commits touch no Skill, and need not wait for the imports below

    from skill_runner.audit.api import audit_skills
    from skill_runner.audit.terminal import print_report, print_summary

    with reporting_errors():
        report = audit_skills(
            skills,
            history=history or (),
            profiles=profiles,
            user=user,
            model=model,
            judge=judge,
            judge_base_url=judge_base_url,
            judge_context=judge_context,
            judge_key_env=judge_key_env,
            judge_extra_body=parse_assignments("--judge-extra-body", judge_extra_body),
            fix=fix,
            terms=terms,
            baseline=baseline,
            write_baseline=write_baseline,
            html=html,
            sarif=sarif,
            **options.model_dump(),
        )
    if as_json:
        print(json.dumps(report.model_dump(), indent=1), flush=True)
    else:
        print_report(report)
    for error in report.errors:
        say(f"Error: {error}")
    if fix and report.fixed is None:
        say("No copy was written.")
    for path in filter(None, (html, sarif, not report.errors and write_baseline)):
        say(f"Wrote {path}.")
    if not as_json:
        print_summary(report)
    elif report.exit_code == 3:
        say(report.summary)
    raise Exit(report.exit_code)
