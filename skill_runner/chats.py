"""The type of a chat, which readers make and backbones take."""

from collections.abc import Mapping, Sequence

Chat = Sequence[Mapping[str, str]]  # each message has a `role` and its `content`
