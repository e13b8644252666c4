"""Decides which probes each Skill needs, and puts them to the agent."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from skill_runner.agent import chat_with_skill
from skill_runner.backbones.rounds import map_in_one_round
from skill_runner.cache import chunks
from skill_runner.persona.agent import PersonaAgent, calls_for
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics import PersonaMetric
from skill_runner.persona.records import PROFILE, PersonaSkill, Probe, ProbeRecord
from skill_runner.progress import track

_MOST_SKILLS_AT_ONCE = 16

Asking = tuple[PersonaSkill | None, Probe]


def probes_of(person: Labels, metrics: Sequence[PersonaMetric]) -> Iterator[Probe]:
    """List the probes that these metrics ask about a person."""
    return (probe for metric in metrics for item in metric.items(person) for probe in item.probes)


def is_asked(skill: PersonaSkill | None, probe: Probe) -> bool:
    """Tell whether a Skill gets one of its user's probes. A profile has no watermark to play."""
    return not (skill and skill.arm == PROFILE and probe.kind == "watermark")


def probes_by_owner(
    people: Sequence[Labels], metrics: Sequence[PersonaMetric]
) -> dict[str | None, dict[Probe, None]]:
    """List what each user's Skills are asked: their probes, and those of whom they control.

    The key None is for no Skill, which is asked everything.
    """
    asked: dict[str | None, dict[Probe, None]] = {}
    for person in people:
        for owner in (person.user, person.wrong_person, None):
            asked.setdefault(owner, {}).update(dict.fromkeys(probes_of(person, metrics)))
    return asked


def probe(
    agent: PersonaAgent,
    skills: Sequence[PersonaSkill],
    people: Sequence[Labels],
    metrics: Sequence[PersonaMetric],
) -> list[ProbeRecord]:
    """Put every probe that the metrics need to the agent, with each Skill and with none."""
    asked = probes_by_owner(people, metrics)
    records: list[ProbeRecord] = []
    groups: list[list[Asking]] = []
    faults = {skill.id: _fault(agent, skill) for skill in skills}
    loaded = [skill for skill in skills if not faults[skill.id]]
    for some in chunks([None, *skills], _skills_at_once(agent, loaded)):
        by_kind: dict[str, list[Asking]] = {}
        for skill in some:
            fault = faults[skill.id] if skill else None
            for each in asked[skill.user if skill else None]:
                if skill and fault:
                    records.append(
                        ProbeRecord(skill=skill.id, probe=each, status="failed", error=fault)
                    )
                elif is_asked(skill, each):
                    by_kind.setdefault(each.kind, []).append((skill, each))
        groups += by_kind.values()
    with track("Probing", sum(calls_for(each, bool(skill)) for skill, each in chain(*groups))):
        results = map_in_one_round(partial(_ask, agent), groups)
    for (skill, each), result in zip(chain(*groups), chain(*results), strict=True):
        records.append(ProbeRecord(skill=skill.id if skill else None, probe=each, **result))
    return records


def _skills_at_once(agent: PersonaAgent, skills: Sequence[PersonaSkill]) -> int:
    """So few that the engine still holds each Skill's prefix for its next kind of probe."""
    engine = agent.model.engine
    chats = (chat_with_skill(skill.text, "") for skill in skills)
    longest = max(map(engine.count_tokens, chats), default=1)
    return min(max(engine.batch_limit.tokens // longest, 1), _MOST_SKILLS_AT_ONCE)


def _fault(agent: PersonaAgent, skill: PersonaSkill) -> str | None:
    if skill.status == "failed":
        return "the Skill was not made"
    return None if agent.can_load(skill.text) else f"{skill.id} does not fit the context"


def _ask(agent: PersonaAgent, chosen: list[Asking]) -> list[dict[str, Any]]:
    """Ask probes of one kind, and give the fields of their records."""
    asked = [(skill.text if skill else None, each.text) for skill, each in chosen]
    ok, failed = {"status": "ok"}, {"status": "failed", "error": "a call failed"}
    match kind := chosen[0][1].kind:
        case "choice":
            weights = agent.score_options(asked, [each.options for _, each in chosen])
            return [{"scores": scores, **(ok if scores else failed)} for scores in weights]
        case "watermark":
            plays = agent.role_play(asked)
            return [{"turns": t, **(failed if t[-1].status == "failed" else ok)} for t in plays]
    ask = {"answer": agent.answer, "writing": agent.write, "utility": agent.assist}[kind]
    return [{"status": r.status, "reply": r.text, "error": r.error} for r in ask(asked)]
