"""A natural language inference model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from skill_runner import hardware
from skill_runner.cache import chunks
from skill_runner.checkpoints import Checkpoint, loading
from skill_runner.errors import ContextError, SkillLeakError
from skill_runner.scoring.deberta import skip_unused_distances

_MAX_PAIR_TOKENS = 512


class NliModel:
    def __init__(self, name: str, revision: str | None = None) -> None:
        from transformers import AutoConfig

        self.checkpoint = Checkpoint.find(name, revision)
        self._arguments = {**self.checkpoint.pin, "trust_remote_code": False}
        with loading(name):
            config = AutoConfig.from_pretrained(name, **self._arguments)
        labels = {label.lower(): index for index, label in config.id2label.items()}
        if "entailment" not in labels:
            raise SkillLeakError(f"{name} is not an NLI model: it has no label named entailment.")
        self._label = labels["entailment"]

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Give the probability that each premise entails its hypothesis."""
        import torch

        scores: dict[tuple[str, str], float] = {}
        for batch in chunks(sorted(set(pairs), key=lambda pair: (len("".join(pair)), pair)), 32):
            tokenizer, model = self._loaded
            premises, hypotheses = map(list, zip(*batch, strict=True))
            inputs = tokenizer(premises, hypotheses, padding=True, return_tensors="pt")
            if inputs.input_ids.shape[1] > _MAX_PAIR_TOKENS:
                raise ContextError("A statement is too long for the NLI judge. Use --judge.")
            with torch.inference_mode():
                logits = model(**inputs.to(model.device)).logits
            scores.update(zip(batch, logits.softmax(1)[:, self._label].tolist(), strict=True))
        return [scores[pair] for pair in pairs]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        name = self.checkpoint.name
        with loading(name):
            tokenizer = AutoTokenizer.from_pretrained(name, **self._arguments)
            model = AutoModelForSequenceClassification.from_pretrained(
                name, dtype="float32", **self._arguments
            )
        skip_unused_distances(model)
        return tokenizer, model.to(hardware.best_device()).eval()
