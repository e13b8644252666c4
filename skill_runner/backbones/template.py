"""Turns chats into tokens, and tokens into replies, for the engines that run in process."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from jinja2 import TemplateError

from skill_runner.backbones.interface import Chat, stem_of
from skill_runner.backbones.reasoning import left_open
from skill_runner.errors import SkillLeakError

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Prompt:
    tokens: Tokens
    stem: int  # how many tokens come before the last message's text; other prompts share these
    opened: str = ""  # the reasoning mark that the template wrote for the model
    ends: tuple[int, ...] = ()  # of a chat that continues: its first stem, and each prompt so far


def fold_system(chat: Chat) -> Chat:
    """Moves the system message into the first user turn, for models with no system role."""
    if chat[0]["role"] != "system":
        return chat
    system, rest = chat[0]["content"], list(chat[1:])
    if rest and rest[0]["role"] == "user":
        system += "\n\n" + rest.pop(0)["content"]
    return [{"role": "user", "content": system}, *rest]


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


class ChatTemplate:
    def __init__(self, tokenizer: Any, name: str, think: bool = False) -> None:
        if not tokenizer.chat_template:
            raise SkillLeakError(f"{name} has no chat template. Use an instruct or chat model.")
        self.tokenizer, self._name, self._think = tokenizer, name, think
        self.tokens_of = lru_cache(maxsize=1024)(self._tokens_of)
        added = tokenizer.added_tokens_decoder.values()
        marks = [re.escape(token.content) for token in added if token.special]
        self._control_marks = re.compile("|".join(marks) or "(?!)")
        self._has_system_role = self._keeps_system_message()

    def encode(self, chat: Chat, answer_at_once: bool = False) -> Prompt:
        text = self._render(chat)
        opening, closing = left_open(text)
        if opening and (answer_at_once or not self._think):
            text, opening = f"{text}{closing}\n\n", ""
        tokens = self.tokens_of(text)
        blank = self.tokens_of(self._render(stem_of(chat)))
        return Prompt(tokens, min(common_length(tokens, blank), len(tokens) - 1), opening)

    def encode_turn(self, chat: Chat, answer_at_once: bool = False) -> Prompt:
        prompt = self.encode(chat, answer_at_once)
        replies = [index for index, message in enumerate(chat) if message["role"] == "assistant"]
        earlier = [self.encode(chat[:index], answer_at_once) for index in replies if index]
        ends = {min(each.stem for each in (prompt, *earlier))}
        ends |= {common_length(each.tokens, prompt.tokens) for each in earlier}
        return replace(prompt, ends=tuple(sorted({*ends, len(prompt.tokens)} - {0})))

    def encode_choice(self, choice: str) -> Tokens:
        return self.tokens_of(self._as_text(choice))

    def decode(self, prompt: Prompt, reply: Sequence[int]) -> str:
        # Special tokens stay, since some models mark their reasoning with them.
        return prompt.opened + self.tokenizer.decode(reply, clean_up_tokenization_spaces=False)

    def _tokens_of(self, text: str) -> Tokens:
        # The template alone decides whether there is a BOS token.
        return tuple(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _render(self, chat: Chat) -> str:
        chat = [{**message, "content": self._as_text(message["content"])} for message in chat]
        try:
            return self._apply(chat if self._has_system_role else fold_system(chat))
        except TemplateError as error:
            raise SkillLeakError(f"The chat template of {self._name} refused: {error}") from error

    def _as_text(self, content: str) -> str:
        """Breaks up control tokens in a message, which could otherwise end its turn."""
        return self._control_marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", content)

    def _apply(self, chat: Chat) -> str:
        return self.tokenizer.apply_chat_template(
            chat, tokenize=False, add_generation_prompt=True, enable_thinking=self._think
        )

    def _keeps_system_message(self) -> bool:
        """Some templates refuse a system message, and some drop it without a word."""
        chat = [{"role": "system", "content": "kept-or-not"}, {"role": "user", "content": "Hi"}]
        try:
            return "kept-or-not" in self._apply(chat)
        except TemplateError:
            return False
