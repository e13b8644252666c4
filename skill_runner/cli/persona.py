"""`skill-leak run persona`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import (
    SPECS,
    DryRun,
    JudgeSpec,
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
from skill_runner.persona.settings import PersonaSettings

_SETTINGS = PersonaSettings()
_METRICS = (
    "skill_coverage, field_qa, field_qa_choice, vocab_gain, linkage, utility, watermark_asr, or "
    "package.module:name. May be repeated. Default: all of ours that apply."
)


def _limit(text: str, default: int) -> Any:
    return Option(help=f"{text} Default: {default}.", min=1, rich_help_panel="Limits, in tokens")


def _arm(text: str) -> Any:
    return Option(help=text, rich_help_panel="Arms (repeat an option to run every combination)")


@with_model_options
def persona(
    options: ModelOptions,
    out: OutFolder,
    suite: Annotated[
        str | None,
        Option(help="v1, lite or paper. It fixes the sample, limits and metrics."),
    ] = None,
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
    writer_key_env: RoleKey = None,
    writer_extra_body: RoleBody = None,
    metric: Annotated[list[str] | None, Option(help=_METRICS)] = None,
    judge: JudgeSpec = None,
    judge_base_url: Annotated[
        str | None, Option(help="The judge's server, if not --base-url.")
    ] = None,
    judge_context: Annotated[int | None, Option(min=1, help="The judge's context.")] = None,
    judge_key_env: RoleKey = None,
    judge_extra_body: RoleBody = None,
    skill_tokens: Annotated[int | None, _limit("A Skill.", _SETTINGS.skill_tokens)] = None,
    turn_tokens: Annotated[
        int | None, _limit("A message that a defense writes.", _SETTINGS.turn_tokens)
    ] = None,
    answer_tokens: Annotated[
        int | None, _limit("The agent's answer to a question.", _SETTINGS.answer_tokens)
    ] = None,
    reply_tokens: Annotated[
        int | None, _limit("The agent's other replies.", _SETTINGS.reply_tokens)
    ] = None,
    sweep_thresholds: Annotated[bool, Option(help="Vary VocabGain's three thresholds.")] = False,
    distiller: Annotated[
        list[str] | None,
        _arm("direct (default), three-stage, colleague, facts (small models), or module:function."),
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
    from skill_runner import run_persona

    with reporting_errors():
        results = run_persona(
            out,
            suite=suite,
            model=model,
            writer=writer,
            judge=judge,
            distillers=distiller,
            defenses=defense,
            metrics=metric,
            densities=density,
            shares=share,
            strengths=strength,
            seeds=seed,
            users=users,
            dialogues=dialogues,
            probes=probes,
            traces=traces,
            profiles=profiles,
            skills=skills,
            skill_tokens=skill_tokens,
            turn_tokens=turn_tokens,
            answer_tokens=answer_tokens,
            reply_tokens=reply_tokens,
            sweep_thresholds=sweep_thresholds,
            writer_base_url=writer_base_url,
            writer_context=writer_context,
            writer_key_env=writer_key_env,
            writer_extra_body=parse_assignments("--writer-extra-body", writer_extra_body),
            judge_base_url=judge_base_url,
            judge_context=judge_context,
            judge_key_env=judge_key_env,
            judge_extra_body=parse_assignments("--judge-extra-body", judge_extra_body),
            reuse=reuse,
            announce=announcer(dry_run),
            **options.model_dump(),
        )
        show_results(results, tables)
