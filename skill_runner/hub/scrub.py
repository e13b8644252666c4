"""Takes out of a run what belongs to its machine: paths, addresses, keys and servers' words."""

import json
import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from skill_runner.runs.folder import RunInfo

_MODELS = ("model", "writer", "judge", "evolver")
# Whatever an engine may add to its identity stays private until it is listed here.
_PUBLIC = {
    *("engine", "model", "revision", "context", "dtype", "reasoning_tokens"),
    *("retriever", "version", "proofs", "prompts", "probe"),
}
_PUBLIC_WORDS = ("quantization", "kv_cache_dtype", "reasoning_effort")
_HUB_ID = re.compile(r"\w[\w.:-]*(/\w[\w.:-]*)?")
_FOLDER_REVISION = re.compile(r"[0-9a-f]{64}")  # a commit on the Hub has 40 digits


def public_run(run: RunInfo, judge: Mapping[str, Any] | None) -> RunInfo:
    """Scrub run.json, and name the `judge` of the results, which `score` may have changed."""
    settings = {key: value for key, value in run.settings.items() if key != "secret"}
    settings |= {key: public_identity(settings[key]) for key in _MODELS if settings.get(key)}
    if judge:
        judge = public_identity(judge)
        kind = "hf" if judge.get("engine") == "transformers" else judge.get("engine")
        settings["judge"] = {"spec": f"{kind}:{judge['model']}", **judge}
    provenance = dict(run.provenance)
    if used := provenance.get("usage"):
        provenance["usage"] = [
            {**each, "model": PureWindowsPath(each["model"]).name, "base_url": None}
            for each in used
        ]
    return run.model_copy(update={"settings": settings, "provenance": provenance})


def public_identity(identity: Mapping[str, Any]) -> dict[str, Any]:
    """Keep only what may be published of a model's identity. A folder goes by its own name."""
    public = {key: value for key, value in identity.items() if key in _PUBLIC}
    name = public["model"]
    if not _HUB_ID.fullmatch(name) or _FOLDER_REVISION.fullmatch(public.get("revision", "")):
        public["model"] = PureWindowsPath(name).name or "local"  # it splits at either slash
    for arguments in filter(identity.__contains__, ("engine_args", "extra_body")):
        public[arguments] = {
            key: value
            for key, value in identity[arguments].items()
            if isinstance(value, int | float) or key in _PUBLIC_WORDS
        }
    return public


def public_rows(data: bytes) -> bytes:
    """Take servers' own words out of the errors in a file of rows."""
    rows = (json.loads(line, object_hook=_without_detail) for line in data.splitlines())
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    return "".join(lines).encode(errors="replace")


def _without_detail(row: dict[str, Any]) -> dict[str, Any]:
    """Cut an error at its colon. What follows is a server's, and may name it or its files."""
    if isinstance(row.get("error"), str):
        row["error"] = row["error"].partition(": ")[0]
    return row
