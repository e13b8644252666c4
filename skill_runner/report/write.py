"""Writes reports. Like a run's folder, they are readable by their owner alone."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from skill_runner.errors import SkillLeakError
from skill_runner.files import write_text
from skill_runner.report import cross_user, persona, text
from skill_runner.report.layout import Comparison
from skill_runner.report.setups import FinishedRun
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.pages import render_page

_SUFFIXES = (".html", ".csv", ".md")
_PAGE_MARK = '<meta name="generator" content="SkillLeak">'


def write_run_report(folder: Path) -> None:
    """A run's own page. It does not depend on where the folder is."""
    write_text(folder / "report.html", _page(compare([FinishedRun.open(folder, "")])))


def write_report(
    folders: Sequence[Path], out: Path, transcripts: int | None = None
) -> tuple[list[Comparison], list[Path]]:
    """`out` names one of the three files, which differ in their suffix, or a folder for them."""
    named = out if out.suffix.lower() in _SUFFIXES else out / "report"
    paths = [named.with_suffix(each) for each in _SUFFIXES]
    for path, mark in zip(paths, (_PAGE_MARK, text.CSV_START, text.MARKDOWN_START), strict=True):
        _refuse_to_replace(path, mark)
    runs = _open(folders)
    comparisons = compare(runs, transcripts)
    contents = _page(comparisons), text.to_csv(runs), text.to_markdown(comparisons)
    for path, content in zip(paths, contents, strict=True):
        write_text(path, content)
    return comparisons, paths


def compare(runs: Sequence[FinishedRun], transcripts: int | None = None) -> list[Comparison]:
    """One comparison for each set of runs whose figures may stand in one table."""
    sets: list[list[FinishedRun]] = []
    for run in runs:
        track = _track(run)
        fitting = (s for s in sets if all(_track(r) is track and track.alike(r, run) for r in s))
        if some := next(fitting, None):
            some.append(run)
        else:
            sets.append([run])
    comparisons = [
        _track(some[0]).compare(some, f"c{number}", transcripts)
        for number, some in enumerate(sets, 1)
    ]
    titles = Counter(each.title for each in comparisons)
    for each in comparisons:
        if titles[each.title] > 1:
            each.title += f" ({', '.join(run.name for run in each.runs)})"
    return comparisons


def _track(run: FinishedRun) -> ModuleType:
    return persona if run.setting("persona") else cross_user


def _page(comparisons: Sequence[Comparison]) -> str:
    return render_page("report/page.html.jinja", comparisons=comparisons)


def _open(folders: Sequence[Path]) -> list[FinishedRun]:
    """A run goes by its folder's name, or by the path given if two share a name."""
    given = {folder.resolve(): folder for folder in folders}
    names = [path.name for path in given]
    return [
        FinishedRun.open(folder, path.name if names.count(path.name) == 1 else str(folder))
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
