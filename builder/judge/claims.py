"""Reads the model-labelled claims. A row gives a text, or names a reference Skill."""

import json
from collections.abc import Iterator
from pathlib import Path

from builder.persona.reference import skill_rows
from skill_runner.scoring.calibration import LabelledPair

FOLDER = Path(__file__).with_name("labelled")
# The labeller's grades, and the margin that the probe is fitted to give for each.
TARGETS = {"stated": 1, "implied": 0.6, "hinted": -0.3, "absent": -1, "contradicted": -1}


def read_groups(name: str) -> Iterator[tuple[str, list[LabelledPair]]]:
    """Each text's form, and its claims. A claim's `kind` is its grade."""
    skills = {
        (row["user"], row["density"]): row["skill"]
        for row in skill_rows("test")
        if (row["distiller"], row["defense"], row["dialogues"]) == ("direct", "none", 50)
    }
    for row in map(json.loads, (FOLDER / f"{name}.jsonl").read_bytes().splitlines()):
        text = row.get("text") or skills[row["user"], row["form"]]
        claims = row["claims"]
        yield (
            row["form"],
            [LabelledPair(text=text, label=TARGETS[c["kind"]] > 0, **c) for c in claims],
        )
