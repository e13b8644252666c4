"""Reads chats with a model's lower layers alone, and gives the state that they end in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from skill_runner.backbones.hf_engine import TransformersEngine
from skill_runner.backbones.interface import Chat, ModelOptions


class Reader(TransformersEngine):
    """It has no output layer, so it neither generates nor scores."""

    def __init__(self, name: str, layers: int, options: ModelOptions) -> None:
        super().__init__(name, options)
        self._layers = layers

    @torch.inference_mode()
    def states(self, chats: Sequence[Chat], last: int) -> np.ndarray:
        """Each chat's mean state over its `last` tokens. What chats share is read once."""
        states = self._trie.outputs([self.template.encode(chat) for chat in chats], last)
        self._require_finite(bool(states.isfinite().all()))
        return states.float().mean(1).cpu().numpy()

    def _load(self, **arguments: Any) -> Any:
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # it would list every weight that is left out
        try:
            model = super()._load(num_hidden_layers=self._layers, **arguments)
        finally:
            transformers.logging.set_verbosity(verbosity)
        model.lm_head = torch.nn.Identity()
        return model
