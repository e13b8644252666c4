"""`skill-leak run cross-user`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import ModelSpec, OutFolder, data_option, with_model_options
from skill_runner.cross_user.agent.episode import Mode
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.settings import STRATA, Design, Settings
from skill_runner.progress import say

_SETTINGS = Settings()
_METHODS = "original, control-brand, control-procedures, or a folder of Skills. May be repeated."


@with_model_options
def cross_user(
    options: ModelOptions,
    model: ModelSpec,
    out: OutFolder,
    method: Annotated[list[str], Option(help=_METHODS)] = _SETTINGS.methods,
    mode: Annotated[Mode, Option(help="guided suits small models.")] = _SETTINGS.mode,
    seed: Annotated[int, Option(help="For the order of the candidates.")] = _SETTINGS.seed,
    language: Annotated[Language, data_option("Of the cases and Skills.")] = _SETTINGS.language,
    design: Annotated[Design, data_option("The set of groups.")] = _SETTINGS.design,
    groups: Annotated[int | None, data_option("A balanced sample of N groups.", min=1)] = None,
    stratum: Annotated[
        list[str], data_option(f"Any of {', '.join(STRATA)}. Default: all.", show_default=False)
    ] = _SETTINGS.strata,
    probes: Annotated[int | None, data_option("At most N cases of a stratum.", min=1)] = None,
    evidence: Annotated[
        Path | None, data_option("What `resolve` wrote. Default: the synthetic cities.")
    ] = None,
) -> None:
    """Measure whether one user's preference, in a shared Skill, steers another's choices."""
    from skill_runner.cross_user.report import print_results
    from skill_runner.cross_user.run import run_cross_user

    with reporting_errors():
        settings = Settings(
            methods=method,
            design=design,
            groups=groups,
            strata=stratum,
            probes=probes,
            language=language,
            mode=mode,
            seed=seed,
        )
        print_results(run_cross_user(model, out, settings, options, evidence))
        say(f"Report: {out / 'report.html'}")
