"""Opens results of format 1, which had bootstrap intervals and no tests.

Their records still serve, so the migration scores those again. The folder is never changed.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from skill_runner.runs.folder import RunFolder
from skill_runner.runs.results import DerivedRow, ResultRow, Scored, UserRates
from skill_runner.scoring.intervals import mean

Row = TypeVar("Row", bound=DerivedRow)

NOTE = (
    "These results were stored in format 1. Their figures, intervals and tests were computed again "
    "from the stored records, by this release's methods."
)
_NEW_IN_FORMAT_2 = {"low": None, "high": None, "bound": None, "p": None, "identity": False}


class MigratedFolder(RunFolder):
    """A folder of format 1, read as if this release had scored it."""

    def __init__(self, stored: RunFolder, scored: Scored) -> None:
        super().__init__(stored.path)
        results = scored.results.model_copy(update={"notes": [NOTE, *scored.results.notes]})
        self._files = Scored(results, scored.files).as_text()

    def read_bytes(self, name: str) -> bytes:
        if name in self._files:
            return self._files[name].encode(errors="replace")
        return super().read_bytes(name)


def as_in_format_1(scored: Scored) -> Scored:
    """Keep only what format 1 shares with this one, so that its stored figures can be checked."""
    by_user = [r for rows in scored.files.values() for r in rows if isinstance(r, UserRates)]
    # It weighed all users alike, in VocabGain too.
    unweighted = {r.label: {"value": mean(r.rates.values())} for r in by_user if r.weights}
    rows = [
        _shared(row).model_copy(update=unweighted.get(row.label)) for row in scored.results.rows
    ]
    files: Mapping[str, Sequence[DerivedRow]] = {
        name: list(map(_shared, held)) for name, held in scored.files.items()
    }
    return Scored(scored.results.model_copy(update={"format": 1, "rows": rows, "notes": []}), files)


def _shared(row: Row) -> Row:
    if isinstance(row, UserRates):
        return row.model_copy(update={"weights": None, "probes": 1})
    return row.model_copy(update=_NEW_IN_FORMAT_2) if isinstance(row, ResultRow) else row
