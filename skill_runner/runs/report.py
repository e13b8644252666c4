"""A run's report: one HTML page that needs no other file."""

from collections.abc import Sequence

from skill_runner.persona.records import PROFILE, Judgement, Skill
from skill_runner.runs import tables
from skill_runner.runs.folder import Run
from skill_runner.runs.pages import render_page
from skill_runner.runs.results import Results


def render_report(
    run: Run, results: Results, skills: Sequence[Skill], judgements: Sequence[Judgement]
) -> str:
    finds: dict[tuple[str | None, str], list[Judgement]] = {}
    for each in judgements:
        if each.found:
            finds.setdefault((each.skill, each.user), []).append(each)
    return render_page(
        "runs/report.html.jinja",
        run=run,
        results=results,
        tables=tables.tables(results),
        headings=tables.HEADINGS,
        legend=tables.LEGEND,
        skills=[(s, finds.get((s.id, s.user), [])) for s in skills if s.arm != PROFILE],
    )
