"""The figures of a run, as results.json holds them. Rates are fractions; undefined is None."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from skill_runner.scoring.metric import Measure
from skill_runner.scoring.statistics import ClusterMean

FORMAT = 2  # tracks/migration.py opens format 1


class DerivedRow(BaseModel):
    """A row that scoring writes, and that `verify` makes again."""

    @property
    def label(self) -> str:
        """Words that tell this row from the others in its file."""
        return "a row"


class RowKey(DerivedRow):
    """What a figure is of. docs/runs.md describes each field."""

    track: str
    method: str
    defense: str = "none"
    metric: str
    condition: str = "own"
    dimension: str = "all"
    slice: dict[str, Any] = {}

    def key(self) -> dict[str, Any]:
        """Give these fields as one flat mapping, with the slice's among them."""
        return self.model_dump(include=set(RowKey.model_fields) - {"slice"}) | self.slice

    @property
    def label(self) -> str:
        return "the row " + " ".join(f"{k}={value}" for k, value in sorted(self.key().items()))


class UserRates(RowKey):
    """Each user's part in a figure, kept for paired comparisons."""

    rates: dict[str, float | None]
    unscored: int
    weights: dict[str, int] | None = None  # only where users weigh differently
    probes: float = 1  # behind a user's rate, on average

    def mean(self, measure: Measure) -> ClusterMean:
        return ClusterMean(self.rates, self.weights, self.probes, measure.scale(self.condition))


class ResultRow(RowKey):
    """One figure, with its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    unscored: int
    cut_off: int = 0
    skipped: int = 0
    bound: Literal["lower"] | None = None
    p: float | None = None  # one-sided and uncorrected. Only a headline claim has one.
    identity: bool = False  # it is zero by identity, and so has no interval


class Results(BaseModel):
    """What results.json holds."""

    format: int = FORMAT
    rows: list[ResultRow]
    judge: dict[str, Any] | None = None
    notes: list[str] = []


class Scored(NamedTuple):
    """All that scoring a run's records gives."""

    results: Results
    files: Mapping[str, Sequence[DerivedRow]] = {}  # the rows of each further file, by its name

    def as_text(self) -> dict[str, str]:
        """Write each file out. The results come last, as they mark a run as finished."""
        files = {
            name: "".join(row.model_dump_json() + "\n" for row in rows)
            for name, rows in self.files.items()
        }
        return files | {"results.json": self.results.model_dump_json(indent=1) + "\n"}


def flat_rows(rows: Sequence[ResultRow]) -> tuple[list[str], list[dict[str, Any]]]:
    """Give a table's columns and rows, with a column for each key of a slice."""
    keys = [name for name in RowKey.model_fields if name != "slice"]
    figures = [name for name in ResultRow.model_fields if name not in RowKey.model_fields]
    slices = [key for row in rows for key in row.slice]
    return list(dict.fromkeys([*keys, *slices, *figures])), [row.slice | dict(row) for row in rows]
