"""Finds a model on the Hub or in a folder, and pins its revision, without loading weights."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest


@dataclass(frozen=True)
class Checkpoint:
    """A model's name or folder, with the revision that was found."""

    name: str
    revision: str

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Checkpoint":
        """Pin a Hub ID to its commit, or a folder to the hash of its files' sizes and times."""
        import transformers

        transformers.logging.disable_progress_bar()
        if Path(name).is_dir():
            files = sorted(path for path in Path(name).iterdir() if path.is_file())
            stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
            return cls(name, digest(stamps))
        from huggingface_hub import hf_hub_download

        with loading(name):
            return cls(
                name, Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
            )

    @property
    def pin(self) -> dict[str, str]:
        """Arguments that make a loader take this very revision."""
        return {} if Path(self.name).is_dir() else {"revision": self.revision}

    @property
    def source(self) -> str:
        """What to give a loader that fails offline unless it finds every file of a repository."""
        from huggingface_hub import is_offline_mode

        return str(self.download()) if is_offline_mode() else self.name

    def download(self) -> Path:
        """Fetch the files that loading needs, unless they are here, and give their folder."""
        if Path(self.name).is_dir():
            return Path(self.name)
        import huggingface_hub as hub

        with loading(self.name):
            if not hub.is_offline_mode():
                files = _needed(hub.list_repo_files(self.name, revision=self.revision))
                hub.snapshot_download(self.name, revision=self.revision, allow_patterns=files)
            return Path(
                hub.hf_hub_download(self.name, "config.json", revision=self.revision)
            ).parent

    def weight_bytes(self) -> int:
        """The size of the weights' files, which are downloaded if need be."""
        folder = self.download()
        weights = _weights([path.name for path in folder.iterdir()])
        return sum((folder / name).stat().st_size for name in weights)


def _weights(files: list[str]) -> list[str]:
    """One copy of the weights. A repository often holds them in several formats."""
    formats = (r"model[^/]*\.safetensors", r"[^/]+\.safetensors", r"pytorch_model[^/]*\.bin")
    copies = ([name for name in files if re.fullmatch(pattern, name)] for pattern in formats)
    return next(filter(None, copies), [])


def _needed(files: list[str]) -> list[str]:
    """The weights, the small files beside them, and a sentence-transformers model's modules."""
    small = r"[^/]+\.(json|jinja|txt|py|model|tiktoken)|additional_chat_templates/.+|\d+_\w+/.+"
    return [*_weights(files), *(name for name in files if re.fullmatch(small, name))]


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turn any error in loading a model into a `SkillLeakError` that names the model."""
    try:
        yield
    except Exception as error:  # each loader and file format has errors of its own
        reason = " ".join(str(error).split())[:300]
        raise SkillLeakError(
            f"Cannot load the model {name!r}. It must be a model's folder, or a Hub ID that you "
            f"can reach and have access to. ({reason})"
        ) from error
