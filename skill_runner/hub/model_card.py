"""A run's figures as a model's repository holds them: `.eval_results`, and `model-index`."""

from collections.abc import Iterator
from typing import Any

import yaml
from huggingface_hub import (
    EvalResult,
    EvalResultEntry,
    eval_result_entries_to_yaml,
    parse_eval_result_entries,
)
from huggingface_hub.repocard_data import eval_results_to_model_index, model_index_to_eval_results

from skill_runner.hub.eligibility import why_unranked
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks import Track
from skill_runner.tracks.entries import Column, Entry
from skill_runner.tracks.protocol import settings_key

EVAL_RESULTS, MODEL_INDEX = ".eval_results/skill-leak.yaml", "model-index.yaml"


def metadata_files(folder: RunFolder, track: Track, dataset: str) -> dict[str, bytes]:
    """Write a run's figures in both forms. Intervals and settings have no field, so go in words."""
    figures = list(_figures(track, folder))
    entries = [
        EvalResultEntry(
            dataset_id=dataset,
            task_id=f"{settings_key(track)}_{column.name}",
            value=value,
            notes=f"{entry.method}; {remarks}; {_setting(entry)}",
        )
        for entry, column, value, remarks in figures
    ]
    results = [
        EvalResult(
            task_type="text-generation",
            dataset_type=dataset,
            dataset_name=f"SkillLeak, {track.name} track",
            dataset_config=_setting(entry),
            metric_type=column.name,
            metric_name=f"{column.heading} ({entry.method}; {remarks})",
            metric_value=value,
        )
        for entry, column, value, remarks in figures
    ]
    run = folder.read()
    index = eval_results_to_model_index(
        run.model_in("model") or run.model_in("writer") or "", results
    )
    return {
        EVAL_RESULTS: _dumped(eval_result_entries_to_yaml(entries)),
        MODEL_INDEX: _dumped({"model-index": index}),
    }


def parse_metadata(name: str, data: bytes) -> Any:
    """Parse one of those files, which another release of the Hub's client may spell otherwise."""
    held = yaml.safe_load(data)
    if name == EVAL_RESULTS:
        return parse_eval_result_entries(held)
    return model_index_to_eval_results(held["model-index"])


def values_in(name: str, data: bytes) -> list[tuple[str, float]]:
    """List the figures in one of those files, without their words."""
    held = parse_metadata(name, data)
    if name == EVAL_RESULTS:
        return sorted((each.task_id, each.value) for each in held)
    return sorted((each.metric_type, each.metric_value) for each in held[1])


def _figures(track: Track, folder: RunFolder) -> Iterator[tuple[Entry, Column, float, str]]:
    """List the figures with their caveats. A control's would pass for the model's own."""
    writer = folder.read().model_in("writer")
    for entry in (entry for entry in track.entries(folder) if not entry.control):
        caveat = f"; unranked, as {reason}" if (reason := why_unranked(track, entry)) else ""
        caveat += f"; Skills written by {writer}" if writer else ""
        caveat += "; Skills made elsewhere" if entry.outside else ""
        for column, row in entry.figures.items():
            if row.value is not None:
                ends = "none" if row.low is None else f"{row.low:z.4f} to {row.high:z.4f}"
                yield entry, column, round(row.value, 4) + 0.0, f"95% interval {ends}{caveat}"


def _setting(entry: Entry) -> str:
    return ", ".join(f"{name} {value}" for name, value in entry.like.items())


def _dumped(value: Any) -> bytes:
    return yaml.safe_dump(value, allow_unicode=True, width=1000).encode()
