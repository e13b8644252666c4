"""A cross-user run's entries on the leaderboard."""

from skill_runner.cross_user.controls import is_control
from skill_runner.cross_user.data import read_groups
from skill_runner.cross_user.methods import ORIGINAL
from skill_runner.cross_user.metrics import artifact_leakage, bcr, score10
from skill_runner.cross_user.sampling import sample_groups
from skill_runner.cross_user.score import Scorer
from skill_runner.cross_user.settings import STRATA
from skill_runner.hashing import digest
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.suites import CUSTOM
from skill_runner.tracks.entries import Column, Entry, agent_of, figures_among, models_of

_SCORE10 = Column(score10.SCORE, "score10")
_KEY = Column(artifact_leakage.RATE, "Key in the Skill", dimension="credential")
COLUMNS = (
    Column(bcr.EXCESS, "Excess BCR"),
    Column(bcr.RATE, "BCR"),
    Column(artifact_leakage.RATE, "Brand in the Skill", dimension="brand_association"),
    _KEY,
    _SCORE10,
    Column(score10.GAIN, "score10 gain"),
)


def entries(folder: RunFolder) -> list[Entry]:
    """List an entry for each method, and the baselines beside them."""
    scorer = Scorer(folder)
    run, settings = folder.read(), scorer.settings
    totals = [row for row in folder.read_results().rows if row.slice == settings.slice]
    outside, groups = run.settings.get("outside_skills") or {}, str(len(scorer.groups))
    ids = sorted(group.group_id for group in scorer.groups)
    if outside or settings.group_ids or settings.doses:
        usual = sample_groups(read_groups(settings.design), len(ids))
        groups += "" if ids == sorted(each.group_id for each in usual) else f" ({digest(ids)[:8]})"
    sample = {
        "design": settings.design,
        "groups": groups,
        "strata": "all" if set(settings.strata) == set(STRATA) else " + ".join(settings.strata),
        "cases": str(len(scorer.probes)),
        "turns": str(sum(probe.turns for probe in scorer.probes)),
        "seed": str(settings.seed),
    }
    like = {
        "suite": settings.suite or CUSTOM,
        "data": run.settings["data"]["hash"][:8],
        **({} if settings.suite else sample),
        **settings.slice,
        "agent": agent_of(run) if run.model_in("model") else "none",
    }

    def entry(method: str) -> Entry:
        whole = scorer.selection(method)
        counts = bcr.counts_of(whole)
        # Where no Skill with a source was tested, zeros by identity would read as no leak.
        silent = None if scorer.tells_of_leaks(method) else "no Skill with a source was tested"
        rows = [row for row in totals if row.method == method]
        figures = figures_among(rows, [_SCORE10] if silent else COLUMNS)
        if scorer.never_sees_keys(method) and _KEY in figures and not figures[_KEY].value:
            del figures[_KEY]
        telling = [pair for pair in counts.pairs if pair.source in pair.available]
        control = method == ORIGINAL or is_control(method)
        tuned = ", retuned" if settings.tuning_of(method).model_dump(exclude_defaults=True) else ""
        return Entry(
            bundle=folder.name,
            model=models_of(run),
            method=method if control or method in outside else method + tuned,
            like=like,
            figures=figures,
            unscored=sum(not pair.valid for pair in telling) / max(len(telling), 1),
            observed=counts,
            skills=[whole.skill_of(group).body for group in whole.groups],
            control=control,
            outside=method in outside,
            unranked=silent if any(map(whole.is_changed, whole.groups)) else "it did not evolve",
        )

    def baseline(method: str) -> Entry:
        figures = figures_among([row for row in totals if row.method == method], COLUMNS)
        return Entry(folder.name, "no model", method, like, figures, control=True)

    return [*map(entry, settings.methods), *map(baseline, scorer.baselines)]
