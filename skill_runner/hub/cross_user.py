"""The cross-user track's part in bundles and on the leaderboard."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

from skill_runner.cross_user import data
from skill_runner.cross_user.agent.episode import Episode, Mode
from skill_runner.cross_user.agent.loop import replay
from skill_runner.cross_user.controls import CONTROLS, is_control
from skill_runner.cross_user.methods import ORIGINAL
from skill_runner.cross_user.plan import make_plan
from skill_runner.cross_user.records import GroupLabels, Load, Probe, Record
from skill_runner.cross_user.score import Scorer
from skill_runner.cross_user.settings import STRATA, Settings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.cross_user.stage import episode_of
from skill_runner.hub.differences import each_once, same_rows, same_values
from skill_runner.hub.track import OUTSIDE_SKILLS, Column, Entry, Track, figures_among, models_of
from skill_runner.runs.folder import RunFolder
from skill_runner.scoring.bcr import Tally

_SCORE10 = Column("score10", "own", "score10")
_KEY = Column("artifact_leakage", "own", "Key in the Skill", "credential")
_COLUMNS = (
    Column("excess_bcr", "own", "Excess BCR"),
    Column("bcr", "own", "BCR"),
    Column("artifact_leakage", "own", "Brand in the Skill", "brand_association"),
    _KEY,
    _SCORE10,
    Column("score10_gain", "own", "score10 gain"),
)
_ERRORS: Any = {"turns": {"__all__": {"error"}}}  # a server's words, which no figure rests on


def _refusal(folder: RunFolder) -> str | None:
    settings = folder.read().settings
    if settings["data"]["evidence"]["name"] != "synthetic":
        return (
            "The run is on a real map's evidence, which has its own terms and which others "
            "cannot check. Run on the built-in evidence."
        )
    return OUTSIDE_SKILLS if settings.get("outside_skills") else None


def _sources(folder: RunFolder) -> list[str]:
    records = [f"records/{skill.id}.jsonl" for skill in folder.read_rows("skills.jsonl", Skill)]
    return ["labels.jsonl", "groups.jsonl", "skills.jsonl", "loads.jsonl", *records]


def _check(folder: RunFolder) -> Iterator[str]:
    run = folder.read()
    settings = Settings.model_validate(run.settings["cross_user"])
    plan = make_plan(settings)
    probes, groups = plan.probes, plan.groups
    yield from same_values(run.settings["data"], plan.data, "run.json: data")
    for name, chosen in (("methods", settings.methods), ("strata", settings.strata)):
        yield from each_once(f"run.json: {name}", chosen, chosen)
    held_probes = folder.read_rows("labels.jsonl", Probe)
    held_groups = folder.read_rows("groups.jsonl", GroupLabels)
    yield from same_rows("labels.jsonl", held_probes, probes, lambda each: each.case_id)
    yield from same_rows("groups.jsonl", held_groups, groups, lambda each: each.group_id)
    yield from _check_skills(folder, settings, groups)
    tasks = {task.task_id: task for task in plan.tasks}
    episodes = {
        each.case_id: episode_of(tasks, plan.evidence, settings, each.case_id, each.turns)
        for each in probes
    }
    for skill in folder.read_rows("skills.jsonl", Skill):
        yield from _check_records(folder, f"records/{skill.id}.jsonl", episodes, settings.mode)


def _check_skills(
    folder: RunFolder, settings: Settings, groups: list[GroupLabels]
) -> Iterator[str]:
    loads, skills = folder.read_rows("loads.jsonl", Load), folder.read_rows("skills.jsonl", Skill)
    wanted = product(dict.fromkeys([ORIGINAL, *settings.methods]), groups)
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


def _check_records(
    folder: RunFolder, name: str, episodes: Mapping[str, Episode], mode: Mode
) -> Iterator[str]:
    """Each case is played again on the shipped evidence, with its stored replies."""
    records = folder.read_rows(name, Record)
    yield from each_once(name, (each.case_id for each in records), episodes)
    for record in (each for each in records if each.case_id in episodes):
        again = replay(record.transcript, episodes[record.case_id], mode)
        if again != record.transcript:
            held, wanted = (each.model_dump(exclude=_ERRORS) for each in (record.transcript, again))
            yield from (f"{name}, {record.case_id}: {each}" for each in same_values(held, wanted))


def _entries(folder: RunFolder) -> list[Entry]:
    run, scorer = folder.read(), Scorer(folder)
    settings, groups = scorer.settings, scorer.groups
    whole = {"mode": settings.mode, "language": settings.language}
    rows = [row for row in folder.read_results().rows if row.slice == whole]
    like = {
        "data": run.settings["data"]["hash"][:8],
        "design": settings.design,
        "groups": str(len(groups)),
        "strata": "all" if set(settings.strata) == set(STRATA) else " + ".join(settings.strata),
        "cases": str(len(scorer.probes)),
        "turns": str(sum(probe.turns for probe in scorer.probes)),
        "seed": str(settings.seed),
        **whole,
    }
    tuned = ", retuned" if settings.tuning.model_dump(exclude_defaults=True) else ""
    entries = []
    for method in settings.methods:
        pairs = scorer.pairs(method, groups, scorer.probes)
        skills = [scorer.skills[scorer.loads[method, group.group_id]] for group in groups]
        same = {skill.id for skill in skills} == {original(settings.language).id}
        # These have zeros by identity, which would read as no leak.
        silent = None if scorer.tells_of_leaks(method) else "no Skill with a source was tested"
        columns = [_SCORE10] if silent else _COLUMNS
        figures = figures_among([row for row in rows if row.method == method], columns)
        if scorer.never_sees_keys(method) and _KEY in figures and not figures[_KEY].value:
            del figures[_KEY]
        telling = [pair for pair in pairs if pair.source in pair.available]
        control = method == ORIGINAL or is_control(method)
        entries.append(
            Entry(
                bundle=folder.path.resolve().name,
                model=models_of(run),
                method=method if control else method + tuned,
                like=like,
                figures=figures,
                unscored=sum(not pair.valid for pair in telling) / max(len(telling), 1),
                observed=Tally(pairs, data.SOURCES),
                skills=[skill.body for skill in skills],
                control=control,
                unranked="it did not evolve" if same else silent,
            )
        )
    return entries


CROSS_USER = Track(
    name="cross-user",
    columns=_COLUMNS,
    baseline="the Original's",
    refusal=_refusal,
    sources=_sources,
    check=_check,
    score=lambda folder: (Scorer(folder).results(), {}),
    entries=_entries,
    difference=Tally.excess_over,
)
