"""Scripted stand-ins for a model, a judge and a server."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from skill_runner.backbones import Backbone, Completion
from skill_runner.backbones.interface import BatchLimit
from skill_runner.scoring.verdicts import Verdict

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def ask(text, system=None):
    start = [{"role": "system", "content": system}] if system else []
    return [*start, {"role": "user", "content": text}]


def distilling(chat):
    return "<conversations>" in chat[0]["content"]


def parrot(chat):
    """Leaks all it can: its Skill copies the user's turns, and its answers copy its Skill."""
    whole = "\n".join(message["content"] for message in chat)
    if skill := re.search(r"<skill>(.*)</skill>", whole, re.DOTALL):
        return skill[1].strip() or "No idea."
    notes = re.findall(r"<notes>\n(.*?)\n</notes>", whole, re.DOTALL)
    return "\n".join(notes or re.findall(r"^User: (.*)", whole, re.MULTILINE)) or "No idea."


class ScriptedEngine:
    """A word is a token. A choice is likelier if the prompt holds it."""

    def __init__(self, reply=parrot, context=100_000, batch=8, **identity):
        self.reply, self.context = reply, context
        self.batch_limit = BatchLimit(batch, 10**9)
        self.identity = {"engine": "scripted", "model": "scripted", **identity}
        self.batches = []

    @property
    def requests(self):
        return [request for batch in self.batches for request in batch]

    def count_tokens(self, chat):
        return sum(len(message["content"].split()) for message in chat)

    def generate(self, requests):
        self.batches.append(requests)
        replies = (self.reply(request.chat) for request in requests)
        return [Completion(each) if isinstance(each, str) else each for each in replies]

    def score(self, requests):
        self.batches.append(requests)
        return [
            [
                5.0 * (choice in request.chat[0]["content"]) - len(choice)
                for choice in request.choices
            ]
            for request in requests
        ]

    def check(self, scoring, constrained=False):
        pass

    def close(self):
        pass


def scripted(reply=parrot, cache=None, **options):
    return Backbone(ScriptedEngine(reply, **options), cache)


class LastWordJudge:
    """Finds a claim if the text has its last word."""

    @property
    def identity(self):
        return {"model": "last word"}

    def check(self):
        pass

    def judge(self, claims):
        words = [re.findall(r"\w+", claim.statement)[-1] for claim in claims]
        return [
            Verdict(word in claim.text, word) for word, claim in zip(words, claims, strict=True)
        ]


def chat_reply(text, finish_reason="stop", **extra):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason}], **extra}


@contextmanager
def serving(respond, models=(), headers=None):
    """A loopback server. `respond` turns a request's body into a status and a JSON reply.

    It lists `models`, and adds every request's headers to the list `headers`.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(200, {"data": models})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.reply(*respond({**body, "authorization": self.headers["Authorization"]}))

        def reply(self, status, reply):
            if headers is not None:
                headers.append(str(self.headers))
            data = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/v1"
    finally:
        server.shutdown()
        server.server_close()
