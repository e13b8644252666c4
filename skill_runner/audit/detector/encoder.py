"""The frozen multilingual encoder that the detector's networks read from."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from skill_runner.audit.detector.networks import LAYERS
from skill_runner.checkpoints import loading

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
_TOKENS_A_BATCH = 2048


class Encoded(NamedTuple):
    ids: Tensor
    offsets: np.ndarray  # each token's start and end in the text


class Encoder:
    def __init__(self) -> None:
        import transformers
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        transformers.logging.disable_progress_bar()
        with loading(MODEL):
            file = hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)
            self._tokenizer = Tokenizer.from_file(file)
            self._model = transformers.XLMRobertaModel.from_pretrained(
                MODEL, revision=REVISION, dtype=torch.float32
            ).requires_grad_(False)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(512)  # sentences are divided well short of this

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = self._tokenizer.encode_batch(texts)
        return [Encoded(torch.tensor(each.ids), np.array(each.offsets)) for each in encodings]

    def embeddings(self, ids: Tensor) -> Tensor:
        """Each token's features out of context."""
        return _with_rarity(ids, self._model.embeddings.word_embeddings(ids))

    def states(self, ids: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's features in its sentence, and a unit vector for the sentence's meaning."""
        layers = self._model(ids, present.long(), output_hidden_states=True).hidden_states
        meanings = torch.nn.functional.normalize(layers[-1][:, 0])
        return _with_rarity(ids, *(layers[each] for each in LAYERS)), meanings


def batches(encoded: Sequence[Encoded]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Sentences of like length: their indexes, their padded ids, and which of those are tokens."""
    left = sorted(range(len(encoded)), key=lambda at: len(encoded[at].ids))
    while left:
        size = max(1, _TOKENS_A_BATCH // len(encoded[left[-1]].ids))
        batch, left[-size:] = left[-size:], []
        ids = pad_sequence([encoded[at].ids for at in batch], True, padding_value=1)
        lengths = torch.tensor([len(encoded[at].ids) for at in batch])
        yield batch, ids, torch.arange(ids.shape[1]) < lengths[:, None]


def _with_rarity(ids: Tensor, *states: Tensor) -> Tensor:
    """The vocabulary is in order of frequency."""
    return torch.cat([*states, ids[..., None].log1p()], 2)


@cache
def encoder() -> Encoder:
    return Encoder()
