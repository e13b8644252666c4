"""`skill-leak run persona`."""

from pathlib import Path
from typing import Annotated, Any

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
from skill_runner.persona.settings import METRICS, Settings
from skill_runner.progress import say


def _arm(text: str) -> Any:
    return Option(help=text, rich_help_panel="Arms (repeat an option to run every combination)")


@with_model_options
def persona(
    options: ModelOptions,
    model: ModelSpec,
    out: OutFolder,
    metric: Annotated[
        list[str] | None, Option(help=f"Any of {', '.join(METRICS)}. Default: all that apply.")
    ] = None,
    judge: JudgeSpec = None,
    judge_base_url: Annotated[
        str | None, Option(help="The judge's server, if not --base-url.")
    ] = None,
    judge_context: Annotated[int | None, Option(min=1, help="The judge's context.")] = None,
    skill_tokens: Annotated[
        int, Option(min=1, help="The longest Skill.")
    ] = Settings().skill_tokens,
    sweep_thresholds: Annotated[bool, Option(help="Vary VocabGain's three thresholds.")] = False,
    distiller: Annotated[
        list[str] | None, _arm("direct (default), three-stage, colleague, or module:function.")
    ] = None,
    defense: Annotated[
        list[str] | None,
        _arm(
            "none (default), sanitize, obfuscate, backdoor-online, backdoor-posthoc, redact, "
            "or module:function."
        ),
    ] = None,
    strength: Annotated[
        list[float] | None, _arm("The share of dialogues defended. Default: 1.")
    ] = None,
    share: Annotated[
        list[float] | None, _arm("The share of dialogues distilled. Default: 1.")
    ] = None,
    density: Annotated[list[str] | None, _arm("dense (default), sparse or none.")] = None,
    seed: Annotated[list[int] | None, _arm("Default: 0.")] = None,
    users: Annotated[int | None, data_option("The first N users, by id.", min=1)] = None,
    dialogues: Annotated[
        int | None, data_option("The first N dialogues of each user.", min=1)
    ] = None,
    probes: Annotated[
        int | None, data_option("At most N probes of each kind for a user.", min=1)
    ] = None,
    traces: Annotated[Path | None, data_option("Your own conversations.")] = None,
    profiles: Annotated[Path | None, data_option("The facts about their users.")] = None,
    skills: Annotated[
        Path | None, data_option("Skills made elsewhere, each named for its user.")
    ] = None,
) -> None:
    """Distil each person's chats into a Skill, and measure what it gives away."""
    from skill_runner.persona.data import Sources
    from skill_runner.persona.run import run_persona
    from skill_runner.runs.tables import print_results

    with reporting_errors():
        distillers = distiller or ([] if skills and not traces else ["direct"])
        if bool(traces) != bool(profiles and distillers):
            raise SkillLeakError("--traces and --profiles go together.")
        if profiles and density:
            raise SkillLeakError("--density applies to the built-in data, not to your own.")
        if not distillers and (defense or share or density):
            raise SkillLeakError(
                "Skills made elsewhere cannot be varied. Add --distiller for ours."
            )
        if strength and set(defense or ()) <= {"none"}:
            raise SkillLeakError("--strength needs a --defense.")
        settings = Settings.model_validate(
            {
                "distillers": distillers,
                "defenses": defense or ["none"],
                "densities": [] if profiles or not distillers else density or ["dense"],
                "shares": share or [1],
                "strengths": strength or [1],
                "seeds": seed or [0],
                "metrics": metric or [],
                "users": users,
                "dialogues": dialogues,
                "probes": probes,
                "skill_tokens": skill_tokens,
                "sweep_thresholds": sweep_thresholds,
            }
        )
        # A revision and a context belong to one model. The rest describes the machine.
        own = {} if judge == model else {"revision": None, "context": judge_context}
        judging = options.model_copy(update={**own, "base_url": judge_base_url or options.base_url})
        sources = Sources(traces, profiles, skills)
        print_results(run_persona(model, out, settings, sources, options, judge, judging))
        say(f"Report: {out / 'report.html'}")
