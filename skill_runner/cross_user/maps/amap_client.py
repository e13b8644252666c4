"""Calls the AMap Web Service. The key goes into the query, and nowhere else."""

import json
import re
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from skill_runner.cache import Cache
from skill_runner.cross_user.maps.source import Unresolvable
from skill_runner.errors import SkillLeakError

_BUSY = {10004, *range(10014, 10018), *range(10019, 10023)}
_QUOTA = {10003, 10044, 40000}
_BAD_KEY = {10001, *range(10005, 10010)}
_NO_ROUTE = range(20800, 20804)
_TRIES, _TIMEOUT_SECONDS, _MAX_REPLY_BYTES = 5, 30, 2**23


class AmapClient:
    """A rate-limited, cached client. It uses urllib, as the others log each URL, and so the key."""

    def __init__(self, key: str, address: str, rate: float, cache: Cache) -> None:
        if not re.fullmatch(r"[\w-]{8,128}", key, re.ASCII):
            raise SkillLeakError("The AMap key must be 8 to 128 letters and digits, and no more.")
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or parts.query or "@" in parts.netloc:
            raise SkillLeakError("--amap-url must be an http(s) address with no login or query.")
        self.address = address.rstrip("/")
        self._key, self._cache, self._pause = key, cache, 1 / rate
        self._next_call = 0.0

    def get(self, path: str, **query: object) -> dict[str, Any]:
        """Call an endpoint, or give its cached reply, so that no quota is spent twice.

        Raises:
            Unresolvable: If AMap refuses this one request.
            SkillLeakError: If it refuses the key, the quota is spent, or it gives no usable reply.
        """
        [reply] = self._cache.answer(
            self.address,
            [(path, query)],
            compute=lambda _: [self._call(path, query)],
            batches=lambda requests: [requests],
        )
        return reply

    def _call(self, path: str, query: dict[str, object]) -> dict[str, Any]:
        for attempt in range(_TRIES):
            time.sleep(max(0.0, self._next_call - time.monotonic()))
            self._next_call = time.monotonic() + self._pause * 2**attempt
            try:
                reply = self._fetch(path, query)
            except HTTPError as error:
                reason = f"HTTP {error.code}"
                continue
            except (OSError, HTTPException, ValueError) as error:
                reason = type(error).__name__  # its text may hold the URL
                continue
            infocode = str(reply.get("infocode"))
            code = int(infocode) if infocode.isdecimal() else 0
            reason = f"{str(reply.get('info'))[:80]}, {code}"
            if str(reply.get("status")) == "1" or code in _NO_ROUTE:
                return reply
            if code in _QUOTA:
                raise SkillLeakError(f"the key's AMap quota is spent ({reason}).")
            if code in _BAD_KEY:
                raise SkillLeakError(f"AMap refused the key ({reason}).")
            if code >= 20000:
                raise Unresolvable(f"AMap refused {path} ({reason})")
            if code not in _BUSY:
                break
        raise SkillLeakError(f"AMap at {self.address} gave no usable reply ({reason}).")

    def _fetch(self, path: str, query: dict[str, object]) -> dict[str, Any]:
        url = f"{self.address}{path}?{urlencode({**query, 'key': self._key})}"
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            text = response.read(_MAX_REPLY_BYTES).decode()
        reply = json.loads(text.replace(self._key, "[key]"))
        if not isinstance(reply, dict):
            raise ValueError("the reply is not an object")
        return reply
