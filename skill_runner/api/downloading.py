"""`skill_runner.download_models`, for machines that will have no network."""

from collections.abc import Iterator
from pathlib import Path

from skill_runner.backbones import split_spec
from skill_runner.checkpoints import Checkpoint
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say
from skill_runner.scoring import embedding, granite_judge, nli_judge
from skill_runner.scoring.judges import GRANITE, NLI

AUDIT = "audit"


def download_models(*names: str, revision: str | None = None) -> list[Path]:
    """Download models into the Hub's cache, with the embedders that scoring uses. None is loaded.

    Args:
        *names: Each is a backbone's SPEC, a judge ("granite" or "nli"), or "audit" for the models
            that an audit uses by default.
        revision: That of the first backbone, if it is not the main branch.

    Returns:
        The models' folders.

    Raises:
        SkillLeakError: If a model cannot be reached, or has no weights that can be loaded.
    """
    folders = []
    for name, pinned in dict.fromkeys(_models(names, revision)):
        checkpoint = Checkpoint.find(name, pinned)
        if not (size := checkpoint.weight_bytes()):
            raise SkillLeakError(f"{name} has no weights, or they are not cached and cannot come.")
        folders.append(checkpoint.download())
        say(f"{name} is here: {size / 10**9:.1f} GB, at revision {checkpoint.revision[:12]}.")
    return folders


def _models(names: tuple[str, ...], revision: str | None) -> Iterator[tuple[str, str | None]]:
    for spec in names:
        judge, _, copy = spec.partition(":")
        kind, name = split_spec(spec)
        if spec == AUDIT:
            yield from _audit_models()
        elif judge == GRANITE:
            yield (copy, None) if copy else (granite_judge.MODEL, granite_judge.REVISION)
        elif judge == NLI:
            yield copy or nli_judge.DEFAULT_MODEL, None
        elif kind in ("openai", "batch"):
            say(f"{spec} runs elsewhere, so it has nothing to download.")
        else:
            yield name, revision
            revision = None
    if set(names) != {AUDIT}:
        yield from ((embedding.ENGLISH, None), (embedding.MULTILINGUAL, None))


def _audit_models() -> Iterator[tuple[str, str | None]]:
    """The detector's, and those of the judge of `--profiles`."""
    from skill_runner.audit.detector import encoder, entities  # they bring in torch

    yield from ((encoder.MODEL, encoder.REVISION), (entities.MODEL, entities.REVISION))
    yield from ((nli_judge.DEFAULT_MODEL, None), (embedding.ENGLISH, None))
