"""`skill-leak audit`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import with_model_options
from skill_runner.errors import SkillLeakError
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
        Option(
            metavar="SPEC", help="For paraphrases and facts: nli, granite, a backbone, or none."
        ),
    ] = "nli",
    fix: Annotated[Path | None, Option(metavar="OUT", help="Write a cleaned copy here.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write a report here.")] = None,
) -> None:
    """Find what Skills give away. Exits 0 when clean, 1 with findings, 2 on an error."""
    from skill_runner.audit.copies import refuse_within
    from skill_runner.audit.run import Checks, run_audit
    from skill_runner.audit.terminal import print_report, verdict
    from skill_runner.files import write_text
    from skill_runner.runs.pages import render_page

    with reporting_errors(), _masking_errors():
        if user and not (history or profiles):
            raise SkillLeakError("--user needs --history or --profiles.")
        if html:  # it quotes the history, so it must not be shared with a Skill
            inputs = [*skills, *(history or ()), *filter(None, (profiles, fix))]
            refuse_within(html, inputs, "--html")
        with closing(Checks(history or (), profiles, user, model, judge, options)) as checks:
            report = run_audit(skills, checks, fix)
        if as_json:
            print(json.dumps(report.model_dump(), indent=1))
        else:
            print_report(report)
        if html:
            write_text(html, render_page("audit/report.html.jinja", report=report, verdict=verdict))
            say(f"Wrote {html}.")
    for skill in (*report.skills, *(report.fixed or ())):
        for error in skill.errors:
            say(f"Error: {error}")
    if fix and report.fixed is None:
        say("No copy was written.")
    raise Exit(report.exit_code)


@contextmanager
def _masking_errors() -> Iterator[None]:
    """A crash must not exit 1, which means findings, and no message may carry a secret."""
    from skill_runner.audit.secrets import Mask

    try:
        yield
    except SkillLeakError as error:
        raise SkillLeakError(Mask()(str(error))) from None
    except OSError as error:
        raise SkillLeakError(Mask()(f"{error.filename}: {error.strerror}.")) from None
    except Exception as error:
        raise SkillLeakError(Mask()(f"The audit failed: {error!r}.")) from None
