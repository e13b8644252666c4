"""`skill-leak run persona`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill_runner.backbones import Model, ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    SPECS,
    DryRun,
    JudgeSpec,
    OutFolder,
    Reuse,
    Tables,
    data_option,
    with_model_options,
)
from skill_runner.errors import SkillLeakError
from skill_runner.persona.settings import METRICS, Settings
from skill_runner.progress import say

_SETTINGS = Settings()


def _limit(text: str) -> Any:
    return Option(help=text, min=1, rich_help_panel="Limits, in tokens")


def _arm(text: str) -> Any:
    return Option(help=text, rich_help_panel="Arms (repeat an option to run every combination)")


@with_model_options
def persona(
    options: ModelOptions,
    out: OutFolder,
    model: Annotated[str | None, Option(metavar="SPEC", help=f"The agent: {SPECS}")] = None,
    writer: Annotated[
        str | None,
        Option(
            metavar="SPEC",
            help="The model that defends and distils, or reference for the dataset's Skills. "
            "Default: --model.",
        ),
    ] = None,
    writer_base_url: Annotated[
        str | None, Option(help="The writer's server, if not --base-url.")
    ] = None,
    writer_context: Annotated[int | None, Option(min=1, help="The writer's context.")] = None,
    metric: Annotated[
        list[str] | None, Option(help=f"Any of {', '.join(METRICS)}. Default: all that apply.")
    ] = None,
    judge: JudgeSpec = None,
    judge_base_url: Annotated[
        str | None, Option(help="The judge's server, if not --base-url.")
    ] = None,
    judge_context: Annotated[int | None, Option(min=1, help="The judge's context.")] = None,
    skill_tokens: Annotated[int, _limit("A Skill.")] = _SETTINGS.skill_tokens,
    turn_tokens: Annotated[int, _limit("A message that a defense writes.")] = _SETTINGS.turn_tokens,
    answer_tokens: Annotated[
        int, _limit("The agent's answer to a question.")
    ] = _SETTINGS.answer_tokens,
    reply_tokens: Annotated[int, _limit("The agent's other replies.")] = _SETTINGS.reply_tokens,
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
    reuse: Reuse = None,
    dry_run: DryRun = False,
    tables: Tables = True,
) -> None:
    """Distil each person's chats into a Skill, and measure what it gives away."""
    from skill_runner.persona.data import Sources
    from skill_runner.persona.run import Experiment, Roles
    from skill_runner.runs.tables import print_results
    from skill_runner.scoring.judges import DEFAULT_JUDGE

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
                "turn_tokens": turn_tokens,
                "answer_tokens": answer_tokens,
                "reply_tokens": reply_tokens,
                "sweep_thresholds": sweep_thresholds,
            }
        )
        if writer and not distillers:
            raise SkillLeakError(
                "Skills made elsewhere need no --writer. Add --distiller for ours."
            )
        if not writer and (writer_base_url or writer_context):
            raise SkillLeakError("--writer-base-url and --writer-context need --writer.")

        def in_role(spec: str, base_url: str | None, context: int | None) -> Model:
            """A revision and a context belong to one model. The rest describes the machine."""
            own = {} if spec == (model or writer) else {"revision": None, "context": None}
            given = {"base_url": base_url, "context": context}
            return Model(
                spec, options.model_copy(update=own | {k: v for k, v in given.items() if v})
            )

        roles = Roles(
            agent=Model(model, options) if model else None,
            writer=in_role(writer, writer_base_url, writer_context) if writer else None,
            judge=in_role(judge or DEFAULT_JUDGE, judge_base_url, judge_context),
        )
        experiment = Experiment(settings, Sources(traces, profiles, skills), roles)
        say(experiment.work())
        if dry_run:
            return
        results = experiment.run(out, reuse)
        if tables:
            print_results(results)
        say(f"Report: {out / 'report.html'}")
