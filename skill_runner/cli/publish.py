"""`skill-leak publish`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import PlugInMetrics, PlugInTracks
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say


def publish(
    namespace: Annotated[str, Option(help="Your user or organisation on the Hub.")],
    results: Annotated[
        list[Path] | None, Option(help="The board's bundles. Default: results, if it has any.")
    ] = None,
    private: Annotated[bool, Option("--private", help="Make new repositories private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Lay the files out; send nothing.")] = False,
    out: Annotated[Path | None, Option(help="The folder for --dry-run. Default: release.")] = None,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Upload the dataset, each metric and the leaderboard to the Hugging Face Hub."""
    from skill_runner.hub.board import build_board
    from skill_runner.hub.bundle import write_files
    from skill_runner.hub.publish import release
    from skill_runner.hub.upload import require_repo_id, upload_release
    from skill_runner.runs.terminal import print_line
    from skill_runner.tracks import Registry

    with reporting_errors():
        if out and not dry_run:
            raise SkillLeakError("--out is for --dry-run.")
        require_repo_id(f"{namespace}/skill-leak")
        if not results and any(Path("results").glob("*/")):
            results = [Path("results")]
        if not results:
            say("There are no bundles, so the leaderboard is left out.")
        board = build_board(results, Registry(track, metric)) if results else []
        repos = list(release(namespace, board))
        if dry_run:
            for repo in repos:
                write_files(folder := (out or Path("release")) / repo.path, repo.files)
                print_line(str(folder))
        else:
            for address in upload_release(repos, private):
                print_line(address)
