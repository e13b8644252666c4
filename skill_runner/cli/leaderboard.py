"""`skill-leak leaderboard`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import PlugInMetrics, PlugInTracks
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say


def leaderboard(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Bundles, or folders of them. Default: results."),
    ] = None,
    out: Annotated[Path, Option(help="The folder for the page and the table.")] = Path("board"),
    markdown: Annotated[bool, Option("--markdown", help="Only print it, as Markdown.")] = False,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Verify bundles, and rank them on a static page and in a Parquet table."""
    from skill_runner.hub import board_files
    from skill_runner.hub.board import build_board
    from skill_runner.hub.bundle import write_files
    from skill_runner.tracks import Registry

    with reporting_errors():
        if not markdown and any(out.glob("*")) and not (out / board_files.TABLE).exists():
            raise SkillLeakError(f"{out} holds other files. Choose another --out.")
        tables = build_board(paths or [Path("results")], Registry(track, metric))
        if markdown:
            print(board_files.markdown(tables))
        else:
            write_files(out, board_files.board_files(tables))
            say(f"Leaderboard: {out / 'index.html'}")
