"""The `skill-leak` command."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import ValidationError
from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.errors import SkillLeakError
from skill_runner.inputs.tables import describe
from skill_runner.persona.settings import METRICS, Density, Settings
from skill_runner.progress import say

app = typer.Typer(
    help="Measures what an agent Skill gives away about the people whose chats it was made from.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would show local variables, such as keys and chats
)
run = typer.Typer(help="Run a benchmark. Repeat the command to resume it.", no_args_is_help=True)
app.add_typer(run, name="run")

_SETTINGS, _OPTIONS = Settings(), ModelOptions()


def _model(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Model", **more)


def _data(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Data", **more)


JudgeSpec = Annotated[str | None, Option(metavar="SPEC", help="A backbone as the judge, or nli.")]
TrustCode = Annotated[bool, _model("Let a model's own code run.")]


@run.command()
def persona(
    model: Annotated[
        str, Option(metavar="SPEC", help="hf:ID, vllm:ID, openai:NAME, an ID or a folder.")
    ],
    out: Annotated[Path, Option(help="The run's folder.")],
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
    users: Annotated[int | None, _data("The first N users, by id.", min=1)] = None,
    dialogues: Annotated[int | None, _data("The first N dialogues of each user.", min=1)] = None,
    probes: Annotated[int | None, _data("At most N probes of each kind for a user.", min=1)] = None,
    density: Annotated[
        Density | None, _data("Of cues in the built-in data. Default: dense.")
    ] = None,
    traces: Annotated[Path | None, _data("Your own conversations.")] = None,
    profiles: Annotated[Path | None, _data("The facts about their users.")] = None,
    context: Annotated[int | None, _model("The context, in tokens.", min=1)] = None,
    reasoning_tokens: Annotated[
        int, _model("Extra tokens for each reply to reason in.", min=0)
    ] = 0,
    revision: Annotated[str | None, _model("A branch, tag or commit on the Hub.")] = None,
    dtype: Annotated[
        Literal["auto", "float32", "bfloat16", "float16"], _model("The precision.")
    ] = "auto",
    trust_remote_code: TrustCode = False,
    device: Annotated[str | None, _model("transformers: cpu, cuda or mps.")] = None,
    tensor_parallel: Annotated[int, _model("vLLM: GPUs to split the model over.", min=1)] = 1,
    engine_arg: Annotated[
        list[str] | None, _model("vLLM: any other argument.", metavar="KEY=VALUE")
    ] = None,
    base_url: Annotated[str | None, _model("Server: its address.")] = None,
    concurrency: Annotated[int, _model("Server: calls at once.", min=1)] = _OPTIONS.concurrency,
    timeout: Annotated[float, _model("Server: seconds for a call.")] = _OPTIONS.timeout,
    retries: Annotated[int, _model("Server: further tries of a call.", min=0)] = _OPTIONS.retries,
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
        options = ModelOptions(
            context=context,
            reasoning_tokens=reasoning_tokens,
            revision=revision,
            dtype=dtype,
            trust_remote_code=trust_remote_code,
            device=device,
            tensor_parallel=tensor_parallel,
            engine_args=dict(map(_engine_argument, engine_arg or [])),
            base_url=base_url,
            concurrency=concurrency,
            timeout=timeout,
            retries=retries,
        )
        # A revision and a context belong to one model. The rest describes the machine.
        own = {} if judge == model else {"revision": None, "context": None}
        judging = options.model_copy(update={**own, "base_url": judge_base_url or base_url})
        own_data = (traces, profiles) if traces and profiles else None
        print_results(run_persona(model, out, settings, options, own_data, judge, judging))
        say(f"Report: {out / 'report.html'}")


@app.command()
def score(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
    trust_remote_code: TrustCode = False,
) -> None:
    """Score a run again from its records, with its own judge or another, and no backbone."""
    from skill_runner.persona.score import rescore
    from skill_runner.runs.tables import print_results

    with reporting_errors():
        print_results(
            rescore(folder, judge, base_url=base_url, trust_remote_code=trust_remote_code)
        )
        say(f"Report: {folder / 'report.html'}")


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turns a fault that the user can mend into one message and exit status 2."""
    try:
        yield
        return
    except SkillLeakError as error:
        message = str(error)
    except ValidationError as error:
        message = f"{describe(error)}."
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except sqlite3.DatabaseError as error:
        message = f"Cannot use the run's cache.sqlite: {error}. Check the space on its disk."
    say(f"Error: {message}")
    raise typer.Exit(2)


def _engine_argument(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SkillLeakError(f"--engine-arg takes KEY=VALUE, not {text!r}.")
    with suppress(ValueError):
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    return key, value


def main() -> None:
    app(prog_name="skill-leak")
