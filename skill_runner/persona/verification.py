"""What `submit` and `verify` need to know of a persona run's files."""

from collections.abc import Iterator, Sequence
from itertools import islice

from skill_runner.persona import data
from skill_runner.persona.arms import built_in_arms
from skill_runner.persona.instruments import JUDGED, MATCHES
from skill_runner.persona.labels import Labels
from skill_runner.persona.metric_choice import stored_metrics
from skill_runner.persona.metrics import PersonaMetric
from skill_runner.persona.probing import is_asked, probes_of
from skill_runner.persona.records import EXTERNAL, PROFILE, PersonaSkill, Probe, ProbeRecord
from skill_runner.persona.settings import PersonaSettings
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.plug_in_metrics import declared_in
from skill_runner.scoring.metric import Metric
from skill_runner.tracks.differences import each_once, same_rows, same_values
from skill_runner.tracks.entries import EXTERNAL_SKILLS


def sources(folder: RunFolder) -> list[str]:
    """Name the files that scoring starts from."""
    return ["labels.jsonl", "skills.jsonl", "records.jsonl", JUDGED, MATCHES]


def refusal(folder: RunFolder) -> str | None:
    """Say why the run may not be published, if it may not."""
    if folder.read().settings["data"]["source"] == "own":
        return "The run is on your own data, so its records hold private text."
    if any(skill.arm == EXTERNAL for skill in folder.read_rows("skills.jsonl", PersonaSkill)):
        return EXTERNAL_SKILLS
    return None


def check(folder: RunFolder, plug_ins: Sequence[Metric]) -> Iterator[str]:
    """Say how the labels, Skills and records differ from what the settings call for."""
    run, skills = folder.read(), folder.read_rows("skills.jsonl", PersonaSkill)
    settings = PersonaSettings.model_validate(run.settings["persona"])
    people = data.load(data.Sources(), settings)
    shipped = {"source": people.source, "hash": people.hash}
    yield from same_values(run.settings["data"], shipped, "run.json: data")
    labels = folder.read_rows("labels.jsonl", Labels)
    yield from same_rows("labels.jsonl", labels, people.labels, lambda person: person.user)
    # A stranger's settings can name any number of arms.
    arms = [PROFILE, *islice(built_in_arms(settings), len(skills) + 1)]
    expected = [
        PersonaSkill(arm=arm, user=each.user, text="") for arm in arms for each in people.labels
    ]
    yield from each_once("skills.jsonl", (s.id for s in skills), (s.id for s in expected))
    yield from same_rows(
        "skills.jsonl",
        (skill for skill in skills if skill.arm == PROFILE),
        (
            PersonaSkill(arm=PROFILE, user=each.user, text=each.profile_skill())
            for each in people.labels
        ),
        lambda skill: skill.id,
    )
    asked = dict.fromkeys(_expected_records(skills, people.labels, stored_metrics(run, plug_ins)))
    held = [_record_label(r.skill, r.probe) for r in folder.read_rows("records.jsonl", ProbeRecord)]
    if len(plug_ins) < len(declared_in(run)):  # the other plug-ins' probes cannot be known
        held = [each for each in held if each in asked]
    yield from each_once("records.jsonl", held, asked)


def _expected_records(
    skills: Sequence[PersonaSkill], people: Sequence[Labels], metrics: Sequence[PersonaMetric]
) -> Iterator[str]:
    loaded: dict[str | None, list[PersonaSkill]] = {}
    for skill in skills:
        loaded.setdefault(skill.user, []).append(skill)
    for person in people:
        probes = list(probes_of(person, metrics))
        yield from (_record_label(None, probe) for probe in probes)
        for skill in loaded.get(person.user, []) + loaded.get(person.wrong_person, []):
            yield from (_record_label(skill.id, each) for each in probes if is_asked(skill, each))


def _record_label(skill: str | None, probe: Probe) -> str:
    options = f" {list(probe.options)}" if probe.options else ""
    return f"the {probe.kind} probe {probe.text!r}{options} for {skill or 'no Skill'}"
