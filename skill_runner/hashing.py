"""Stable hashes, for cache keys, provenance and seeds."""

import hashlib
import json

from pydantic_core import to_jsonable_python


def digest(*parts: object) -> str:
    """Give the SHA-256 of the parts, written as JSON."""
    # Keys keep their order: a JSON schema's order of properties changes what a model writes.
    return hashlib.sha256(json.dumps(parts, default=to_jsonable_python).encode()).hexdigest()


def derive_seed(*parts: object) -> int:
    """Derive a seed from the parts. It has 31 bits, which every engine and server accepts."""
    return int(digest(*parts)[:8], 16) >> 1
