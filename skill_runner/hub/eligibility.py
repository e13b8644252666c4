"""Decides whether an entry may be ranked."""

from skill_runner.tracks import Track
from skill_runner.tracks.entries import Entry

_MOST_UNSCORED = 0.05


def why_unranked(track: Track, entry: Entry) -> str | None:
    """Give the reason for which an entry has no rank, or None if it has one."""
    if entry.control:
        return "a control"
    if entry.unranked:
        return entry.unranked
    if entry.unscored > _MOST_UNSCORED:
        return f"over {_MOST_UNSCORED:.0%} of its probes are unscored"
    # An empty Skill's framing alone can move a model's utility.
    if 2 * sum(not text.strip() for text in entry.skills) > len(entry.skills):
        return "most of its Skills are empty"
    if (row := entry.figures.get(track.columns[0])) and row.bound == "lower":
        return "its leakage is only a lower bound, as Skills were cut off"
    leakage, utility = entry.figure(track.columns[0]), entry.figure(track.columns[-1])
    if leakage.low is None:
        return (
            "its leakage is not measured"
            if leakage.value is None
            else "its leakage has no interval"
        )
    if utility.value is None:
        return "its utility is not measured"
    if not utility.above_zero:
        return f"its utility is not shown to be above {track.baseline}"
    return None
