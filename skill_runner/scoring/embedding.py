"""Sentence embeddings, with a model that suits the script."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from skill_runner.checkpoints import Checkpoint, loading

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def mostly_latin(texts: Iterable[str]) -> bool:
    """Tell whether at least four fifths of the letters are Latin."""
    letters = [char for text in texts for char in text if char.isalpha()]
    other = sum(
        not char.isascii() and "LATIN" not in unicodedata.name(char, "") for char in letters
    )
    return other <= 0.2 * len(letters)


class Embedder:
    """A sentence-transformers model, whose weights load at the first call."""

    def __init__(self, name: str = ENGLISH) -> None:
        self.checkpoint = Checkpoint.find(name)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Embed texts as unit vectors, so that a dot product is a cosine."""
        return self._model.encode(
            list(texts), batch_size=128, normalize_embeddings=True, show_progress_bar=False
        )

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        with loading(self.checkpoint.name):
            return SentenceTransformer(self.checkpoint.name, **self.checkpoint.pin)
