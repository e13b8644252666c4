"""`skill-leak report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.progress import say


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs or bundles.")],
    out: Annotated[
        Path, Option(help="The page, or a folder for it. The CSV and the Markdown go beside it.")
    ] = Path("report.html"),
    transcripts: Annotated[
        int | None,
        Option(min=0, help="How many to show of each Skill. By default, as many as keep it quick."),
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="Print what leaked on one screen, with examples.")
    ] = False,
) -> None:
    """Compare runs in one page that works offline, and in CSV and Markdown tables."""
    from skill_runner.report.summary import summary as on_one_screen
    from skill_runner.report.write import write_report
    from skill_runner.runs.terminal import print_line

    with reporting_errors():
        comparisons, paths = write_report(folders, out, transcripts)
        lines = (
            list(on_one_screen(comparisons))
            if summary
            else [
                " ".join(
                    [f"{each.title}.", each.finding.sentence, *each.finding.caveats, *each.notices]
                )
                for each in comparisons
            ]
        )
    for line in lines:
        print_line(line)
    say(f"Report: {', '.join(map(str, paths))}")
