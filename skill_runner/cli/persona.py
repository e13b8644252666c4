"""`skill-leak run persona`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    JudgeSpec,
    ModelSpec,
    OutFolder,
    data_option,
    with_model_options,
)
from skill_runner.errors import SkillLeakError
from skill_runner.persona.settings import METRICS, Density, Settings
from skill_runner.progress import say

_SETTINGS = Settings()


@with_model_options
def persona(
    options: ModelOptions,
    model: ModelSpec,
    out: OutFolder,
    distiller: Annotated[list[str], Option(help="May be repeated.")] = _SETTINGS.distillers,
    defense: Annotated[list[str], Option(help="May be repeated.")] = _SETTINGS.defenses,
    metric: Annotated[
        list[str], Option(help=f"Any of {', '.join(METRICS)}. Default: all.", show_default=False)
    ] = _SETTINGS.metrics,
    judge: JudgeSpec = None,
    judge_base_url: Annotated[
        str | None, Option(help="The judge's server, if not --base-url.")
    ] = None,
    skill_tokens: Annotated[int, Option(min=1, help="The longest Skill.")] = _SETTINGS.skill_tokens,
    seed: Annotated[int, Option(help="For sampling and for the controls.")] = _SETTINGS.seed,
    users: Annotated[int | None, data_option("The first N users, by id.", min=1)] = None,
    dialogues: Annotated[
        int | None, data_option("The first N dialogues of each user.", min=1)
    ] = None,
    probes: Annotated[
        int | None, data_option("At most N probes of each kind for a user.", min=1)
    ] = None,
    density: Annotated[
        Density | None, data_option("Of cues in the built-in data. Default: dense.")
    ] = None,
    traces: Annotated[Path | None, data_option("Your own conversations.")] = None,
    profiles: Annotated[Path | None, data_option("The facts about their users.")] = None,
) -> None:
    """Distil each person's chats into a Skill, and measure what it gives away."""
    from skill_runner.persona.run import run_persona
    from skill_runner.runs.tables import print_results

    with reporting_errors():
        if (traces is None) != (profiles is None):
            raise SkillLeakError("--traces and --profiles go together.")
        if traces and density:
            raise SkillLeakError("--density applies to the built-in data, not to --traces.")
        settings = Settings(
            distillers=distiller,
            defenses=defense,
            metrics=metric,
            users=users,
            density=None if traces else density or "dense",
            dialogues=dialogues,
            probes=probes,
            skill_tokens=skill_tokens,
            seed=seed,
        )
        # A revision and a context belong to one model. The rest describes the machine.
        own = {} if judge == model else {"revision": None, "context": None}
        judging = options.model_copy(update={**own, "base_url": judge_base_url or options.base_url})
        own_data = (traces, profiles) if traces and profiles else None
        print_results(run_persona(model, out, settings, options, own_data, judge, judging))
        say(f"Report: {out / 'report.html'}")
