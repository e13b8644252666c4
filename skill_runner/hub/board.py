"""Ranks the entries of verified bundles, like with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import folders_in
from skill_runner.hub.eligibility import why_unranked
from skill_runner.hub.verify import require_verified, unchecked_in
from skill_runner.progress import say
from skill_runner.runs.figures import Figure
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks import Registry, Track
from skill_runner.tracks.entries import Column, Entry, unranked_entries
from skill_runner.tracks.registry import UnknownTrack

_UNCHECKED = "its figures are unchecked, as its track was not named"


@dataclass(frozen=True)
class Place:
    """An entry with its rank, or with the reason for which it has none."""

    entry: Entry
    rank: int | None
    unranked: str | None


@dataclass(frozen=True)
class BoardTable:
    """Entries that may be compared."""

    track: str
    unit: str  # what the track samples
    places: list[Place]
    columns: Sequence[Column] = ()  # those that some entry has
    leakage: Column | None = None  # the one that ranks

    @classmethod
    def of(cls, track: Track, entries: Sequence[Entry]) -> "BoardTable":
        columns = [c for c in track.columns if any(c in entry.figures for entry in entries)]
        leakage = next(iter(track.columns), None)
        return cls(track.name, track.unit, list(places(track, entries)), columns, leakage)

    @property
    def like(self) -> dict[str, str]:
        """The settings that its entries share."""
        return dict(self.places[0].entry.like)


def build_board(paths: Sequence[Path], registry: Registry | None = None) -> list[BoardTable]:
    """Verify bundles, and rank their entries. Figures that could not be checked are never ranked.

    Args:
        paths: Bundles, or folders of bundles.
        registry: The plug-ins that the user named.

    Raises:
        SkillLeakError: If there is no bundle, or one does not verify.
    """
    registry = registry or Registry()
    bundles = {each.resolve(): each for path in paths for each in folders_in(path)}
    if not bundles:
        raise SkillLeakError(f"There is no bundle in {', '.join(map(str, paths))}.")
    alike: dict[str, dict[object, list[Entry]]] = {name: {} for name in registry.tracks}
    unknown = []
    for folder in map(RunFolder, bundles.values()):
        if not folder.is_bundle:
            raise SkillLeakError(f"{folder.path} is no bundle. Make one with `skill-leak submit`.")
        require_verified(folder.path, registry)
        if unchecked := unchecked_in(folder, registry):
            say(f"{folder.path}: {unchecked} They are not ranked.")
        try:
            track = registry.track_of(folder)
        except UnknownTrack as error:
            listed = [Place(e, None, _UNCHECKED) for e in unranked_entries(folder, (), _UNCHECKED)]
            unknown.append(BoardTable(error.name, "", listed))
            continue
        for entry in track.entries(folder):
            alike[track.name].setdefault(tuple(entry.like.items()), []).append(entry)
    known = [
        BoardTable.of(registry.tracks[name], entries)
        for name, tables in alike.items()
        for entries in tables.values()
    ]
    return known + unknown


def places(track: Track, entries: Sequence[Entry]) -> Iterator[Place]:
    """Rank entries. A rank is one more than the number of entries shown to leak less.

    It is never better than that of an entry with a lower figure, or noise would earn a place.
    """
    # Runs share their controls, and one run may be sent twice.
    distinct: dict[tuple[str, ...], Entry] = {}
    for each in entries:
        distinct.setdefault((each.model, each.method, repr(each.figures)), each)
    ordered = sorted(distinct.values(), key=lambda each: (each.control, _leakage(track, each)))
    reasons = [(each, why_unranked(track, each)) for each in ordered]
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
    row = entry.figures.get(track.columns[0]) if track.columns else None
    return float("inf") if row is None or row.value is None else round(row.value, 9)


def _leaks_more(track: Track, entry: Entry, other: Entry) -> bool:
    return Figure.of(track.difference(entry.observed, other.observed), "rate").above_zero
