"""What the `run` commands share, and `skill-leak run track`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import DryRun, OutFolder, Reuse, Tables, parse_assignments
from skill_runner.progress import say

if TYPE_CHECKING:
    from skill_runner import RunResults


def track(
    name: Annotated[str, Argument(metavar="TRACK", help="package.module:name")],
    out: OutFolder,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="The track's own arguments.")
    ] = None,
    reuse: Reuse = None,
    dry_run: DryRun = False,
    tables: Tables = True,
) -> None:
    """Run a track of your own."""
    from skill_runner import run_track

    with reporting_errors():
        options = parse_assignments("--set", assignments)
        results = run_track(name, out, reuse=reuse, announce=announcer(dry_run), **options)
        show_results(results, tables)


def announcer(dry_run: bool) -> Callable[[str], None]:
    """Give what prints a run's work, and ends the command there in a dry run."""

    def announce(work: str) -> None:
        say(work)
        if dry_run:
            raise Exit

    return announce


def show_results(results: "RunResults", tables: bool = True) -> None:
    if tables:
        results.show()
    if results.report:
        say(f"Report: {results.report}")
