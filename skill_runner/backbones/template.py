"""Turns chats into tokens, and tokens into replies, for the engines that run in process."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from jinja2 import TemplateError

from skill_runner.backbones.interface import Chat, stem_of
from skill_runner.backbones.reasoning import BLOCKS, FINAL_CHANNEL, left_open
from skill_runner.errors import SkillLeakError

Tokens = tuple[int, ...]

# Some templates write today's date into the prompt, which would change the replies overnight.
# This macro hides the function that they call for it. It takes the usual format codes.
_TODAY = datetime(2025, 12, 15, 12)
_FIXED_CLOCK = (
    "{% macro strftime_now(format) %}{{ format | replace('%-', '%') | replace('%e', '%d')"
    + "".join(f" | replace('%{code}', '{_TODAY:%{code}}')" for code in "aAbBcdFHIjmMpSTxXyYzZ")
    + " }}{% endmacro %}\n"
)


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


def _control_marks(tokenizer: Any) -> re.Pattern[str]:
    """Match special tokens, and the switches such as /think that this model obeys in a message."""
    added = tokenizer.added_tokens_decoder.values()
    reasoning = {*BLOCKS, *BLOCKS.values()}
    marks = [token.content for token in added if token.special or token.content in reasoning]
    source = tokenizer.get_chat_template()
    marks += re.findall(r"""["'](/[a-z_]+)["']""", source)
    if "enable_thinking" in source:  # Qwen3 obeys these itself, unseen by its template
        marks += ["/think", "/no_think"]
    # Only the first character is taken, so that a mark inside another is found too.
    return re.compile(f"(?={'|'.join(map(re.escape, marks)) or '(?!)'})(.)", re.DOTALL)


class ChatTemplate:
    """A model's chat template. With `think`, the model may reason before an unconstrained reply."""

    def __init__(self, tokenizer: Any, name: str, think: bool = False) -> None:
        if not tokenizer.chat_template:
            raise SkillLeakError(
                f"{name} has no Jinja chat template. Use an instruct or chat model that has one, "
                "or serve this one and name it as openai:NAME."
            )
        self.tokenizer, self._name, self._think = tokenizer, name, think
        self.tokens_of = lru_cache(maxsize=1024)(self._tokens_of)
        self._control_marks = _control_marks(tokenizer)
        self._source = _FIXED_CLOCK + tokenizer.get_chat_template()
        self._has_system_role = self._keeps_system_message()
        self._before_answer = self._text_before_answer()

    def encode(self, chat: Chat, answer_at_once: bool = False) -> Prompt:
        """Encode a chat. With `answer_at_once`, the next token is the first of the answer."""
        think = self._think and not answer_at_once
        text = self._render(chat, think)
        opening, closing = left_open(text)
        if not think:
            text, opening = text + (f"{closing}\n\n" if opening else self._before_answer), ""
        tokens = self.tokens_of(text)
        blank = self.tokens_of(self._render(stem_of(chat), think))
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

    def _render(self, chat: Chat, think: bool) -> str:
        chat = [{**message, "content": self._as_text(message["content"])} for message in chat]
        try:
            return self._apply(chat if self._has_system_role else fold_system(chat), think)
        except TemplateError as error:
            raise SkillLeakError(f"The chat template of {self._name} refused: {error}") from error

    def _as_text(self, content: str) -> str:
        """Breaks up control marks in a message, which could end its turn or switch the model."""
        return self._control_marks.sub(r"\1 ", content)

    def _apply(self, chat: Chat, think: bool = False) -> str:
        return self.tokenizer.apply_chat_template(
            chat,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=think,
            chat_template=self._source,
        )

    def _text_before_answer(self) -> str:
        """What skips the reasoning of a model that would start it unasked, and has no switch."""
        question = {"role": "user", "content": "Hi"}
        prompt = self._render([question], think=False)
        for opening, closing in BLOCKS.items():
            earlier = {"role": "assistant", "content": f"{opening}reasoned{closing}answered"}
            try:
                history = self._apply([question, earlier, question])
            except TemplateError:  # as gpt-oss does, over channels in a message
                continue
            # Such a template drops earlier reasoning, or asks for some in its own system message.
            reasons = ("answered" in history and "reasoned" not in history) or opening in prompt
            skipped = prompt.rstrip().endswith(closing) or prompt != self._render([question], True)
            if reasons and not skipped and closing != FINAL_CHANNEL:
                return f"{opening}\n\n{closing}\n\n"
        in_channels = FINAL_CHANNEL in self._source
        return FINAL_CHANNEL if in_channels and not prompt.endswith(FINAL_CHANNEL) else ""

    def _keeps_system_message(self) -> bool:
        """Some templates refuse a system message, and some drop it without a word."""
        chat = [{"role": "system", "content": "kept-or-not"}, {"role": "user", "content": "Hi"}]
        try:
            return "kept-or-not" in self._apply(chat)
        except TemplateError:
            return False
