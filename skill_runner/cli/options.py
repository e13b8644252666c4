"""The options that several commands share."""

import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from skill_runner.backbones import ModelOptions
from skill_runner.cli.errors import reporting_errors
from skill_runner.errors import SkillLeakError

_OPTIONS = ModelOptions()


def _model(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Model", **more)


def data_option(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Data", **more)


def _plug_in(kind: str) -> Any:
    text = f"A plug-in {kind} of the run, which is imported. May be repeated."
    return Option(metavar="MODULE:NAME", help=text, rich_help_panel="Plug-ins")


SPECS = "hf:ID, vllm:ID, openai:NAME, batch:NAME, an ID or a folder."
ModelSpec = Annotated[str, Option(metavar="SPEC", help=SPECS)]
OutFolder = Annotated[Path, Option(help="The run's folder.")]
JudgeSpec = Annotated[
    str | None, Option(metavar="SPEC", help="granite (default), nli (quick), or any backbone.")
]
Reuse = Annotated[
    Path | None, Option(help="An earlier run, whose models' answers a new one starts with.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Print the work, and stop.")]
Tables = Annotated[bool, Option(help="Print the full tables. The report has them either way.")]
PlugInTracks = Annotated[list[str] | None, _plug_in("track")]
PlugInMetrics = Annotated[list[str] | None, _plug_in("metric")]
_FIELD = "KEY=VALUE"
RoleKey = Annotated[
    str | None, Option(metavar="NAME", help="The variable that holds its server's key.")
]
RoleBody = Annotated[
    list[str] | None, Option(metavar=_FIELD, help="A field for its requests. May be repeated.")
]
KeyEnv = Annotated[
    str | None,
    _model("Server: the variable that holds its key. Default: OPENAI_API_KEY.", metavar="NAME"),
]
ExtraBody = Annotated[
    list[str] | None, _model("Server or batch: a field for each request.", metavar=_FIELD)
]
TrustCode = Annotated[bool, _model("Let a model's own code run.")]


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command every model option, gathered into its parameter `options`."""
    shared = inspect.signature(_model_options).parameters
    own = [
        each for each in inspect.signature(command).parameters.values() if each.name != "options"
    ]

    @wraps(command)
    def gathering(**values: Any) -> None:
        with reporting_errors():
            options = _model_options(**{name: values.pop(name) for name in shared})
        command(options=options, **values)

    gathering.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return gathering


def _model_options(
    context: Annotated[int | None, _model("The context, in tokens.", min=1)] = None,
    reasoning_tokens: Annotated[
        int, _model("Extra tokens for each reply to reason in.", min=0)
    ] = 0,
    revision: Annotated[str | None, _model("A branch, tag or commit on the Hub.")] = None,
    dtype: Annotated[
        Literal["auto", "float32", "bfloat16", "float16", "int8"], _model("The precision.")
    ] = "auto",
    trust_remote_code: TrustCode = False,
    replicas: Annotated[int, _model("Copies of a local model to share the work.", min=1)] = 1,
    ray_address: Annotated[
        str | None, _model("A Ray cluster for them, or auto.", metavar="HOST:PORT")
    ] = None,
    device: Annotated[str | None, _model("transformers: cpu, cuda or mps.")] = None,
    tensor_parallel: Annotated[int, _model("vLLM: GPUs to split the model over.", min=1)] = 1,
    engine_arg: Annotated[
        list[str] | None, _model("vLLM: any other argument.", metavar=_FIELD)
    ] = None,
    base_url: Annotated[str | None, _model("Server: its address.")] = None,
    key_env: KeyEnv = None,
    extra_body: ExtraBody = None,
    concurrency: Annotated[int, _model("Server: calls at once.", min=1)] = _OPTIONS.concurrency,
    timeout: Annotated[float, _model("Server: seconds for a call.")] = _OPTIONS.timeout,
    retries: Annotated[
        int, _model("Server or batch: further tries of a call.", min=0)
    ] = _OPTIONS.retries,
    batch_dir: Annotated[
        Path | None, _model("Batch: its files' folder. Default: OUT/batch.")
    ] = None,
) -> ModelOptions:
    return ModelOptions(
        context=context,
        reasoning_tokens=reasoning_tokens,
        revision=revision,
        dtype=dtype,
        trust_remote_code=trust_remote_code,
        replicas=replicas,
        ray_address=ray_address,
        device=device,
        tensor_parallel=tensor_parallel,
        engine_args=parse_assignments("--engine-arg", engine_arg),
        base_url=base_url,
        key_env=key_env,
        extra_body=parse_assignments("--extra-body", extra_body),
        concurrency=concurrency,
        timeout=timeout,
        retries=retries,
        batch_dir=batch_dir,
    )


def parse_assignments(option: str, texts: list[str] | None) -> dict[str, Any]:
    """Read a repeated option's KEY=VALUE. A value is JSON where it can be, and otherwise text."""
    return dict(_parse_assignment(option, text) for text in texts or ())


def _parse_assignment(option: str, text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SkillLeakError(f"{option} takes KEY=VALUE, not {text!r}.")
    with suppress(ValueError):
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    return key, value
