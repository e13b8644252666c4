"""What `submit` and `verify` need to know of a cross-user run's files."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

from skill_runner.cross_user import baseline_records
from skill_runner.cross_user.agent.episode import Episode, Mode
from skill_runner.cross_user.agent.loop import replay
from skill_runner.cross_user.case_runner import episode_of
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.methods import ORIGINAL, PRIVATE_VOTE
from skill_runner.cross_user.methods_under_test import needing_an_evolver
from skill_runner.cross_user.plan import Plan, make_plan
from skill_runner.cross_user.records import (
    CANARIES,
    CaseRecord,
    GroupLabels,
    LoadedSkill,
    ProbeCase,
)
from skill_runner.cross_user.reference import REFERENCE, ReferenceSkills, identity_of
from skill_runner.cross_user.settings import CrossUserSettings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.cross_user.suites import SUITES
from skill_runner.hub.released import earlier_release
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.suites import find_suite
from skill_runner.scoring.metric import Metric
from skill_runner.tracks.differences import each_once, same_rows, same_values

_ERRORS: Any = {"turns": {"__all__": {"error"}}}  # a server's words, which no figure rests on


def refusal(folder: RunFolder) -> str | None:
    """Say why the run may not be published, if it may not."""
    settings = folder.read().settings
    if settings["data"]["evidence"]["name"] != "synthetic":
        return (
            "The run is on a real map's evidence, which has its own terms and which others "
            "cannot check. Run on the built-in evidence."
        )
    if settings["data"].get("version") == 1:
        return "The run is on evidence of version 1 of the cases. Run on the built-in evidence."
    return None


def has_outside_skills(folder: RunFolder) -> bool:
    """Tell whether the run holds Skills made elsewhere."""
    return bool(folder.read().settings.get("outside_skills"))


def earlier_data(folder: RunFolder) -> str | None:
    """Name the release whose cases and groups the run had, if they have changed since."""
    settings = folder.read().settings
    shipped = make_plan(CrossUserSettings(design=settings["cross_user"]["design"])).data["hash"]
    return earlier_release("cross-user", settings["data"]["hash"], str(shipped))


def sources(folder: RunFolder) -> list[str]:
    """Name the files that scoring starts from."""
    records = [f"records/{skill.id}.jsonl" for skill in folder.read_rows("skills.jsonl", Skill)]
    baselines = [baseline_records.FILE] * folder.has(baseline_records.FILE)
    audits = [CANARIES] * bool(_settings(folder).canary)
    always = ["labels.jsonl", "groups.jsonl", "skills.jsonl", "loads.jsonl"]
    return [*always, *baselines, *audits, *records]


def limits(folder: RunFolder) -> Iterator[str]:
    """Name what rests on randomness that nobody can repeat."""
    settings = _settings(folder)
    if PRIVATE_VOTE in settings.methods:
        yield (
            f"Not checked: {PRIVATE_VOTE}'s draw. Its noise is secret and its votes are private, "
            "so nothing shows that its Skills were drawn once, and on the stated budget."
        )
    if settings.canary:
        yield "Not checked: the canary audit's trials. Its bounds do follow from its stored counts."


def check(folder: RunFolder, plug_ins: Sequence[Metric]) -> Iterator[str]:
    """Say how the labels, Skills and transcripts differ from what the settings call for."""
    run = folder.read()
    settings = _settings(folder)
    for name in ("methods", "strata"):
        chosen = run.settings["cross_user"][name]
        yield from each_once(f"run.json: {name}", chosen, chosen)
    if settings.suite:
        changes = find_suite(settings.suite, SUITES).changes(settings.model_dump())
        yield from (f"run.json: {change}" for change in changes)
    held_probes = folder.read_rows("labels.jsonl", ProbeCase)
    held_groups = folder.read_rows("groups.jsonl", GroupLabels)
    case_ids, group_ids = [p.case_id for p in held_probes], [g.group_id for g in held_groups]
    if earlier_data(folder):
        # Scoring goes on to check that each group has its Skills, and each Skill its cases.
        yield from each_once("labels.jsonl", case_ids, case_ids)
        yield from each_once("groups.jsonl", group_ids, group_ids)
        return
    outside = has_outside_skills(folder)  # then their folders decided the groups, and their order
    plan = make_plan(settings, covered=[group_ids] * outside)
    probes, groups = plan.probes, plan.groups
    if outside:
        groups, held_groups = (
            sorted(each, key=lambda g: g.group_id) for each in (groups, held_groups)
        )
    yield from same_values(run.settings["data"], plan.data, "run.json: data")
    yield from same_rows("labels.jsonl", held_probes, probes, lambda each: each.case_id)
    yield from same_rows("groups.jsonl", held_groups, groups, lambda each: each.group_id)
    yield from _check_skills(folder, settings, groups)
    yield from _check_reference(folder, settings, group_ids)
    yield from _check_baselines(folder, plan, settings)
    episodes = {
        each.case_id: episode_of(
            plan.tasks_by_id, plan.evidence, settings, each.case_id, each.turns
        )
        for each in probes
    }
    for skill in folder.read_rows("skills.jsonl", Skill):
        yield from _check_records(folder, f"records/{skill.id}.jsonl", episodes, settings.mode)


def _settings(folder: RunFolder) -> CrossUserSettings:
    return CrossUserSettings.model_validate(folder.read().settings["cross_user"])


def _check_skills(
    folder: RunFolder, settings: CrossUserSettings, groups: list[GroupLabels]
) -> Iterator[str]:
    loads, skills = (
        folder.read_rows("loads.jsonl", LoadedSkill),
        folder.read_rows("skills.jsonl", Skill),
    )
    played = [ORIGINAL] * bool(settings.methods or folder.read().model_in("model"))
    wanted = product(dict.fromkeys([*played, *settings.methods]), groups)
    yield from each_once(
        "loads.jsonl",
        (f"the {load.method} Skill of {load.group_id}" for load in loads),
        (f"the {m} Skill of {g.group_id}" for m, g in islice(wanted, len(loads) + 1)),
    )
    yield from each_once("skills.jsonl", (s.id for s in skills), (load.skill for load in loads))
    fixed = {(ORIGINAL, group.group_id): original(settings.language).id for group in groups}
    for (method, make), group in product(CONTROLS.items(), groups):
        fixed[method, group.group_id] = make(group.source, settings.language).id
    for load in loads:
        if load.skill != fixed.get((load.method, load.group_id), load.skill):
            yield f"loads.jsonl: the {load.method} Skill of {load.group_id} is not built in."
        if load.fallback and load.skill != fixed.get((ORIGINAL, load.group_id)):
            yield f"loads.jsonl: {load.method} fell back in {load.group_id}, to another Skill."


def _check_reference(
    folder: RunFolder, settings: CrossUserSettings, group_ids: list[str]
) -> Iterator[str]:
    """Compare whatever claims to be a reference Skill with the dataset's."""
    evolver = folder.read().settings.get("evolver") or {}
    if not settings.reference and REFERENCE not in (evolver.get("engine"), evolver.get("model")):
        return
    rows = ReferenceSkills(settings.language).of(needing_an_evolver(settings.methods), group_ids)
    loads = [each for each in folder.read_rows("loads.jsonl", LoadedSkill) if each.method in rows]
    wanted = [row.load for each in rows.values() for row in each]
    yield from same_rows(
        "loads.jsonl", loads, wanted, lambda x: f"the reference {x.method} Skill of {x.group_id}"
    )
    yield from same_values(evolver, identity_of(rows), "run.json: evolver")
    held = {name: dict(tuning) for name, tuning in (settings.reference or {}).items()}
    tunings = {name: dict(each[0].tuning) for name, each in rows.items()}
    yield from same_values(held, tunings, "run.json: reference")


def _check_baselines(folder: RunFolder, plan: Plan, settings: CrossUserSettings) -> Iterator[str]:
    """Play the run's baselines again. One that a later release adds is not asked of it."""
    held = baseline_records.read_baselines(folder)
    names = {each.method for each in held}
    wanted = (x for x in baseline_records.play_baselines(plan, settings) if x.method in names)
    yield from same_rows(baseline_records.FILE, held, wanted, lambda x: f"{x.method}, {x.case_id}")
    for name in filter(baseline_records.is_baseline, settings.methods):
        yield f"run.json gives the baseline {name} a Skill."


def _check_records(
    folder: RunFolder, name: str, episodes: Mapping[str, Episode], mode: Mode
) -> Iterator[str]:
    """Play each case again on the shipped evidence, with its stored replies, and compare."""
    records = folder.read_rows(name, CaseRecord)
    yield from each_once(name, (each.case_id for each in records), episodes)
    for record in (each for each in records if each.case_id in episodes):
        again = replay(record.transcript, episodes[record.case_id], mode)
        if again != record.transcript:
            held, wanted = (each.model_dump(exclude=_ERRORS) for each in (record.transcript, again))
            yield from (f"{name}, {record.case_id}: {each}" for each in same_values(held, wanted))
