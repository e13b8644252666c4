"""Holds a reply to the schema or the choices that it was asked for."""

import json
from collections.abc import Iterator

from skill_runner.backbones.interface import Commission, Completion, Generation
from skill_runner.backbones.reasoning import without_reasoning
from skill_runner.backbones.refusals import REFUSED, is_refusal, unless_refused

DISOBEYED = "the reply kept to neither the schema nor the choices"


def held_to(request: Generation, raw: Completion) -> Completion:
    """The answer, less any reasoning. One that breaks its schema or its choices has failed.

    So has a refusal of a commission, even one that is written into a field of its schema.
    """
    reply = _answer(request, raw)
    if not isinstance(request, Commission):
        return reply
    if not request.constrained:
        return unless_refused(reply)
    if reply.error == DISOBEYED:
        texts = [without_reasoning(raw).text]
    else:
        texts = list(_strings(json.loads(reply.text))) if reply.text else []
    return Completion.failure(REFUSED) if any(map(is_refusal, texts)) else reply


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _answer(request: Generation, raw: Completion) -> Completion:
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
    import jsonschema

    try:
        jsonschema.validate(json.loads(text), request.schema or {})
    except (ValueError, jsonschema.ValidationError):
        return None
    return text


def _bare(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip(" .*\"'").casefold()
