"""Holds a reply to the schema or the choices that it was asked for."""

import json

import jsonschema

from skill_runner.backbones.interface import Completion, Generation
from skill_runner.backbones.reasoning import without_reasoning

DISOBEYED = "the reply kept to neither the schema nor the choices"


def held_to(request: Generation, raw: Completion) -> Completion:
    """The answer, less any reasoning. One that breaks its schema or its choices has failed."""
    if raw.status == "ok" and request.constrained and (text := _conforming(request, raw.text)):
        return Completion(text)
    reply = without_reasoning(raw)
    if not request.constrained or reply.status == "failed":
        return reply
    if reply.status == "cut_off":
        return Completion.failure("the token limit was reached inside a constrained reply")
    text = _conforming(request, reply.text)
    return Completion(text) if text else Completion.failure(DISOBEYED)


def _conforming(request: Generation, text: str) -> str | None:
    if request.choices is not None:
        if text in request.choices:
            return text
        # A server that ignores the choices may still write one alone, as "Yes." for "yes".
        alike = [choice for choice in request.choices if _bare(choice) == _bare(text)]
        return alike[0] if len(alike) == 1 else None
    try:
        jsonschema.validate(json.loads(text), request.schema or {})
    except (ValueError, jsonschema.ValidationError):
        return None
    return text


def _bare(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip(" .*\"'").casefold()
