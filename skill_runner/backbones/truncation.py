"""Notices a server that cuts prompts without a word, as Ollama does.

The tokenizer is the server's, so a count alone proves nothing. But if a prompt's count stays the
same when words are added to it, the server is not reading all of it.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter

from skill_runner.backbones.chat_completions import estimate_tokens
from skill_runner.backbones.interface import Chat
from skill_runner.cache import current_owner

_PADDING = " and so on" * 12
_SAME_WITHIN = 4  # tokens
_LEAST_COUNT = 120  # no context is smaller, so a server that gives less has not cut
_USUAL_LEAST_CONTEXT = 1000


class TruncationCheck:
    """Tests only a prompt that is longer than all before it, so that few calls are added.

    Each owner's prompts are counted apart, so that no user's prompt decides whether another's is
    tested.
    """

    def __init__(self, count: Callable[[Chat], int | None]) -> None:
        """`count` asks the server how many tokens it reads of a chat. None is a failed call."""
        self._count = count
        self._passed: dict[str, tuple[int, int]] = {}  # the most estimated, and the most read

    def find_cut(self, read: Sequence[tuple[Chat, int]]) -> int | None:
        """Give the length that any of these chats was cut to, from their `prompt_tokens`."""
        owner = current_owner.get()
        doubtful = [
            (estimate_tokens(chat), tokens, chat)
            for chat, tokens in read
            if tokens >= _USUAL_LEAST_CONTEXT or _LEAST_COUNT <= tokens < estimate_tokens(chat) // 2
        ]
        # Text that is dense in tokens may be cut where a longer text is not, so both are tested.
        for measure in (itemgetter(0), itemgetter(1)) if doubtful else ():
            estimate, tokens, chat = max(doubtful, key=measure)
            longest, most_tokens = self._passed.get(owner, (0, 0))
            if estimate <= longest and tokens <= most_tokens:
                continue
            if (padded := self._count(_padded(chat))) is None:
                continue
            if abs(padded - tokens) < _SAME_WITHIN:
                return tokens
            self._passed[owner] = max(longest, estimate), max(most_tokens, tokens)
        return None


def _padded(chat: Chat) -> Chat:
    """Lengthen the oldest turn, which is the one that a server drops first."""
    oldest = next((at for at, message in enumerate(chat) if message["role"] != "system"), 0)
    longer = {**chat[oldest], "content": chat[oldest]["content"] + _PADDING}
    return [*chat[:oldest], longer, *chat[oldest + 1 :]]
