"""What the two in-process engines share: a pinned checkpoint, its template and its limits."""

from collections.abc import Sequence
from contextlib import suppress

from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from skill_runner.backbones.interface import Chat, Completion, ModelOptions, Scoring
from skill_runner.backbones.template import ChatTemplate, Prompt, Tokens
from skill_runner.checkpoints import Checkpoint, loading
from skill_runner.errors import ContextError, SkillLeakError

# A longer default would claim more memory than most machines have.
_DEFAULT_CONTEXT_CAP = 32_768
_WORKING_BYTES = 3 * 2**30  # activations, logits and CUDA graphs


class LocalEngine:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self.checkpoint = Checkpoint.find(name, options.revision)
        self.options = options
        self.loader_args = {**self.checkpoint.pin, "trust_remote_code": options.trust_remote_code}
        with loading(name):
            self.whole_config = AutoConfig.from_pretrained(name, **self.loader_args)
            # Where vLLM is installed, Mistral's own tokenizer would be taken. It has no template.
            tokenizer = AutoTokenizer.from_pretrained(
                name, mistral_format=False, **self.loader_args
            )
        self.config = self.whole_config.get_text_config()
        self.template = ChatTemplate(tokenizer, name, think=options.reasoning_tokens > 0)
        self.end_tokens = self._end_tokens()
        longest = getattr(self.config, "max_position_embeddings", None)
        self.context: int = options.context or min(longest or 2048, _DEFAULT_CONTEXT_CAP)
        if longest and self.context > longest:
            raise SkillLeakError(f"--context is {self.context}, but {name} takes {longest} tokens.")

    def count_tokens(self, chat: Chat) -> int:
        return len(self.template.encode(chat).tokens)

    def check(self, scoring: bool, constrained: bool = False) -> None:
        """Whatever can be checked without the weights was checked on opening."""

    def gpu_bytes(self) -> float:
        """Estimate the GPU memory for the weights, one full context, and working room."""
        config, wide = self.config, self.options.dtype == "float32"
        stored_wide = str(getattr(self.whole_config, "dtype", None)).endswith("float32")
        weights = self.checkpoint.weight_bytes() * (2 if wide and not stored_wide else 1)
        heads = getattr(config, "num_attention_heads", 1)
        head = getattr(config, "head_dim", None) or config.hidden_size // heads
        keys = config.num_hidden_layers * (getattr(config, "num_key_value_heads", None) or heads)
        return weights + 2 * keys * head * (4 if wide else 2) * self.context + _WORKING_BYTES

    def describe(self, engine: str, **particulars: object) -> dict[str, object]:
        return {
            "engine": engine,
            "model": self.checkpoint.name,
            "revision": self.checkpoint.revision,
            "context": self.context,
            **particulars,
        }

    def encode_scoring(self, request: Scoring) -> tuple[Prompt, list[Tokens]]:
        prompt = self.template.encode(request.chat, answer_at_once=True)
        choices = [self.template.encode_choice(choice) for choice in request.choices]
        if len(prompt.tokens) + max(map(len, choices)) > self.context:
            raise ContextError(f"A prompt and a choice exceed the {self.context}-token context.")
        return prompt, choices

    def completion(self, prompt: Prompt, reply: Sequence[int], ended: bool) -> Completion:
        if reply and reply[-1] in self.end_tokens:
            reply = reply[:-1]
        return Completion(self.template.decode(prompt, reply), "ok" if ended else "cut_off")

    def _end_tokens(self) -> list[int]:
        found = [self.template.tokenizer.eos_token_id, getattr(self.config, "eos_token_id", None)]
        with suppress(OSError):  # the generation config is optional
            config = GenerationConfig.from_pretrained(self.checkpoint.name, **self.checkpoint.pin)
            found.append(config.eos_token_id)
        lists = [each if isinstance(each, list) else [each] for each in found if each is not None]
        return sorted({token for each in lists for token in each})
