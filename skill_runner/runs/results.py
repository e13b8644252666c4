"""The figures of a run, as results.json holds them. Rates are fractions; undefined is None."""

from typing import Any

from pydantic import BaseModel


class RowKey(BaseModel):
    track: str
    method: str
    defense: str
    metric: str
    condition: str
    dimension: str
    slice: dict[str, Any]

    def key(self) -> dict[str, Any]:
        return self.model_dump(include=set(RowKey.model_fields) - {"slice"}) | self.slice


class UserRates(RowKey):
    """What a row is the mean of, kept for paired comparisons."""

    rates: dict[str, float | None]
    unscored: int


class Row(RowKey):
    value: float | None
    low: float | None
    high: float | None
    n: int
    unscored: int
    cut_off: int = 0
    skipped: int = 0


class Results(BaseModel):
    format: int = 1
    rows: list[Row]
    judge: dict[str, Any] | None = None
    notes: list[str] = []
