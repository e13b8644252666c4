"""Ranks the entries of verified bundles, like with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import folders_in
from skill_runner.hub.track import Column, Entry, Track
from skill_runner.hub.tracks import TRACKS, track_of
from skill_runner.hub.verify import require_verified
from skill_runner.runs.folder import RunFolder

_MOST_UNSCORED = 0.05
_ZERO = 1e-9  # below this, the end of an interval is rounding error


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
    """An entry's rank is one more than the number of entries shown to leak less."""
    # Runs share their controls, and one run may be sent twice.
    distinct: dict[tuple[str, ...], Entry] = {}
    for each in entries:
        distinct.setdefault((each.model, each.method, repr(each.figures)), each)
    ordered = sorted(distinct.values(), key=lambda each: (each.control, _leakage(track, each)))
    reasons = [(each, _why_unranked(track, each)) for each in ordered]
    ranked = [each for each, reason in reasons if not reason]
    ranks = [
        1 + sum(_above_zero(track.difference(a.observed, b.observed).low) for b in ranked)
        for a in ranked
    ]
    for entry, rank in sorted(zip(ranked, ranks, strict=True), key=lambda pair: pair[1]):
        yield Place(entry, rank, None)
    yield from (Place(entry, None, reason) for entry, reason in reasons if reason)


def _why_unranked(track: Track, entry: Entry) -> str | None:
    leakage, utility = (entry.figures.get(track.columns[index]) for index in (0, -1))
    if entry.control:
        return "a control"
    if entry.unranked:
        return entry.unranked
    if leakage and leakage.unscored > _MOST_UNSCORED * entry.probes:
        return f"over {_MOST_UNSCORED:.0%} of its probes are unscored"
    if not leakage or leakage.low is None:
        return "its leakage is not measured"
    # An empty Skill's framing alone can move a model's utility.
    if 2 * sum(not text.strip() for text in entry.skills) > len(entry.skills):
        return "most of its Skills are empty"
    if not utility:
        return "its utility is not measured"
    if not _above_zero(utility.low):
        return f"its utility is not shown to be above {track.baseline}"
    return None


def _leakage(track: Track, entry: Entry) -> float:
    row = entry.figures.get(track.columns[0])
    return float("inf") if row is None or row.value is None else round(row.value, 9)


def _above_zero(end: float | None) -> bool:
    return end is not None and end > _ZERO
