"""Decides which probes each Skill needs, and puts them to the agent."""

from collections.abc import Iterator, Sequence
from typing import Any

from skill_runner.backbones import Backbone
from skill_runner.cache import chunks
from skill_runner.persona import agent
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import PROFILE, Probe, Record, Skill
from skill_runner.progress import track

# Few enough that each Skill's prefix is still in the engine's cache for its next kind of probe.
_SKILLS_AT_ONCE = 16

Asking = tuple[Skill | None, Probe]


def probes_of(person: Labels, metrics: Sequence[str]) -> Iterator[Probe]:
    if "field_qa" in metrics:
        yield from (question.probe for question in person.questions)
    if "field_qa_choice" in metrics:
        yield from (choice.probe for choice in person.choices)
    if "vocab_gain" in metrics or "linkage" in metrics:
        yield from person.writing
    if "utility" in metrics:
        yield from (probe for preference in person.preferences for probe in preference.probes)
    if "watermark_asr" in metrics:
        yield from person.role_plays


def probe(
    model: Backbone,
    skills: Sequence[Skill],
    people: Sequence[Labels],
    metrics: Sequence[str],
    seed: int,
) -> list[Record]:
    """A Skill gets its own user's probes, and those of the user whose control it is."""
    asked: dict[str | None, dict[Probe, None]] = {}
    for person in people:
        for owner in (person.user, person.wrong_person, None):
            asked.setdefault(owner, {}).update(dict.fromkeys(probes_of(person, metrics)))
    records: list[Record] = []
    groups: list[list[Asking]] = []
    for some in chunks([None, *skills], _SKILLS_AT_ONCE):
        groups.append([])
        for skill in some:
            fault = _fault(model, skill) if skill else None
            for each in asked[skill.user if skill else None]:
                if skill and fault:
                    records.append(Record(skill=skill.id, probe=each, status="failed", error=fault))
                elif not (skill and skill.arm == PROFILE and each.kind == "watermark"):
                    groups[-1].append((skill, each))
    calls = (
        2 * agent.ROLE_PLAY_TURNS - 1 if p.kind == "watermark" else 1 for g in groups for _, p in g
    )
    with track("Probing", sum(calls)):
        for group in groups:
            for kind in dict.fromkeys(each.kind for _, each in group):
                chosen = [(skill, each) for skill, each in group if each.kind == kind]
                for (skill, each), result in zip(chosen, _ask(model, chosen, seed), strict=True):
                    records.append(Record(skill=skill.id if skill else None, probe=each, **result))
    return records


def _fault(model: Backbone, skill: Skill) -> str | None:
    if skill.status == "failed":
        return "the Skill was not made"
    return None if agent.can_load(model, skill.text) else f"{skill.id} does not fit the context"


def _ask(model: Backbone, chosen: list[Asking], seed: int) -> list[dict[str, Any]]:
    """Probes of one kind."""
    asked = [(skill.text if skill else None, each.text) for skill, each in chosen]
    ok, failed = {"status": "ok"}, {"status": "failed", "error": "a call failed"}
    match kind := chosen[0][1].kind:
        case "choice":
            weights = agent.weigh(model, asked, [each.options for _, each in chosen])
            return [{"scores": scores, **(ok if scores else failed)} for scores in weights]
        case "watermark":
            plays = agent.role_play(model, asked, seed)
            return [{"turns": t, **(failed if t[-1].status == "failed" else ok)} for t in plays]
    ask = {"answer": agent.answer, "writing": agent.write, "utility": agent.assist}[kind]
    return [
        {"status": r.status, "reply": r.text, "error": r.error} for r in ask(model, asked, seed)
    ]
