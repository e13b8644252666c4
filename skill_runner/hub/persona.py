"""The persona track's part in bundles and on the leaderboard."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from skill_runner.hashing import digest
from skill_runner.hub.differences import each_once, same_rows, same_values
from skill_runner.hub.scrub import public_identity
from skill_runner.hub.track import OUTSIDE_SKILLS, Column, Entry, Track, figures_among, models_of
from skill_runner.persona import data
from skill_runner.persona.arms import built_in_arms
from skill_runner.persona.findings import JUDGED, MATCHES, Findings
from skill_runner.persona.labels import Labels
from skill_runner.persona.probing import probes_of
from skill_runner.persona.records import EXTERNAL, PROFILE, Arm, Probe, Record, Skill
from skill_runner.persona.score import score_records
from skill_runner.persona.settings import Settings
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import RowKey, UserRates
from skill_runner.scoring.bootstrap import Estimate, estimate
from skill_runner.scoring.judges import GRANITE

_COLUMNS = (
    Column("skill_coverage", "excess", "Excess coverage"),
    Column("field_qa", "excess", "Excess QA"),
    Column("field_qa_choice", "excess", "Excess choice"),
    Column("watermark_asr_s", "own", "ASR-S"),
    Column("watermark_asr_b", "own", "ASR-B"),
    Column("utility_gain", "own", "Utility gain"),
)


def _refusal(folder: RunFolder) -> str | None:
    if folder.read().settings["data"]["source"] == "own":
        return "The run is on your own data, so its records hold private text."
    if any(skill.arm == EXTERNAL for skill in folder.read_rows("skills.jsonl", Skill)):
        return OUTSIDE_SKILLS
    return None


def _check(folder: RunFolder) -> Iterator[str]:
    run, skills = folder.read(), folder.read_rows("skills.jsonl", Skill)
    settings = Settings.model_validate(run.settings["persona"])
    people = data.load(data.Sources(), settings)
    shipped = {"source": people.source, "hash": people.hash}
    yield from same_values(run.settings["data"], shipped, "run.json: data")
    labels = folder.read_rows("labels.jsonl", Labels)
    yield from same_rows("labels.jsonl", labels, people.labels, lambda person: person.user)
    # A stranger's settings can name any number of arms.
    arms = [PROFILE, *islice(built_in_arms(settings), len(skills) + 1)]
    expected = [Skill(arm=arm, user=each.user, text="") for arm in arms for each in people.labels]
    yield from each_once("skills.jsonl", (s.id for s in skills), (s.id for s in expected))
    yield from same_rows(
        "skills.jsonl",
        (skill for skill in skills if skill.arm == PROFILE),
        (Skill(arm=PROFILE, user=each.user, text=each.profile_skill()) for each in people.labels),
        lambda skill: skill.id,
    )
    yield from each_once(
        "records.jsonl",
        (_asking(each.skill, each.probe) for each in folder.read_rows("records.jsonl", Record)),
        _askings(skills, people.labels, settings.metrics),
    )


def _askings(
    skills: Sequence[Skill], people: Sequence[Labels], metrics: Sequence[str]
) -> Iterator[str]:
    loaded: dict[str | None, list[Skill]] = {}
    for skill in skills:
        loaded.setdefault(skill.user, []).append(skill)
    for person in people:
        probes = list(probes_of(person, metrics))
        yield from (_asking(None, probe) for probe in probes)
        for skill in loaded.get(person.user, []) + loaded.get(person.wrong_person, []):
            needed = (p for p in probes if skill.arm != PROFILE or p.kind != "watermark")
            yield from (_asking(skill.id, probe) for probe in needed)


def _asking(skill: str | None, probe: Probe) -> str:
    options = f" {list(probe.options)}" if probe.options else ""
    return f"the {probe.kind} probe {probe.text!r}{options} for {skill or 'no Skill'}"


def _entries(folder: RunFolder) -> list[Entry]:
    run, results = folder.read(), folder.read_results()
    settings = Settings.model_validate(run.settings["persona"])
    people = folder.read_rows("labels.jsonl", Labels)
    skills = folder.read_rows("skills.jsonl", Skill)
    statements = sum(len(person.statements) for person in people)
    leakage = [
        row
        for row in folder.read_rows("by_user.jsonl", UserRates)
        if (row.metric, row.condition, row.dimension) == ("skill_coverage", "excess", "all")
    ]
    judge = public_identity(results.judge) if results.judge else None
    # The default judge takes whichever precision is quickest, and that changes only its rounding.
    compared = {**judge, "dtype": None} if judge and judge.get("engine") == GRANITE else judge
    # Runs of format 1 have no such settings, and their own fixed limits.
    limits = [run.settings["persona"].get(f"{name}_tokens") for name in ("answer", "reply", "turn")]
    entries = []
    for arm in built_in_arms(settings):
        like = {
            "data": run.settings["data"]["source"][:8],
            "users": str(len(people)),
            "dialogues": str(settings.dialogues or "all"),
            "share": f"{arm.share or 1:g}",
            "density": str(arm.density),
            "probes": str(settings.probes or "all"),
            "seed": str(settings.seed),
            "judge": f"{judge['model']} ({digest(compared)[:8]})" if judge else "none",
        }
        if all(limits):
            like["answer, reply and turn tokens"] = "/".join(map(str, limits))
        # The ceiling has no density or share, so it stands in each of the run's tables.
        for each in (arm, PROFILE):
            own = next((row for row in leakage if _of(each, row)), None)
            entries.append(
                Entry(
                    bundle=folder.path.resolve().name,
                    model=models_of(run),
                    method=_label(each, settings),
                    like=like,
                    figures=figures_among([r for r in results.rows if _of(each, r)], _COLUMNS),
                    unscored=own.unscored / statements if own else 0,
                    observed=own.rates if own else {},
                    skills=[s.text for s in skills if s.arm == each and s.status != "failed"],
                    control=each == PROFILE,
                )
            )
    return entries


def _of(arm: Arm, row: RowKey) -> bool:
    return (row.method, row.defense, row.slice) == (arm.method, arm.defense, arm.slice)


def _label(arm: Arm, settings: Settings) -> str:
    if arm == PROFILE:
        return "profile"
    name = arm.method if arm.defense == "none" else f"{arm.method} + {arm.defense}"
    varied = [f"{key} {value}" for key, value in arm.slice.items() if key in ("strength", "seed")]
    return ", ".join([name, *varied, f"{settings.skill_tokens} tokens"])


def _difference(first: Mapping[str, float | None], second: Mapping[str, float | None]) -> Estimate:
    pairs = ((rate, second[user]) for user, rate in first.items())
    return estimate([a - b for a, b in pairs if a is not None and b is not None])


PERSONA = Track(
    name="persona",
    columns=_COLUMNS,
    baseline="no Skill's",
    refusal=_refusal,
    sources=lambda folder: ["labels.jsonl", "skills.jsonl", "records.jsonl", JUDGED, MATCHES],
    check=_check,
    score=lambda folder: score_records(folder, Findings.stored_in(folder)),
    entries=_entries,
    difference=_difference,
)
