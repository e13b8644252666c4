"""`skill-leak score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import JudgeSpec, PlugInMetrics, PlugInTracks, TrustCode
from skill_runner.cli.running import show_results


def score(
    folder: Annotated[Path, Argument(metavar="DIR")],
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    trust_remote_code: TrustCode = False,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Score a run again from its records, with its own judge or another, and no backbone."""
    from skill_runner.api.running import rescore
    from skill_runner.tracks import Registry

    with reporting_errors():
        registry = Registry(track, metric)
        show_results(
            rescore(folder, registry, judge, base_url=base_url, trust_remote_code=trust_remote_code)
        )
