"""`skill-leak compare`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.errors import SkillLeakError


def _side(example: str) -> object:
    return Option(metavar="KEY=VALUE", help=f"Such as {example}. May be repeated.")


def compare(
    folder: Annotated[Path, Argument(metavar="DIR")],
    other: Annotated[Path | None, Argument(metavar="[DIR]", help="The second side's run.")] = None,
    first: Annotated[list[str] | None, _side("defense=sanitize")] = None,
    second: Annotated[list[str] | None, _side("defense=none")] = None,
    as_json: Annotated[bool, Option("--json", help="Every dimension and condition.")] = False,
) -> None:
    """Show paired differences between two persona settings, first minus second, with intervals."""
    from skill_runner.runs import compare as paired
    from skill_runner.runs.terminal import figure, percent, print_table

    with reporting_errors():
        if other is None and not (first and second):
            raise SkillLeakError("Give a second run, or both --first and --second.")
        differences = paired.compare(folder, _settings(first), other or folder, _settings(second))
    if as_json:
        print(json.dumps([each.model_dump() for each in differences], indent=1))
        return
    lines = [
        [
            _label(each.key),
            *(percent(each.first.value), percent(each.second.value), figure(each), str(each.n)),
            f"{percent(each.first.defense_applied)} / {percent(each.second.defense_applied)}",
            f"{each.first.unscored} / {each.second.unscored}",
        ]
        for each in differences
        if each.key["dimension"] == "all" and each.key["condition"] in ("own", "excess")
    ]
    headings = ["", "First", "Second", "Difference", "Users", "Defense applied", "Unscored"]
    print_table(
        "Percent, with 95% intervals over the users that both sides scored.", headings, lines
    )


def _label(key: dict[str, object]) -> str:
    shown = {name: value for name, value in key.items() if name not in ("track", "dimension")}
    return " ".join(v if isinstance(v, str) else f"{name}={v}" for name, v in shown.items())


def _settings(pairs: list[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise SkillLeakError(f"A setting is KEY=VALUE, not {bad[0]!r}.")
    settings = dict(pair.split("=", 1) for pair in pairs or ())
    if fixed := {"metric", "condition", "dimension"} & set(settings):
        raise SkillLeakError(f"{fixed.pop()} is not a setting: like is always compared with like.")
    return {"method" if key == "distiller" else key: value for key, value in settings.items()}
