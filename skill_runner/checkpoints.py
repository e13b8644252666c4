"""Finds a model on the Hub or in a folder, and pins its revision, without loading weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hashing import digest


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Checkpoint":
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


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each loader and file format has errors of its own
        reason = " ".join(str(error).split())[:300]
        raise SkillLeakError(
            f"Cannot load the model {name!r}. It must be a model's folder, or a Hub ID that you "
            f"can reach and have access to. ({reason})"
        ) from error
