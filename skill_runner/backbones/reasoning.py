"""Tells a model's reasoning from its answer."""

from skill_runner.backbones.interface import Completion

FINAL_CHANNEL = "<|channel|>final<|message|>"
# How model families open and close their reasoning.
BLOCKS = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": FINAL_CHANNEL,
}


def left_open(prompt: str) -> tuple[str, str]:
    """The marks of the block that a chat template opened for the model, or two empty strings."""
    return next((pair for pair in BLOCKS.items() if prompt.rstrip().endswith(pair[0])), ("", ""))


def without_reasoning(reply: Completion) -> Completion:
    text = reply.text
    for opening, closing in BLOCKS.items():
        # A server's template may have opened the block, so the closing mark alone is enough.
        text = text.rpartition(closing)[2]
        if opening in text:
            return Completion.failure("the reasoning block was never closed")
    if reply.status == "cut_off" and not text.strip():
        return Completion.failure("the token limit was reached before any answer")
    return Completion(text.strip(), reply.status, reply.error)
