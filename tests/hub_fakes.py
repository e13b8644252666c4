"""Scripted runs on the built-in data, ways to tamper with their bundles, and a stand-in Hub."""

import base64
import hashlib
import json
import re
import socket
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from skill_runner import Backbone
from skill_runner.hashing import derive_seed
from skill_runner.hub.bundle import fingerprint
from skill_runner.persona import data
from skill_runner.scoring import vocab
from tests.conftest import cli, read_jsonl, write_jsonl
from tests.cross_user_fakes import Chooser
from tests.fakes import LastWordJudge, ScriptedEngine


class HashEmbedder:
    checkpoint = "hash"

    def embed(self, texts):
        return np.eye(64)[[derive_seed(text) % 64 for text in texts]]


@contextmanager
def scripted_models(engine=None, judge=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "skill_runner.runs.folder.load_model",
            lambda spec, cache, **_: Backbone(engine or ScriptedEngine(), cache),
        )
        for module in ("persona.run", "persona.score", "persona.rejudge"):
            patch.setattr(
                f"skill_runner.{module}.load_judge", lambda *_, **__: judge or LastWordJudge()
            )
        patch.setattr(vocab, "embedder_for", lambda cells: HashEmbedder())
        yield


@pytest.fixture(scope="module", autouse=True)
def data_read_once():
    traces, profiles = cache(data.read_traces), cache(data.read_profiles)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(data, "read_traces", lambda path, users: traces(path, tuple(users)))
        patch.setattr(data, "read_profiles", profiles)
        yield


def submitted(root, name, track, *options, engine=None):
    """Runs into root/runs/name, and gives its bundle, root/results/name."""
    run, bundle = root / "runs" / name, root / "results" / name
    with scripted_models(engine or (Chooser() if track == "cross-user" else None)):
        done = cli("run", track, "--model", "any", "--out", run, *options)
    assert done.exit_code == 0, done.output
    done = cli("submit", run, "--out", bundle, "--dataset", "lab/skill-leak")
    assert done.exit_code == 0, done.output
    return bundle


def edit(path, change):
    """`change` alters the file's JSON, or its list of rows, in place."""
    if path.suffix == ".jsonl":
        change(rows := read_jsonl(path))
        write_jsonl(path, rows)
    else:
        change(value := json.loads(path.read_bytes()))
        path.write_text(json.dumps(value))


def reseal(bundle):
    """Makes the manifest agree with the files, as anyone can."""

    def rehash(manifest):
        for name in manifest["files"]:
            manifest["files"][name] = fingerprint((bundle / name).read_bytes())

    edit(bundle / "bundle.json", rehash)


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Hub(BaseHTTPRequestHandler):
    """The calls that huggingface_hub makes to create, read and commit small files."""

    def do_HEAD(self):
        repo, name = re.fullmatch(r"/(.*)/resolve/\w+/(.*)", self.path).groups()
        files = self.server.repos.get(repo if repo.count("/") == 2 else f"models/{repo}")
        if files is None or name not in files:
            code = "RepoNotFound" if files is None else "EntryNotFound"
            return self.reply(404, b"", {"X-Error-Code": code})
        etag = hashlib.sha1(files[name]).hexdigest()
        return self.reply(200, files[name], {"ETag": etag, "X-Repo-Commit": "a" * 40})

    do_GET = do_HEAD

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, reply = 401, {"error": "Invalid credentials"}
        if self.headers["Authorization"] == "Bearer hf_test":
            status, reply = self.answer([json.loads(line) for line in body.splitlines()])
        self.reply(status, json.dumps(reply).encode())

    def answer(self, lines):
        asked, address = lines[0], f"http://127.0.0.1:{self.server.server_port}"
        if self.path == "/api/validate-yaml":
            return 200, {}
        if self.path == "/api/repos/create":
            repo = f"{asked['type']}s/{asked['organization']}/{asked['name']}"
            status = 409 if repo in self.server.repos else 200
            self.server.repos.setdefault(repo, {})
            self.server.created[repo] = asked
            return status, {"url": f"{address}/{repo}"}
        repo, action = re.match(r"/api/(.*)/(preupload|commit)/main", self.path).groups()
        if repo not in self.server.repos:
            return 404, {"error": "Repository not found"}
        if action == "preupload":
            plain = {"uploadMode": "regular", "shouldIgnore": False}
            return 200, {"files": [{"path": each["path"], **plain} for each in asked["files"]]}
        files = {x["value"]["path"]: base64.b64decode(x["value"]["content"]) for x in lines[1:]}
        page = f"{address}/{repo.removeprefix('models/')}"
        reply = {"commitUrl": f"{page}/commit/{'b' * 40}", "commitOid": "b" * 40}
        if self.path.endswith("create_pr=1"):
            self.server.pulls.append((repo, files))
            return 200, {**reply, "pullRequestUrl": f"{page}/discussions/1"}
        self.server.repos[repo] |= files
        return 200, reply

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _loopback_only(host, *more, look_up=socket.getaddrinfo):
    assert host == "127.0.0.1"
    return look_up(host, *more)


@contextmanager
def serving_hub():
    """Points the real client at a server on loopback, with a made-up token."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.repos, server.created, server.pulls = {}, {}, []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        with pytest.MonkeyPatch.context() as patch:
            address = f"http://127.0.0.1:{server.server_port}"
            patch.setattr("huggingface_hub.constants.ENDPOINT", address)
            files = address + "/{repo_id}/resolve/{revision}/{filename}"
            patch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
            patch.setattr(socket, "getaddrinfo", _loopback_only)
            patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
            patch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
            patch.setenv("HF_TOKEN", "hf_test")
            yield server
    finally:
        server.shutdown()
        server.server_close()
