"""`skill-leak score`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import JudgeSpec, TrustCode
from skill_runner.progress import say


def score(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    trust_remote_code: TrustCode = False,
) -> None:
    """Score a run again from its records, with its own judge or another, and no backbone."""
    from skill_runner.persona.score import rescore
    from skill_runner.runs.tables import print_results

    with reporting_errors():
        print_results(
            rescore(folder, judge, base_url=base_url, trust_remote_code=trust_remote_code)
        )
        say(f"Report: {folder / 'report.html'}")
