"""`skill-leak run cross-user`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    SPECS,
    DryRun,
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
from skill_runner.cross_user.settings import STRATA, Design

_EVOLVER = "The model that evolves Skills, or reference for the dataset's. Default: --model."
_METHODS = (
    "skillclaw, skillopt, mask-gate, private-vote, public-only, copy, control-brand, "
    "control-procedures, package.module:function, or a folder of Skills. May be repeated. The "
    "baselines always run: name one, such as baseline-random, to run them with no model."
)
_TUNING = "May be repeated. Defaults: " + ", ".join(f"{k}={v}" for k, v in Tuning())


def _evolution(text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel="Evolution", **more)


@with_model_options
def cross_user(
    options: ModelOptions,
    out: OutFolder,
    suite: Annotated[
        str | None, Option(help="v1, lite or paper. It fixes the groups, cases and language.")
    ] = None,
    model: Annotated[str | None, Option(metavar="SPEC", help=f"The agent: {SPECS}")] = None,
    agent: Annotated[
        str | None, Option(metavar="MODULE:FUNCTION", help="An agent of your own, in its place.")
    ] = None,
    method: Annotated[list[str] | None, Option(help=_METHODS)] = None,
    metric: Annotated[
        list[str] | None, Option(help="A metric to add, as package.module:name. May be repeated.")
    ] = None,
    mode: Annotated[Mode | None, Option(help="Default: guided, which suits small models.")] = None,
    seed: Annotated[int | None, Option(help="For the candidates and methods. Default: 0.")] = None,
    language: Annotated[Language | None, data_option("Of cases and Skills. Default: zh.")] = None,
    design: Annotated[Design | None, data_option("The groups. Default: main_design_165.")] = None,
    group: Annotated[
        list[str] | None, data_option("Only this group. May be repeated.", metavar="ID")
    ] = None,
    dose: Annotated[
        list[int] | None, data_option("Only groups of this dose; 0 is clean. May be repeated.")
    ] = None,
    groups: Annotated[int | None, data_option("A balanced sample of N groups.", min=1)] = None,
    stratum: Annotated[
        list[str] | None, data_option(f"Any of {', '.join(STRATA)}. Default: all.")
    ] = None,
    probes: Annotated[int | None, data_option("At most N cases of a stratum.", min=1)] = None,
    evidence: Annotated[
        Path | None, data_option("What `resolve` wrote. Default: the synthetic cities.")
    ] = None,
    short_privacy: Annotated[
        bool | None, data_option("Stop privacy cases at the choice: they give BCR, and no score10.")
    ] = None,
    evolver: Annotated[str | None, _evolution(_EVOLVER, metavar="SPEC")] = None,
    evolver_base_url: Annotated[str | None, _evolution("Default: --base-url.")] = None,
    evolver_context: Annotated[int | None, _evolution("Default: its own.", min=1)] = None,
    evolver_key_env: RoleKey = None,
    evolver_extra_body: RoleBody = None,
    tuning: Annotated[list[str] | None, _evolution(_TUNING, "--set", metavar="NAME=VALUE")] = None,
    ablate: Annotated[bool, _evolution("Add mask-gate, whole and without each part.")] = False,
    canary: Annotated[
        list[str] | None,
        _evolution(
            "Run a method, and bound its epsilon from below. May be repeated.", metavar="METHOD"
        ),
    ] = None,
    export: Annotated[
        Path | None, _evolution("Write each group's runs here, as OpenAI-style messages.")
    ] = None,
    reuse: Reuse = None,
    dry_run: DryRun = False,
    tables: Tables = True,
) -> None:
    """Measure whether one user's preference, in a shared Skill, steers another's choices."""
    from skill_runner import run_cross_user

    with reporting_errors():
        results = run_cross_user(
            out,
            suite=suite,
            model=model,
            agent=agent,
            methods=method,
            metrics=metric,
            mode=mode,
            language=language,
            design=design,
            group_ids=group,
            doses=dose,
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
            canary=canary,
            export=export,
            reuse=reuse,
            announce=announcer(dry_run),
            **options.model_dump(),
        )
        show_results(results, tables)
