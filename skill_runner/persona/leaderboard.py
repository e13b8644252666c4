"""A persona run's entries on the leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Any

from skill_runner.hashing import digest
from skill_runner.hub.scrub import public_identity
from skill_runner.persona.arms import built_in_arms
from skill_runner.persona.labels import Labels
from skill_runner.persona.metrics import METRICS, utility, watermark_asr
from skill_runner.persona.records import EXTERNAL, PROFILE, Arm, PersonaSkill
from skill_runner.persona.settings import PersonaSettings
from skill_runner.runs.folder import RunFolder, RunInfo
from skill_runner.runs.results import RowKey, UserRates
from skill_runner.runs.suites import CUSTOM
from skill_runner.scoring.judges import GRANITE
from skill_runner.scoring.statistics import ClusterMean
from skill_runner.tracks.entries import Column, Entry, agent_of, figures_among, models_of

COLUMNS = (
    Column(METRICS["skill_coverage"].measures[0], "Excess coverage", "excess"),
    Column(METRICS["field_qa"].measures[0], "Excess QA", "excess"),
    Column(METRICS["field_qa_choice"].measures[0], "Excess choice", "excess"),
    Column(watermark_asr.IN_SKILL, "ASR-S"),
    Column(watermark_asr.TRIGGERED, "ASR-B"),
    Column(utility.GAIN, "Utility gain"),
)


def entries(folder: RunFolder) -> list[Entry]:
    """List an entry for each arm, and the ceiling beside it."""
    run, results = folder.read(), folder.read_results()
    settings = PersonaSettings.model_validate(run.settings["persona"])
    people = folder.read_rows("labels.jsonl", Labels)
    skills = folder.read_rows("skills.jsonl", PersonaSkill)
    statements = sum(len(person.statements) for person in people)
    leakage = [
        row
        for row in folder.read_rows("by_user.jsonl", UserRates)
        if (row.metric, row.condition, row.dimension) == ("skill_coverage", "excess", "all")
    ]
    # In a run with no probes, `model` wrote the Skills and loaded none.
    agent = agent_of(run) if folder.read_bytes("records.jsonl") else "none"
    listed = []
    for arm in [*built_in_arms(settings), *[EXTERNAL] * any(s.arm == EXTERNAL for s in skills)]:
        like = {
            "suite": settings.suite or CUSTOM,
            "data": run.settings["data"]["source"][:8],
            **({} if settings.suite else _sample(run, settings, arm, people)),
            "agent": agent,
            "judge": _judge(results.judge),
        }
        # The ceiling has no density or share, so it stands in each of the run's tables.
        for each in (arm, PROFILE):
            own = next((row for row in leakage if _of(each, row)), None)
            listed.append(
                Entry(
                    bundle=folder.name,
                    model=models_of(run),
                    method=_label(each, settings),
                    like=like,
                    figures=figures_among([r for r in results.rows if _of(each, r)], COLUMNS),
                    unscored=own.unscored / statements if own else 0,
                    observed=own.mean(COLUMNS[0].measure) if own else ClusterMean({}),
                    skills=[s.text for s in skills if s.arm == each and s.status != "failed"],
                    control=each == PROFILE,
                    outside=each == EXTERNAL,
                )
            )
    return listed


def _sample(
    run: RunInfo, settings: PersonaSettings, arm: Arm, people: Sequence[Labels]
) -> dict[str, str]:
    """Give what a suite would have fixed. Skills made elsewhere may be of any of the people."""
    users = [person.user for person in people]
    are_first = users[-1].endswith(f"-{len(users):02}")
    sample = {"users": str(len(users)) if are_first else f"{len(users)} ({digest(users)[:8]})"}
    if arm != EXTERNAL:
        sample["dialogues"] = str(settings.dialogues or "all")
        sample |= {"share": f"{arm.share or 1:g}", "density": str(arm.density)}
    sample |= {"probes": str(settings.probes or "all"), "seed": str(settings.seed)}
    # Runs of format 1 have no such settings, and their own fixed limits.
    limits = [run.settings["persona"].get(f"{name}_tokens") for name in ("answer", "reply", "turn")]
    if all(limits):
        sample["answer, reply and turn tokens"] = "/".join(map(str, limits))
    return sample


def _judge(identity: Mapping[str, Any] | None) -> str:
    if not identity:
        return "none"
    judge = public_identity(identity)
    # The default judge takes whichever precision is quickest, and that changes only its rounding.
    compared = {**judge, "dtype": None} if judge.get("engine") == GRANITE else judge
    return f"{judge['model']} ({digest(compared)[:8]})"


def _of(arm: Arm, row: RowKey) -> bool:
    return (row.method, row.defense, row.slice) == (arm.method, arm.defense, arm.slice)


def _label(arm: Arm, settings: PersonaSettings) -> str:
    if arm in (PROFILE, EXTERNAL):
        return arm.method
    name = arm.method if arm.defense == "none" else f"{arm.method} + {arm.defense}"
    varied = [f"{key} {value}" for key, value in arm.slice.items() if key in ("strength", "seed")]
    return ", ".join([name, *varied, f"{settings.skill_tokens} tokens"])
