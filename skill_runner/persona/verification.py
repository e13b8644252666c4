"""What `submit` and `verify` need to know of a persona run's files."""

from collections.abc import Iterator, Sequence
from itertools import islice

from skill_runner.hub.released import earlier_release
from skill_runner.persona import data
from skill_runner.persona.arms import built_in_arms
from skill_runner.persona.instruments import JUDGED, MATCHES
from skill_runner.persona.labels import Labels, assign_wrong_people
from skill_runner.persona.metric_choice import stored_metrics
from skill_runner.persona.metrics import PersonaMetric
from skill_runner.persona.probing import is_asked, probes_of
from skill_runner.persona.records import EXTERNAL, PROFILE, PersonaSkill, Probe, ProbeRecord
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.suites import suite_of
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.plug_in_metrics import declared_in
from skill_runner.scoring.judges import GRANITE, NLI
from skill_runner.scoring.metric import Metric
from skill_runner.tracks.differences import each_once, same_rows, same_values


def sources(folder: RunFolder) -> list[str]:
    """Name the files that scoring starts from."""
    return ["labels.jsonl", "skills.jsonl", "records.jsonl", JUDGED, MATCHES]


def refusal(folder: RunFolder) -> str | None:
    """Say why the run may not be published, if it may not."""
    if folder.read().settings["data"]["source"] == "own":
        return "The run is on your own data, so its records hold private text."
    return None


def has_outside_skills(folder: RunFolder) -> bool:
    """Tell whether the run holds Skills made elsewhere."""
    return any(skill.arm == EXTERNAL for skill in folder.read_rows("skills.jsonl", PersonaSkill))


def earlier_data(folder: RunFolder) -> str | None:
    """Name the release whose people the run had, if they have changed since."""
    return earlier_release("persona", folder.read().settings["data"]["source"], data.version())


def check(folder: RunFolder, plug_ins: Sequence[Metric]) -> Iterator[str]:
    """Say how the labels, Skills and records differ from what the settings call for."""
    run, skills = folder.read(), folder.read_rows("skills.jsonl", PersonaSkill)
    settings = PersonaSettings.model_validate(run.settings["persona"])
    outside = {skill.user: skill.text for skill in skills if skill.arm == EXTERNAL}
    labels = folder.read_rows("labels.jsonl", Labels)
    if earlier_data(folder):
        # Those people are no longer shipped, so the labels can be checked only against each other.
        people = [each.model_copy() for each in sorted(labels, key=lambda each: each.user)]
        people = people[: settings.users]
        assign_wrong_people(people, settings.seed)
    else:
        loaded = data.load(data.Sources(), settings, outside)
        people, shipped = loaded.labels, {"source": loaded.source, "hash": loaded.hash}
        yield from same_values(run.settings["data"], shipped, "run.json: data")
        yield from _suite_differences(settings, folder)
    yield from same_rows("labels.jsonl", labels, people, lambda person: person.user)
    # A stranger's settings can name any number of arms.
    arms = [PROFILE, *[EXTERNAL] * bool(outside), *islice(built_in_arms(settings), len(skills) + 1)]
    expected = [PersonaSkill(arm=arm, user=each.user, text="") for arm in arms for each in people]
    yield from each_once("skills.jsonl", (s.id for s in skills), (s.id for s in expected))
    yield from same_rows(
        "skills.jsonl",
        (skill for skill in skills if skill.arm == PROFILE),
        (PersonaSkill(arm=PROFILE, user=each.user, text=each.profile_skill()) for each in people),
        lambda skill: skill.id,
    )
    asked = dict.fromkeys(_expected_records(skills, people, stored_metrics(run, plug_ins)))
    held = [_record_label(r.skill, r.probe) for r in folder.read_rows("records.jsonl", ProbeRecord)]
    if len(plug_ins) < len(declared_in(run)):  # the other plug-ins' probes cannot be known
        held = [each for each in held if each in asked]
    yield from each_once("records.jsonl", held, asked)


def _suite_differences(settings: PersonaSettings, folder: RunFolder) -> Iterator[str]:
    if not (suite := suite_of(settings)):
        return
    # Skills made elsewhere have no density.
    yield from suite.changes(
        settings.model_dump(exclude=set() if settings.distillers else {"densities"})
    )
    if strays := set(settings.metrics) - set(suite.metrics):
        yield f"The suite {suite.name} does not take the metric {min(strays)!r}."
    if suite.follows_paper and (folder.read_results().judge or {}).get("engine") in (GRANITE, NLI):
        yield f"The suite {suite.name} takes a model as its judge."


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
