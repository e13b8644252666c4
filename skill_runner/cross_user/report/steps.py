"""How a Skill evolved, and why it was released or fell back."""

from collections.abc import Iterator, Sequence

from skill_runner.cross_user.records import LoadedSkill, Step
from skill_runner.layout.examples import ShownStep

CHARACTERS_A_RUN = 3_000_000
_DECIDING = {
    *("audit", "repair", "development", "release", "gate"),
    *("decision", "verification", "election"),
}
_LEAST, _LEAST_DECIDING = 100, 2000


def decision(load: LoadedSkill, steps: Sequence[Step]) -> str:
    """Say why a Skill was released or fell back, if its steps tell."""
    release = next((each.data for each in reversed(steps) if each.stage == "release"), None)
    detail = (release or {}).get("detail") or ""
    if load.fallback:
        return f"It fell back to the exact Original Skill ({load.fallback}). {detail}".strip()
    if release:
        return f"It was released. {detail}".strip()
    if elections := [each.data for each in steps if each.stage == "election"]:
        return f"The users' noisy vote chose it, among {elections[0]['candidates']} candidates."
    if gates := [bool(each.data.get("accepted")) for each in steps if each.stage == "gate"]:
        return f"The development gate accepted {sum(gates)} of {len(gates)} candidates."
    return ""


def stages(steps: Sequence[Step], steps_in_run: int) -> Iterator[ShownStep]:
    """Write out every step. A long one is cut to its share of the page, and says so."""
    for step in steps:
        deciding = step.stage in _DECIDING
        limit = max(CHARACTERS_A_RUN // steps_in_run, _LEAST_DECIDING if deciding else _LEAST)
        text = "\n".join(_outline(step.data))
        if len(text) > limit:
            text = f"{text[:limit]}\n… {len(text) - limit:,} more characters are in steps.jsonl."
        yield ShownStep(step.stage.replace("_", " "), text, deciding)


def _outline(value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            first, *rest = _outline(item)
            if rest or (item and isinstance(item, dict | list)):
                yield from (f"{key}:", *(f"  {line}" for line in (first, *rest)))
            else:
                yield f"{key}: {first}"
    elif isinstance(value, list) and value and not all(isinstance(v, int | float) for v in value):
        for item in value:
            first, *rest = _outline(item)
            yield from (f"- {first}", *(f"  {line}" for line in rest))
    else:
        yield from _plain(value).split("\n")


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, list) and value:
        return ", ".join(map(_plain, value))
    return "none" if value in (None, "", [], {}) else str(value)
