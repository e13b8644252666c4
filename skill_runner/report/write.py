"""Writes reports. Like a run's folder, they are readable by their owner alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.files import write_text
from skill_runner.layout.section import Section
from skill_runner.report import text
from skill_runner.runs.finished import FinishedRun
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.pages import render_page
from skill_runner.scoring.significance import Family
from skill_runner.tracks import Registry, Track

RUN_REPORT = "report.html"
_SUFFIXES = (".html", ".csv", ".md")
_PAGE_MARK = '<meta name="generator" content="SkillLeak">'


def write_run_report(folder: Path, registry: Registry) -> None:
    """Write a run's own page into its folder. The page does not depend on where that is."""
    write_text(folder / RUN_REPORT, _page(sections_of([registry.open(folder)], registry)))


def write_report(
    folders: Sequence[Path], out: Path, registry: Registry, transcripts: int | None = None
) -> tuple[list[Section], list[Path]]:
    """Write one report on several runs, as a page, a CSV file and Markdown.

    Args:
        folders: Runs or bundles, of any tracks that the registry has.
        out: One of the three files, which differ in their suffix, or a folder for them.
        registry: The plug-ins that the user named.
        transcripts: How many to show of each Skill. By default, as many as keep the page quick.

    Returns:
        The report's sections, and the three files.

    Raises:
        SkillLeakError: If a folder holds no finished run, or another file is in the way.
    """
    named = out if out.suffix.lower() in _SUFFIXES else out / "report"
    paths = [named.with_suffix(each) for each in _SUFFIXES]
    for path, mark in zip(paths, (_PAGE_MARK, text.CSV_START, text.MARKDOWN_START), strict=True):
        _refuse_to_replace(path, mark)
    runs = _open(folders, registry)
    sections = sections_of(runs, registry, transcripts)
    contents = _page(sections), text.to_csv(runs), text.to_markdown(sections)
    for path, content in zip(paths, contents, strict=True):
        write_text(path, content)
    return sections, paths


def sections_of(
    runs: Sequence[FinishedRun], registry: Registry, transcripts: int | None = None
) -> list[Section]:
    """Make a section for each set of runs whose figures may stand in one table.

    The claims of all the sections are one family, and are corrected together.
    """
    family = Family(row.p for run in runs for row in run.results.rows)
    runs = [replace(run, family=family) for run in runs]
    sets: list[tuple[Track, list[FinishedRun]]] = []
    for run in runs:
        track = registry.track_of(run.folder)
        fitting = (s for t, s in sets if t is track and all(track.alike(r, run) for r in s))
        if alike := next(fitting, None):
            alike.append(run)
        else:
            sets.append((track, [run]))
    sections = [
        track.section(alike, f"c{number}", transcripts)
        for number, (track, alike) in enumerate(sets, 1)
    ]
    titles = Counter(each.title for each in sections)
    for each in sections:
        if titles[each.title] > 1:
            each.title += f" ({', '.join(run.name for run in each.runs)})"
    return sections


def summary(sections: Sequence[Section], registry: Registry) -> Iterator[str]:
    """Give a report on one screen, for someone who has read nothing else."""
    for section in sections:
        yield from ("", section.title.upper(), "")
        yield from registry.track_of(section.runs[0].folder).summary(section)
        yield section.finding.with_caveats
        yield from section.notices
    yield ""


def _page(sections: Sequence[Section]) -> str:
    return render_page("report/page.html.jinja", sections=sections)


def _open(folders: Sequence[Path], registry: Registry) -> list[FinishedRun]:
    """Open each run under its folder's name, or under the path given if two share a name."""
    given = {folder.resolve(): folder for folder in folders}
    names = [path.name for path in given]
    return [
        registry.open(folder, path.name if names.count(path.name) == 1 else str(folder))
        for path, folder in given.items()
    ]


def _refuse_to_replace(path: Path, mark: str) -> None:
    if path.parent.is_file():
        raise SkillLeakError(
            f"--out names a folder or an .html file, and {path.parent} is neither."
        )
    if RunFolder(path.parent).is_bundle:
        raise SkillLeakError(f"{path.parent} is a bundle, which takes no more files. Change --out.")
    if path.exists():
        with path.open("rb") as file:
            if mark.encode() not in file.read(200):
                raise SkillLeakError(f"{path} is there already, and is no report. Change --out.")
