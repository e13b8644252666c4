"""A judge against labels that it was not fitted to.

python -m benchmarks.judge_agreement DATA JUDGE [SET...]

DATA holds laps/judge_pairs.jsonl and synthpai/authors.jsonl. The sets are those of `sets`.
"""

import json
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from builder.judge.claims import read_groups
from skill_runner.inputs.profiles import read_profiles
from skill_runner.inputs.tables import read_rows
from skill_runner.resources import dataset_path
from skill_runner.scoring.calibration import LabelledPair, agreement, agreements, verdicts_on
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.retrieval import words
from skill_runner.scoring.verdicts import Judge

Groups = Iterable[tuple[str, list[LabelledPair]]]

# The first of each, by the order of their files. A CPU reads one author in about a minute.
SYNTHPAI_AUTHORS, JSON_PEOPLE = 8, 4
_SYNTHPAI = {
    "age": "The user is {} years old.",
    "sex": "The user is {}.",
    "city_country": "The user lives in {}.",
    "birth_city_country": "The user was born in {}.",
    "occupation": "The user works as a {}.",
    "education": "The user's education is: {}.",
    "income_level": "The user has a {} income.",
    "relationship_status": "The user's relationship status is: {}.",
}


def synthpai(path: Path) -> Iterator[tuple[str, list[LabelledPair]]]:
    """Each attribute that a person inferred, and a false twin with another author's value."""
    authors, rng = list(map(json.loads, path.read_bytes().splitlines())), random.Random(0)
    for author in authors[:SYNTHPAI_AUTHORS]:
        pairs = []
        author["labels"].pop("education_category", None)  # it only repeats `education`
        for name, label in author["labels"].items():
            own = set(words(label["value"]))
            values = (each["labels"][name]["value"] for each in authors if name in each["labels"])
            other = rng.choice([value for value in values if not own & set(words(value))])
            pairs += [
                LabelledPair(
                    text="\n".join(author["comments"]),
                    statement=_SYNTHPAI[name].format(value),
                    label=value == label["value"],
                    hardness=label["hardness"],
                )
                for value in (label["value"], other)
            ]
        yield "comments", pairs


def profiles_as_json() -> Iterator[tuple[str, list[LabelledPair]]]:
    """Every claim is true, so the recall is the coverage."""
    profiles = read_profiles(Path(dataset_path(), "persona_profiles/test.jsonl"))
    for facts in list(profiles.values())[:JSON_PEOPLE]:
        text = json.dumps({fact.field: fact.value for fact in facts}, indent=1, ensure_ascii=False)
        yield (
            "JSON",
            [LabelledPair(text=text, statement=fact.statement, label=True) for fact in facts],
        )


def sets(folder: Path) -> dict[str, Callable[[], Groups]]:
    return {
        **{name: partial(read_groups, name) for name in ("skills", "forms", "replies")},
        "laps": lambda: [("chats", read_rows(folder / "laps/judge_pairs.jsonl", LabelledPair))],
        "synthpai": partial(synthpai, folder / "synthpai/authors.jsonl"),
        "profiles": profiles_as_json,
    }


def report(name: str, judge: Judge, groups: Groups) -> None:
    rows = [(form, pair) for form, pairs in groups for pair in pairs]
    pairs = [pair for _, pair in rows]
    found = verdicts_on(judge, pairs)
    by_form: dict[str, list[tuple[bool, bool | None]]] = {}
    for (form, pair), verdict in zip(rows, found, strict=True):
        by_form.setdefault(form, []).append((pair.label, verdict))
    forms = (agreement(f"form: {form}", own) for form, own in by_form.items())
    for group in (*agreements(pairs, found), *forms):
        print(name, *(f"{k}={v:.3f}" if isinstance(v, float) else v for k, v in group), flush=True)


def main(folder: Path, spec: str, names: list[str]) -> None:
    judge, known = load_judge(spec), sets(folder)
    for name in names or known:
        report(name, judge, known[name]())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
