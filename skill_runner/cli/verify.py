"""`skill-leak verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    ExtraBody,
    JudgeSpec,
    KeyEnv,
    PlugInMetrics,
    PlugInTracks,
    parse_assignments,
)
from skill_runner.errors import SkillLeakError


def verify(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="A bundle, a run, or a folder of them.")
    ],
    rejudge: Annotated[
        int, Option(metavar="N", min=0, help="Load the judge, and ask it N of the claims again.")
    ] = 0,
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    key_env: KeyEnv = None,
    extra_body: ExtraBody = None,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Recompute every figure from the stored answers, with no model. Exits 1 if any differs."""
    from skill_runner.api.verifying import verify_folder
    from skill_runner.hub.bundle import folders_in
    from skill_runner.runs.folder import RunFolder
    from skill_runner.runs.terminal import print_line
    from skill_runner.tracks import Registry

    failed = False
    with reporting_errors():
        if judge and not rejudge:
            raise SkillLeakError("--judge is for --rejudge.")
        body = parse_assignments("--extra-body", extra_body)
        registry = Registry(track, metric)
        if not (folders := [each for path in paths for each in folders_in(path)]):
            raise SkillLeakError(f"There is no bundle or run in {', '.join(map(str, paths))}.")
        for folder in map(RunFolder, folders):
            verification = verify_folder(
                folder,
                registry,
                rejudge,
                judge,
                base_url=base_url,
                key_env=key_env,
                extra_body=body,
            )
            failed |= bool(verification.differences)
            print_line(f"{folder.path}: {verification}")
    if failed:
        raise Exit(1)
    print_line(
        "The verified figures follow from the stored answers. That does not prove that the "
        "named models gave those answers, or that no worse run was left out."
    )
