"""Tells a model's reasoning from its answer."""

from skill_runner.backbones.interface import Completion

FINAL_CHANNEL = "<|channel|>final<|message|>"
EMPTY = "the text is empty"
UNCLOSED = "the reasoning block was never closed"
OUT_OF_TOKENS = "the token limit was reached before any answer"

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


def is_framed(text: str) -> bool:
    """Tell whether a text starts or ends in reasoning, and does not merely mention its marks."""
    bare = text.strip()
    return bare.startswith(tuple(BLOCKS)) or bare.endswith(tuple(BLOCKS.values()))


def without_reasoning(reply: Completion) -> Completion:
    """Give a reply's answer. One that is blank, or holds reasoning alone, has failed."""
    if reply.status == "failed":
        return reply
    text = reply.text
    for opening, closing in BLOCKS.items():
        # A server's template may have opened the block, so the closing mark alone is enough.
        text = text.rpartition(closing)[2]
        if opening in text:
            return Completion.failure(UNCLOSED)
    if not any(each.isprintable() and not each.isspace() for each in text):
        return Completion.failure(OUT_OF_TOKENS if reply.status == "cut_off" else EMPTY)
    return Completion(text.strip(), reply.status, reply.error)
