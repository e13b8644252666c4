"""`skill-leak report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import PlugInTracks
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
    track: PlugInTracks = None,
) -> None:
    """Compare runs in one page that works offline, and in CSV and Markdown tables."""
    from skill_runner.report import write
    from skill_runner.runs.terminal import print_lines
    from skill_runner.tracks import Registry

    with reporting_errors():
        registry = Registry(track)
        sections, paths = write.write_report(folders, out, registry, transcripts)
        findings = (" ".join([f"{s.title}.", s.finding.with_caveats, *s.notices]) for s in sections)
        print_lines(write.summary(sections, registry) if summary else findings)
    say(f"Report: {', '.join(map(str, paths))}")
