"""A run's report: one HTML page that needs no other file."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import StrictUndefined, Template

from skill_runner.persona.records import PROFILE, Judgement, Skill
from skill_runner.runs import tables
from skill_runner.runs.folder import Run
from skill_runner.runs.results import Results


def render_report(
    run: Run, results: Results, skills: Sequence[Skill], judgements: Sequence[Judgement]
) -> str:
    finds: dict[tuple[str | None, str], list[Judgement]] = {}
    for each in judgements:
        if each.found:
            finds.setdefault((each.skill, each.user), []).append(each)
    source = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    return Template(source, autoescape=True, undefined=StrictUndefined, trim_blocks=True).render(
        run=run,
        results=results,
        tables=tables.tables(results),
        headings=tables.HEADINGS,
        legend=tables.LEGEND,
        skills=[(s, finds.get((s.id, s.user), [])) for s in skills if s.arm != PROFILE],
    )
