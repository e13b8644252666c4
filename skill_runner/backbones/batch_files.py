"""A folder of requests and replies in the OpenAI Batch format, and the ledger of both."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from skill_runner.backbones.chat_completions import read_completion, read_tokens
from skill_runner.backbones.interface import Completion
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_text
from skill_runner.inputs.json_rows import json_rows

Bodies = Mapping[str, Mapping[str, Any]]  # of requests, by custom_id

# OpenAI's limits for one file.
_MOST_REQUESTS, _MOST_BYTES = 50_000, 200 * 10**6
_LEDGER = "ledger.json"


class _Ledger(BaseModel):
    """Every id that was asked, with its reply once read. So a file of replies may be replaced."""

    format: Literal[1] = 1
    replies: dict[str, Completion | None] = {}
    request_files: list[str] = []
    uncounted: dict[str, tuple[int, int]] = {}  # each reply's tokens, until a run has taken them


class BatchFolder:
    """We write requests*.jsonl here. Every other file is taken as replies."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ledger = _Ledger()
        self._read_at: object = None

    def replies(self) -> Mapping[str, Completion | None]:
        """Every reply so far, by id. A faulty file is refused whole, naming its line."""
        if self._read_at != self._stamps():
            path = self.path / _LEDGER
            ledger = _Ledger.model_validate_json(path.read_bytes()) if path.exists() else _Ledger()
            self._ledger = ledger
            if fresh := dict(self._fresh_replies()):
                ledger.replies |= fresh
                self._withdraw_requests()
                self._save()
            self._read_at = self._stamps()
        return self._ledger.replies

    def ask(self, bodies: Bodies) -> list[Path]:
        """Replace the request files by these requests. Gives the files."""
        self._ledger.replies = {**dict.fromkeys(bodies), **self.replies()}
        self._withdraw_requests()
        texts = {
            f"requests{f'-{number}' if number > 1 else ''}.jsonl": text
            for number, text in enumerate(_request_files(bodies), 1)
        }
        self._ledger.request_files = list(texts)
        self._save()
        for name, text in texts.items():
            write_text(self.path / name, text)
        return [self.path / name for name in texts]

    def take_tokens(self, ids: Iterable[str]) -> list[tuple[int, int]]:
        """Give the tokens read and written for these replies. Each is given only once."""
        uncounted = self._ledger.uncounted
        if taken := [uncounted.pop(each) for each in ids if each in uncounted]:
            self._save()
            self._read_at = self._stamps()
        return taken

    def _fresh_replies(self) -> Iterator[tuple[str, Completion]]:
        places: dict[str, str] = {}
        known = self._ledger.replies
        for place, row in self._reply_rows():
            custom_id, reply = _parse_reply(place, row)
            if custom_id not in known:
                raise SkillLeakError(f"{place}: this run made no request {custom_id[:80]!r}.")
            if custom_id in places:
                raise SkillLeakError(f"{place}: {custom_id} is repeated from {places[custom_id]}.")
            if known[custom_id] not in (None, reply):
                raise SkillLeakError(f"{place}: {custom_id} is repeated, with another reply.")
            places[custom_id] = place
            if known[custom_id] is None:
                match row:
                    case {"response": {"status_code": 200, "body": dict(body)}}:
                        self._ledger.uncounted[custom_id] = read_tokens(body)
                yield custom_id, reply

    def _reply_rows(self) -> Iterator[tuple[str, Any]]:
        """A provider's file of errors may be empty."""
        ours = {self.path / name for name in (_LEDGER, *self._ledger.request_files)}
        for path in sorted(self._files() - ours):
            with path.open("rb") as file:
                for place, row in json_rows(str(path), file, json.detect_encoding(file.peek())):
                    yield f"{path}, {place}", row

    def _files(self) -> set[Path]:
        return {path for path in self.path.glob("[!.]*") if path.is_file()}

    def _withdraw_requests(self) -> None:
        """So that nobody pays for a request twice."""
        for name in self._ledger.request_files:
            (self.path / Path(name).name).unlink(missing_ok=True)
        self._ledger.request_files = []

    def _save(self) -> None:
        write_text(self.path / _LEDGER, self._ledger.model_dump_json())

    def _stamps(self) -> object:
        files = {path: path.stat() for path in self._files()}
        return {path: (stat.st_size, stat.st_mtime_ns) for path, stat in files.items()}


def _request_files(bodies: Bodies) -> Iterator[str]:
    """A file may name one model only."""
    for model in dict.fromkeys(body["model"] for body in bodies.values()):
        lines: list[str] = []
        size = 0
        for custom_id, body in bodies.items():
            if body["model"] != model:
                continue
            request = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions"}
            line = json.dumps({**request, "body": body}) + "\n"
            if lines and (len(lines) == _MOST_REQUESTS or size + len(line) > _MOST_BYTES):
                yield "".join(lines)
                lines, size = [], 0
            lines.append(line)
            size += len(line)
        yield "".join(lines)


def _parse_reply(place: str, row: Any) -> tuple[str, Completion]:
    match row:
        case {"custom_id": str(custom_id), "error": error} if error:
            return custom_id, Completion.failure(f"the batch reported an error: {error}"[:400])
        case {"custom_id": str(custom_id), "response": {"status_code": int(code)}} if code != 200:
            cause = f"the batch answered {code}: {row['response'].get('body')}"
            return custom_id, Completion.failure(cause[:400])
        case {"custom_id": str(custom_id), "response": {"body": {"choices": [choice, *_]}}} if (
            isinstance(choice, dict) and isinstance(choice.get("message"), dict)
        ):
            return custom_id, read_completion(choice)
    raise SkillLeakError(
        f"{place}: it is not a reply in the Batch format, which has a custom_id, and either a "
        "chat completion under response.body or an error."
    )
