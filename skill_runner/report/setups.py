"""Opens finished runs, and divides their rows among setups: the things that a report compares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skill_runner.errors import SkillLeakError
from skill_runner.progress import printable
from skill_runner.report.figures import Figure
from skill_runner.runs.folder import Run, RunFolder
from skill_runner.runs.results import Results, Row

Part = tuple[str, Any]  # what a row is confined to, such as ("dose", 10)
WHOLE: Part = ("dimension", "all")


@dataclass(eq=False)
class FinishedRun:
    name: str  # empty where the run is reported alone
    folder: RunFolder
    run: Run
    results: Results

    @classmethod
    def open(cls, path: Path, name: str) -> "FinishedRun":
        """Takes no lock, and writes nothing: the folder may be a bundle, or read-only."""
        folder = RunFolder(path)
        if folder.is_new:
            raise SkillLeakError(
                f"{path} is not a run's folder or a bundle: it has no run.json."
                if path.exists()
                else f"There is no folder {path}."
            )
        run = folder.read()
        if not {"persona", "cross_user"} & run.settings.keys():
            raise SkillLeakError(f"{path} holds no benchmark run.")
        if not (results := folder.read_results()).rows:
            raise SkillLeakError(f"{path / 'results.json'} holds no figures.")
        return cls(printable(name), folder, run, results)

    def setting(self, *path: str) -> Any:
        """None where the run has no such setting."""
        value: Any = self.run.settings
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def model(self) -> str:
        """The writer, where that is another model, and then the agent."""
        names = (self.setting(role, "model") for role in ("writer", "model"))
        return printable(" and ".join(map(str, filter(None, names))) or "none")

    @property
    def judge(self) -> str | None:
        """That of the results, since `score --judge` leaves the settings as they were."""
        return (self.results.judge or {}).get("model")

    @property
    def instruments(self) -> list[tuple[str, str]]:
        model, engine = self.setting("model", "model"), self.setting("model", "engine")
        named = {
            "Backbone": f"{model}, on {engine}" if engine else model,
            "Writer": self.setting("writer", "model"),
            "Evolving model": self.setting("evolver", "model"),
            "Judge": self.judge,
            "Evidence": self.setting("data", "evidence", "name"),
        }
        return [(name, printable(str(value))) for name, value in named.items() if value]


@dataclass(eq=False)
class Setup:
    """One way of making Skills, in one run."""

    run: FinishedRun
    method: str
    defense: str
    varied: dict[str, Any]  # its density, share, strength and seed
    rows: dict[tuple[str, str, Part], Row] = field(default_factory=dict)
    label: str = ""
    id: str = ""  # in the page

    def row(self, metric: str, condition: str = "own", part: Part = WHOLE) -> Row | None:
        return self.rows.get((metric, condition, part))

    def figure(self, metric: str, condition: str = "own", part: Part = WHOLE) -> Figure:
        return Figure.of(self.row(metric, condition, part))


def setups_of(run: FinishedRun, naming: Sequence[str], unnamed: Sequence[str] = ()) -> list[Setup]:
    """Of a row's slice, `naming` tells setups apart, and `unnamed` is the same in all of them."""
    setups: dict[str, Setup] = {}
    for row in run.results.rows:
        varied = {key: row.slice[key] for key in naming if key in row.slice}
        parts = [each for each in row.slice.items() if each[0] not in (*naming, *unnamed)]
        parts += [("dimension", row.dimension)] if row.dimension != "all" or not parts else []
        if len(parts) == 1:  # a row that is confined in two ways is in the CSV alone
            new = Setup(run, row.method, row.defense, varied)
            setup = setups.setdefault(repr((row.method, row.defense, varied)), new)
            setup.rows[row.metric, row.condition, parts[0]] = row
    return list(setups.values())


def parts_of(setups: Iterable[Setup], metric: str) -> list[Part]:
    """The whole comes first, and parts of one kind stand together."""
    held = dict.fromkeys(part for each in setups for name, _, part in each.rows if name == metric)
    kinds = list(dict.fromkeys(kind for kind, _ in held))
    return sorted(held, key=lambda part: (part != WHOLE, kinds.index(part[0])))


def part_name(part: Part) -> str:
    kind, value = part
    return printable(value if isinstance(value, str) else f"{kind} {value:g}")


def name_setups(setups: Sequence[Setup], prefix: str) -> None:
    for number, (setup, label) in enumerate(zip(setups, labels(setups), strict=True), 1):
        setup.id, setup.label = f"{prefix}-{number}", label


def labels(setups: Sequence[Setup], without: str = "") -> list[str]:
    """Each holds the method, the defense, and only what else tells these setups apart."""
    keys = {key for each in setups for key in each.varied} - {without}
    differing = {key for key in keys if len({each.varied.get(key) for each in setups}) > 1}
    several_models = len({each.run.model for each in setups}) > 1

    def label(setup: Setup, *more: str) -> str:
        traits = [f"{key} {value}" for key, value in setup.varied.items() if key in differing]
        models = (Path(name).name for name in setup.run.model.split(" and "))
        traits += [" and ".join(models)] if several_models else []
        name = setup.method + (f" + {setup.defense}" if setup.defense != "none" else "")
        return printable(f"{name} ({', '.join([*traits, *more])})" if traits or more else name)

    short = [label(each) for each in setups]
    counts = Counter(short)
    return [
        text if counts[text] == 1 else label(each, each.run.name)
        for each, text in zip(setups, short, strict=True)
    ]
