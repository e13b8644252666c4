"""A run's folder: its lock, its settings, its provenance and its cache."""

import gzip
import json
import platform
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from skill_runner import hardware
from skill_runner.backbones import Backbone, Model, load_model
from skill_runner.backbones.usage import Usage, metered, totals
from skill_runner.cache import Cache
from skill_runner.errors import SkillLeakError
from skill_runner.files import make_private_folder, write_text
from skill_runner.inputs.tables import describe
from skill_runner.runs.results import FORMAT as RESULTS_FORMAT
from skill_runner.runs.results import Results, Scored

FORMAT = 2  # format 1 is a part of it: a persona run always had a model, never a writer or a suite
BUNDLE = "bundle.json"
_CACHE = "cache.sqlite"
_MAX_BYTES = 2**30
_LIBRARIES = ("skill-leak", "torch", "transformers", "sentence-transformers", "vllm", "openai")
_OURS = (".lock", ".run.json.partial")

Stored = TypeVar("Stored", bound=BaseModel)


class RunInfo(BaseModel):
    """What run.json holds."""

    format: int = FORMAT
    settings: dict[str, Any]  # whatever decides the results
    provenance: dict[str, Any]
    notes: list[str] = []

    def model_in(self, role: str) -> str | None:
        """The name of the `model`, `writer` or `evolver`, if the run had one."""
        return str(held["model"]) if (held := self.settings.get(role)) else None


class RunFolder:
    """Reads a run's folder or a bundle. To write, enter it: that takes its lock.

    A killed process leaves no lock behind.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._open = ExitStack()

    @classmethod
    def of_run(cls, path: Path) -> Self:
        """Open a folder that must already hold a run, or raise a `SkillLeakError`."""
        if not path.exists():
            raise SkillLeakError(f"There is no folder {path}.")
        if (folder := cls(path)).is_new:
            raise SkillLeakError(f"{path} is not a run's folder or a bundle: it has no run.json.")
        return folder

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise SkillLeakError(f"{self.path} is a file, not a folder.")
        if self.is_bundle:
            raise SkillLeakError(
                f"{self.path} is a bundle, which is never changed. To score it again, copy it "
                f"and delete the copy's {BUNDLE}."
            )
        make_private_folder(self.path)
        if any(each.name not in _OURS for each in self.path.iterdir()) and self.is_new:
            raise SkillLeakError(
                f"{self.path} holds other files, and no run. Choose an empty folder."
            )
        try:
            self._open.enter_context(FileLock(self.path / ".lock", timeout=0, mode=0o600))
        except Timeout:
            raise SkillLeakError(
                f"Another run is using {self.path}. Wait for it, or choose another folder."
            ) from None
        self._open.callback(self._record_usage, self._open.enter_context(metered()))
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def is_new(self) -> bool:
        return not (self.path / "run.json").exists()

    @property
    def is_bundle(self) -> bool:
        return (self.path / BUNDLE).exists()

    @cached_property
    def cache(self) -> Cache:
        return self._open.enter_context(closing(Cache(self.path / _CACHE)))

    def open_model(self, model: Model) -> Backbone:
        """Open a model whose answers this run keeps. Its weights load at the first call."""
        return load_model(model.spec, cache=self.cache, **model.options.model_dump())

    def refuse_changes(self, settings: Mapping[str, Any]) -> None:
        """Raise a `SkillLeakError` that shows how these settings differ from the folder's."""
        if self.is_new:
            return
        stored = self.read().settings
        before = {key: stored.get(key) for key in settings}
        if changes := list(_differences(before, json.loads(json.dumps(settings)))):
            raise SkillLeakError(
                f"{self.path} was made with other settings: {'; '.join(changes)}. "
                "Use those, or another --out."
            )

    def begin(
        self, settings: Mapping[str, Any], notes: Sequence[str] = (), reuse: Path | None = None
    ) -> None:
        """Start or resume the run. `reuse` is an earlier run, whose answers it starts with."""
        self.refuse_changes(settings)
        if self.is_new:
            self.path.chmod(0o700)
            run = RunInfo(settings=dict(settings), provenance=_provenance(), notes=list(notes))
            write_text(self.path / "run.json", run.model_dump_json(indent=1) + "\n")
        if reuse and not (self.path / _CACHE).exists():
            # An answer is keyed on its model and its whole request, so any run may use it.
            with RunFolder(reuse):
                copy = shutil.copy(reuse / _CACHE, self.path / f".{_CACHE}.partial")
            Path(copy).replace(self.path / _CACHE)

    def store(self, scored: Scored) -> None:
        """Write what scoring gave."""
        for name, text in scored.as_text().items():
            write_text(self.path / name, text)

    def read(self) -> RunInfo:
        """Read run.json, or raise a `SkillLeakError` if it is damaged or of a later format."""
        run = self.read_one("run.json", RunInfo)
        self.require_format(run.format, FORMAT)
        return run

    def read_results(self) -> Results:
        """Read results.json as it is stored. `Registry.migrated` brings format 1 up to date."""
        held = self.read_one("results.json", Results)
        self.require_format(held.format, RESULTS_FORMAT)
        return held

    def require_format(self, held: int, latest: int) -> None:
        """Raise a `SkillLeakError` unless a file's format is one that this release knows."""
        if not 1 <= held <= latest:
            raise SkillLeakError(f"{self.path} has format {held}. Upgrade skill-leak to open it.")

    def read_one(self, name: str, model: type[Stored]) -> Stored:
        """Read a JSON file, or raise a `SkillLeakError` that names the fault."""
        return self._parse(name, self.read_bytes(name), model)

    def read_rows(self, name: str, model: type[Stored]) -> list[Stored]:
        """Read a file of JSON lines, or raise a `SkillLeakError` that names the faulty line."""
        lines = enumerate(self.read_bytes(name).splitlines(), 1)
        return [self._parse(f"{name}, line {number}", line, model) for number, line in lines]

    def has(self, name: str) -> bool:
        return (self.path / name).is_file() or (self.path / f"{name}.gz").is_file()

    def read_bytes(self, name: str) -> bytes:
        """Read a file, or the NAME.gz that a large bundle holds in its place."""
        if (path := self.path / name).is_file():
            return path.read_bytes()
        if not self.has(name):
            advice = "" if self.is_bundle else " Repeat its run command to finish it."
            raise SkillLeakError(f"{self.path} has no {name}.{advice}")
        try:
            with gzip.open(f"{path}.gz") as file:
                if file.seek(_MAX_BYTES + 1) > _MAX_BYTES:
                    raise SkillLeakError(f"{path}.gz unpacks to over 1 GiB.")
                file.rewind()
                return file.read()
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise SkillLeakError(f"{path}.gz is damaged: {error}.") from None

    def _record_usage(self, accounts: list[Usage]) -> None:
        """Add to run.json what the models used, however the work ended."""
        if totals(accounts) and not self.is_new:
            run = self.read()
            earlier = map(Usage.model_validate, run.provenance.get("usage", ()))
            run.provenance["usage"] = totals([*earlier, *accounts])
            write_text(self.path / "run.json", run.model_dump_json(indent=1) + "\n")

    def _parse(self, place: str, data: bytes, model: type[Stored]) -> Stored:
        try:
            return model.model_validate_json(data)
        except ValidationError as error:
            raise SkillLeakError(f"{self.path / place} is damaged: {describe(error)}.") from None


def require_answers(reuse: Path | None) -> None:
    """Raise a `SkillLeakError` if a run that is to be reused has no cache."""
    if reuse and not (reuse / _CACHE).is_file():
        raise SkillLeakError(f"{reuse} has no answers to reuse. Name an earlier run's folder.")


def _differences(before: Any, after: Any, name: str = "") -> Iterator[str]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), f"{name}.{key}".lstrip("."))
    elif before != after:
        yield f"{name} was {json.dumps(before)[:80]}, and is now {json.dumps(after)[:80]}"


def _provenance() -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return {"versions": versions, "hardware": hardware.describe()}
