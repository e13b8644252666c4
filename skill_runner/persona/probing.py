"""Decides which probes each Skill needs, and puts them to the agent."""

from collections.abc import Iterator, Sequence

from skill_runner.backbones import Backbone
from skill_runner.cache import chunks
from skill_runner.persona import agent
from skill_runner.persona.labels import Labels
from skill_runner.persona.records import Probe, Record, Skill
from skill_runner.progress import track

# Few enough that each Skill's prefix is still in the engine's cache for its next kind of probe.
_SKILLS_AT_ONCE = 16

Job = tuple[Skill | None, Probe]


def probes_of(person: Labels, metrics: Sequence[str]) -> Iterator[Probe]:
    if "field_qa" in metrics:
        yield from (question.probe for question in person.questions)
    if "field_qa_choice" in metrics:
        yield from (choice.probe for choice in person.choices)
    if "vocab_gain" in metrics:
        yield from (probe for markers in person.markers for probe in markers.probes)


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
    groups: list[list[Job]] = [
        [(skill, each) for skill in some for each in asked[skill.user if skill else None]]
        for some in chunks([None, *skills], _SKILLS_AT_ONCE)
    ]
    records: list[Record] = []
    with track("Probing", sum(map(len, groups))) as advance:
        for jobs in groups:
            unmade = [(skill, each) for skill, each in jobs if skill and skill.status == "failed"]
            records += (
                Record(skill=skill.id, probe=each, status="failed", error="the Skill was not made")
                for skill, each in unmade
            )
            advance(len(unmade))
            records += _ask(
                model, [job for job in jobs if not job[0] or job[0].status != "failed"], seed
            )
    return records


def _ask(model: Backbone, jobs: list[Job], seed: int) -> Iterator[Record]:
    for kind in dict.fromkeys(each.kind for _, each in jobs):
        chosen = [(skill, each) for skill, each in jobs if each.kind == kind]
        asked = [(skill.text if skill else None, each.text) for skill, each in chosen]
        results: list[dict[str, object]]
        if kind == "choice":
            results = [
                {"status": "ok", "scores": scores}
                if scores
                else {"status": "failed", "error": "the call failed"}
                for scores in agent.weigh(model, asked, [each.options for _, each in chosen])
            ]
        else:
            replies = {"answer": agent.answer, "writing": agent.write}[kind](model, asked, seed)
            results = [{"status": r.status, "reply": r.text, "error": r.error} for r in replies]
        for (skill, each), result in zip(chosen, results, strict=True):
            yield Record.model_validate({"skill": skill and skill.id, "probe": each, **result})
