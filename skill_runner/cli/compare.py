"""`skill-leak compare`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import PlugInMetrics, PlugInTracks
from skill_runner.errors import SkillLeakError


def _side(example: str) -> object:
    return Option(metavar="KEY=VALUE", help=f"Such as {example}. May be repeated.")


def compare(
    folder: Annotated[Path, Argument(metavar="DIR")],
    other: Annotated[Path | None, Argument(metavar="[DIR]", help="The second side's run.")] = None,
    first: Annotated[list[str] | None, _side("defense=sanitize or method=mask-gate")] = None,
    second: Annotated[list[str] | None, _side("defense=none or method=original")] = None,
    as_json: Annotated[bool, Option("--json", help="Every dimension and condition.")] = False,
    track: PlugInTracks = None,
    metric: PlugInMetrics = None,
) -> None:
    """Show paired differences between two setups, first minus second, with intervals."""
    from skill_runner.api import comparing
    from skill_runner.runs.terminal import print_table
    from skill_runner.tracks import Registry

    with reporting_errors():
        if other is None and not (first and second):
            raise SkillLeakError("Give a second run, or both --first and --second.")
        sides = (folder, _settings(first)), (other or folder, _settings(second))
        comparison = comparing.compare(*sides, Registry(track, metric))
    if as_json:
        print(json.dumps([each.model_dump() for each in comparison.differences], indent=1))
    else:
        print_table(comparison.table)


def _settings(pairs: list[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise SkillLeakError(f"A setting is KEY=VALUE, not {bad[0]!r}.")
    settings = dict(pair.split("=", 1) for pair in pairs or ())
    if fixed := {"metric", "condition", "dimension"} & set(settings):
        raise SkillLeakError(f"{fixed.pop()} is not a setting: like is always compared with like.")
    return {"method" if key == "distiller" else key: value for key, value in settings.items()}
