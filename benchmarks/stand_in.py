"""An OpenAI-compatible server on loopback that answers at once, so that the harness shows."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._send({"data": []})

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form, number = json.loads(body).get("response_format"), zlib.crc32(body)
        text = f"I would take number {number}."
        if form:
            text = json.dumps(_filled(form["json_schema"]["schema"], text, number))
        self._send({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})

    def log_message(self, *_: Any) -> None:
        """Keep the benchmark's output clean."""

    def _send(self, reply: object) -> None:
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _filled(form: Mapping[str, Any], text: str, number: int) -> object:
    if "properties" in form:
        return {name: _filled(each, text, number) for name, each in form["properties"].items()}
    return form["enum"][number % len(form["enum"])] if "enum" in form else text


@contextmanager
def serving() -> Iterator[str]:
    """Run the server, and give its base URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
