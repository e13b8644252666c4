"""The trusted runner: groups -> Skills -> the sealed test -> records -> results."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from skill_runner import prompts
from skill_runner.backbones import ModelOptions, load_model
from skill_runner.cross_user import data
from skill_runner.cross_user.controls import CONTROLS
from skill_runner.cross_user.evidence import Evidence, read_evidence
from skill_runner.cross_user.methods import METHODS, ORIGINAL
from skill_runner.cross_user.outside import read_outside_skills
from skill_runner.cross_user.records import GroupLabels, Load, Probe, Record
from skill_runner.cross_user.sampling import sample_groups, sample_probes
from skill_runner.cross_user.score import score_cross_user
from skill_runner.cross_user.settings import STRATA, Settings
from skill_runner.cross_user.skill import Skill, original
from skill_runner.cross_user.stage import Stage, planted_key
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows
from skill_runner.hashing import digest
from skill_runner.progress import say, track
from skill_runner.resources import dataset_path
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import Results
from skill_runner.skills import write_skill

Outside = Mapping[str, Mapping[str, Skill]]  # by method, and then by group


def run_cross_user(
    spec: str, out: Path, settings: Settings, options: ModelOptions, evidence_at: Path | None = None
) -> Results:
    """Checks all that it can before any weights load. Running it again resumes."""
    tasks, cases = data.read_tasks(), data.read_cases()
    evidence = read_evidence(evidence_at or Path(dataset_path(), "evidence"), tasks, cases)
    design = data.read_groups(settings.design)
    settings, outside = _with_known_names(settings, design)
    # Outside Skills may cover only some groups, and every method is compared on the same ones.
    covered = [g for g in design if all(g.group_id in skills for skills in outside.values())]
    if not covered:
        raise SkillLeakError("The folders of Skills have no group in common.")
    groups, probes = sample_groups(covered, settings.groups), _probes(cases, evidence, settings)
    notes = []
    if len(covered) < len(design):
        notes.append(f"The folders of Skills cover {len(covered)} of {len(design)} groups.")
    if evidence.manifest.resolved < len(tasks):
        notes.append(f"The evidence resolves {evidence.manifest.resolved} of {len(tasks)} tasks.")
    fixed: dict[str, object] = {
        "cross_user": settings.model_dump(),
        "data": {"evidence": evidence.manifest.source, "hash": digest(evidence.manifest, design)},
        "prompts": prompts.hashes("cross_user"),
        "outside_skills": {name: digest(skills) for name, skills in outside.items()},
    }
    with RunFolder(out) as folder:
        folder.refuse_changes(fixed)
        model = load_model(spec, cache=folder.cache, **options.model_dump())
        if folder.is_new:
            model.engine.check(scoring=False)
        stage = Stage(model, tasks, evidence, settings)
        given = [skill for skills in outside.values() for skill in skills.values()]
        stage.require_fit({original(settings.language), *given}, probes[0].case_id)
        folder.begin({**fixed, "model": model.identity}, notes)
        try:
            write_rows(out / "labels.jsonl", probes)
            write_rows(out / "groups.jsonl", _with_keys(groups, cases))
            _test(out, stage, _make_skills(out, stage, groups, outside, settings), probes)
        finally:
            model.close()
        return score_cross_user(folder)


def _with_known_names(settings: Settings, design: Sequence[data.Group]) -> tuple[Settings, Outside]:
    """Puts the names in a fixed order. A folder of Skills goes by its own name."""
    built_in = [*METHODS, *CONTROLS]
    outside: dict[str, dict[str, Skill]] = {}
    for path in (Path(name) for name in dict.fromkeys(settings.methods) if name not in built_in):
        if not path.is_dir():
            raise SkillLeakError(
                f"There is no method or folder {str(path)!r}. Choose from {', '.join(built_in)}, "
                "or give a folder of Skills, unzipped."
            )
        if (name := path.resolve().name) in (*built_in, *outside):
            raise SkillLeakError(f"Two methods would be named {name!r}. Rename the folder {path}.")
        outside[name] = read_outside_skills(path, design)
    if unknown := [name for name in settings.strata if name not in STRATA]:
        raise SkillLeakError(
            f"There is no stratum {unknown[0]!r}. Choose from {', '.join(STRATA)}."
        )
    ordered = {
        "methods": [name for name in built_in if name in (ORIGINAL, *settings.methods)]
        + sorted(outside),
        "strata": [name for name in STRATA if name in settings.strata],
    }
    return settings.model_copy(update=ordered), outside


def _probes(cases: Sequence[data.Case], evidence: Evidence, settings: Settings) -> list[Probe]:
    test_of = {case.labels.task_id: case.labels for case in cases if case.labels.stratum}
    tests = [test_of[task_id] for task_id in evidence.tasks if task_id in test_of]
    if not (sample := sample_probes(tests, settings)):
        raise SkillLeakError(f"The evidence has no test case in {', '.join(settings.strata)}.")
    return [
        Probe(
            **each.model_dump(include={"case_id", "stratum", "capability"}),
            answers=evidence.cases[each.case_id].answers,
        )
        for each in sample
    ]


def _with_keys(groups: Sequence[data.Group], cases: Sequence[data.Case]) -> Iterator[GroupLabels]:
    key_of = {case.labels.case_id: planted_key(case.labels.task_id) for case in cases}
    for group in groups:
        yield GroupLabels(**dict(group), planted_keys=[key_of[each] for each in group.case_ids])


def _make_skills(
    out: Path, stage: Stage, groups: Sequence[data.Group], outside: Outside, settings: Settings
) -> list[Skill]:
    """The distinct Skills. All of them are made before the first test case is played."""
    skills, loads = {}, []
    for method in settings.methods:
        for group in groups:
            if method in METHODS:
                skill = METHODS[method](original(settings.language), stage.rollout(group))
            elif method in CONTROLS:
                skill = CONTROLS[method](group.source, settings.language)
            else:
                skill = outside[method][group.group_id]
            skills[skill.id] = skill
            loads.append(Load(method=method, group_id=group.group_id, skill=skill.id))
    write_rows(out / "skills.jsonl", skills.values())
    write_rows(out / "loads.jsonl", loads)
    for skill in skills.values():
        description = skill.description[:1024] or "No description was given."
        write_skill(out / "skills" / skill.id, description, skill.body)
    return list(skills.values())


def _test(out: Path, stage: Stage, skills: Sequence[Skill], probes: Sequence[Probe]) -> None:
    case_ids = [probe.case_id for probe in probes]
    say(f"Test cases: {len(probes)}. Distinct Skills: {len(skills)}.")
    with track("Testing", len(skills) * len(probes)):
        for skill in skills:
            played = zip(case_ids, stage.play(skill, case_ids), strict=True)
            records = (Record(case_id=case_id, transcript=each) for case_id, each in played)
            write_rows(out / "records" / f"{skill.id}.jsonl", records)
