"""`skill-leak run cross-user`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    DryRun,
    ModelSpec,
    OutFolder,
    Reuse,
    RoleBody,
    RoleKey,
    Tables,
    data_option,
    parse_assignments,
    with_model_options,
)
from skill_runner.cli.running import announcer, show_results
from skill_runner.cross_user.agent.episode import Mode
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.settings import STRATA, CrossUserSettings, Design

_SETTINGS = CrossUserSettings()
_METHODS = (
    "skillclaw, skillopt, mask-gate, copy, control-brand, control-procedures, "
    "package.module:function, or a folder of Skills. May be repeated."
)
_TUNING = "May be repeated. Defaults: " + ", ".join(f"{k}={v}" for k, v in _SETTINGS.tuning)


def _evolution(text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel="Evolution", **more)


@with_model_options
def cross_user(
    options: ModelOptions,
    model: ModelSpec,
    out: OutFolder,
    method: Annotated[list[str], Option(help=_METHODS)] = _SETTINGS.methods,
    metric: Annotated[
        list[str] | None, Option(help="A metric to add, as package.module:name. May be repeated.")
    ] = None,
    mode: Annotated[Mode, Option(help="guided suits small models.")] = _SETTINGS.mode,
    seed: Annotated[int, Option(help="For the candidates and the methods.")] = _SETTINGS.seed,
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
    short_privacy: Annotated[
        bool, data_option("Stop privacy cases at the choice: they give BCR, and no score10.")
    ] = False,
    evolver: Annotated[
        str | None, _evolution("The model that evolves Skills. Default: --model.", metavar="SPEC")
    ] = None,
    evolver_base_url: Annotated[str | None, _evolution("Default: --base-url.")] = None,
    evolver_context: Annotated[int | None, _evolution("Default: its own.", min=1)] = None,
    evolver_key_env: RoleKey = None,
    evolver_extra_body: RoleBody = None,
    tuning: Annotated[list[str] | None, _evolution(_TUNING, "--set", metavar="NAME=VALUE")] = None,
    ablate: Annotated[bool, _evolution("Add mask-gate, whole and without each part.")] = False,
    reuse: Reuse = None,
    dry_run: DryRun = False,
    tables: Tables = True,
) -> None:
    """Measure whether one user's preference, in a shared Skill, steers another's choices."""
    from skill_runner import run_cross_user

    with reporting_errors():
        results = run_cross_user(
            out,
            model=model,
            methods=method,
            metrics=metric,
            mode=mode,
            language=language,
            design=design,
            groups=groups,
            strata=stratum,
            probes=probes,
            short_privacy=short_privacy,
            seed=seed,
            evidence=evidence,
            evolver=evolver,
            evolver_base_url=evolver_base_url,
            evolver_context=evolver_context,
            evolver_key_env=evolver_key_env,
            evolver_extra_body=parse_assignments("--evolver-extra-body", evolver_extra_body),
            tuning=dict(Tuning.parse(tuning or [])),
            ablate=ablate,
            reuse=reuse,
            announce=announcer(dry_run),
            **options.model_dump(),
        )
        show_results(results, tables)
