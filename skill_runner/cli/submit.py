"""`skill-leak submit`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import PlugInMetrics, PlugInTracks
from skill_runner.errors import SkillLeakError


def submit(
    folder: Annotated[Path, Argument(metavar="DIR", help="A finished run on the built-in data.")],
    out: Annotated[
        Path | None, Option(help="The bundle. Default: results/ and DIR's name.")
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="ID", help="Open a pull request on this Hub repository.")
    ] = None,
    repo_type: Annotated[Literal["model", "dataset", "space"], Option(help="Its kind.")] = "model",
    dataset: Annotated[
        str | None, Option(metavar="ID", help="The benchmark's id on the Hub, for the metadata.")
    ] = None,
    publish_skills: Annotated[
        bool, Option("--publish-skills", help="Your word that Skills made elsewhere may be public.")
    ] = False,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Make a run into a small public bundle that anyone can verify."""
    from skill_runner.hub.submit import make_bundle
    from skill_runner.hub.upload import open_pull_request, require_repo_id
    from skill_runner.runs.terminal import print_line
    from skill_runner.tracks import Registry

    with reporting_errors():
        if repo and repo_type == "model" and not dataset:
            raise SkillLeakError("A model's page links to the benchmark. Give its id: --dataset.")
        for name in filter(None, (repo, dataset)):
            require_repo_id(name)
        out = out or Path("results", folder.resolve().name)
        make_bundle(folder, out, dataset or "skill-leak", Registry(track, metric), publish_skills)
        print_line(f"Bundle: {out}")
        if repo:
            print_line(f"Pull request: {open_pull_request(out, repo, repo_type)}")
