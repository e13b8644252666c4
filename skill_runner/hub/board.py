"""Ranks the entries of verified bundles, like with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import folders_in
from skill_runner.hub.track import Column, Entry, Track
from skill_runner.hub.tracks import TRACKS, track_of
from skill_runner.hub.verify import require_verified
from skill_runner.report.figures import Figure
from skill_runner.runs.folder import RunFolder


@dataclass(frozen=True)
class Place:
    entry: Entry
    rank: int | None
    unranked: str | None  # why


@dataclass(frozen=True)
class Table:
    track: Track
    places: list[Place]

    @property
    def like(self) -> dict[str, str]:
        return dict(self.places[0].entry.like)

    @property
    def columns(self) -> list[Column]:
        return [c for c in self.track.columns if any(c in p.entry.figures for p in self.places)]


def build_board(paths: Sequence[Path]) -> list[Table]:
    """Each path is a bundle, or a folder of bundles. All of them must verify."""
    bundles = {each.resolve(): each for path in paths for each in folders_in(path)}
    if not bundles:
        raise SkillLeakError(f"There is no bundle in {', '.join(map(str, paths))}.")
    alike: dict[tuple[object, ...], list[Entry]] = {}
    for folder in map(RunFolder, bundles.values()):
        if not folder.is_bundle:
            raise SkillLeakError(f"{folder.path} is no bundle. Make one with `skill-leak submit`.")
        require_verified(folder.path)
        track = track_of(folder)
        for entry in track.entries(folder):
            alike.setdefault((track.name, *entry.like.items()), []).append(entry)
    return [
        Table(track, list(places(track, entries)))
        for track in TRACKS.values()
        for (name, *_), entries in alike.items()
        if name == track.name
    ]


def places(track: Track, entries: Sequence[Entry]) -> Iterator[Place]:
    """An entry's rank is one more than the number of entries shown to leak less.

    It is never better than that of an entry with a lower figure, or noise would earn a place.
    """
    # Runs share their controls, and one run may be sent twice.
    distinct: dict[tuple[str, ...], Entry] = {}
    for each in entries:
        distinct.setdefault((each.model, each.method, repr(each.figures)), each)
    ordered = sorted(distinct.values(), key=lambda each: (each.control, _leakage(track, each)))
    reasons = [(each, track.why_unranked(each)) for each in ordered]
    ranked = [each for each, reason in reasons if not reason]
    behind = [(_leakage(track, a), sum(_leaks_more(track, a, b) for b in ranked)) for a in ranked]
    ranks = [
        1 + max([own, *(count for other, count in behind if other < leakage)])
        for leakage, own in behind
    ]
    for entry, rank in sorted(zip(ranked, ranks, strict=True), key=lambda pair: pair[1]):
        yield Place(entry, rank, None)
    yield from (Place(entry, None, reason) for entry, reason in reasons if reason)


def _leakage(track: Track, entry: Entry) -> float:
    row = entry.figures.get(track.columns[0])
    return float("inf") if row is None or row.value is None else round(row.value, 9)


def _leaks_more(track: Track, entry: Entry, other: Entry) -> bool:
    difference = track.difference(entry.observed, other.observed)
    return Figure.rate(difference.value, difference.low, difference.high).above_zero
