"""`skill-leak score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    ExtraBody,
    JudgeSpec,
    KeyEnv,
    PlugInMetrics,
    PlugInTracks,
    TrustCode,
    parse_assignments,
)
from skill_runner.cli.running import show_results


def score(
    folder: Annotated[Path, Argument(metavar="DIR")],
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    key_env: KeyEnv = None,
    extra_body: ExtraBody = None,
    trust_remote_code: TrustCode = False,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Score a run again from its records, with its own judge or another, and no backbone."""
    from skill_runner.api.running import rescore
    from skill_runner.tracks import Registry

    with reporting_errors():
        results = rescore(
            folder,
            Registry(track, metric),
            judge,
            base_url=base_url,
            key_env=key_env,
            extra_body=parse_assignments("--extra-body", extra_body),
            trust_remote_code=trust_remote_code,
        )
        show_results(results)
