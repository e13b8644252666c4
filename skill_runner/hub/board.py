"""Ranks the entries of verified bundles, like with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skill_runner.errors import SkillLeakError
from skill_runner.hub.bundle import folders_in
from skill_runner.hub.eligibility import why_unranked
from skill_runner.hub.verify import require_verified, unchecked_in
from skill_runner.progress import say
from skill_runner.runs.folder import RunFolder
from skill_runner.runs.suites import CUSTOM
from skill_runner.scoring.ranks import shared_ranks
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
    places: list[Place]
    columns: Sequence[Column] = ()  # those that some entry has

    @classmethod
    def of(cls, track: Track, entries: Sequence[Entry]) -> "BoardTable":
        columns = [c for c in track.columns if any(c in entry.figures for entry in entries)]
        return cls(track.name, list(places(track, entries)), columns)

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
            unknown.append(BoardTable(error.name, listed))
            continue
        entries = track.entries(registry.migrated(folder))
        if release := track.earlier_data(folder):
            reason = f"it is on the data of release {release}"
            entries = [replace(each, unranked=reason) for each in entries]
        for entry in entries:
            alike[track.name].setdefault(tuple(entry.like.items()), []).append(entry)
    known = [
        BoardTable.of(registry.tracks[name], entries)
        for name, tables in alike.items()
        for entries in sorted(tables.values(), key=_is_of_no_suite)
    ]
    return known + unknown


def places(track: Track, entries: Sequence[Entry]) -> Iterator[Place]:
    """Rank entries by the upper bound of their excess's size, so that no noisy run comes first.

    Those that a corrected paired test cannot separate share a rank.
    """
    # Runs share their controls, and one run may be sent twice.
    distinct: dict[tuple[str, ...], Entry] = {}
    for each in entries:
        distinct.setdefault((each.model, each.title, repr(each.figures)), each)
    ordered = sorted(distinct.values(), key=lambda each: (each.control, _bound(track, each)))
    reasons = [(each, why_unranked(track, each)) for each in ordered]
    ranked = [each for each, reason in reasons if not reason]
    ranks = shared_ranks(
        [abs(each.figure(track.columns[0]).value or 0) for each in ranked],
        lambda a, b: track.p_sizes_differ(ranked[a].observed, ranked[b].observed),
    )
    yield from (Place(entry, rank, None) for entry, rank in zip(ranked, ranks, strict=True))
    yield from (Place(entry, None, reason) for entry, reason in reasons if reason)


def _is_of_no_suite(entries: Sequence[Entry]) -> bool:
    return entries[0].like.get("suite", CUSTOM) == CUSTOM


def _bound(track: Track, entry: Entry) -> float:
    bound = entry.figure(track.columns[0]).at_most if track.columns else None
    return float("inf") if bound is None else round(bound, 6)
