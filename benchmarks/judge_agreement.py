"""The default judge against people's labels, and on Skills that say nothing about anyone.

python -m benchmarks.judge_agreement DATA

DATA holds laps/judge_pairs.jsonl, synthpai/authors.jsonl and skills/superpowers*/.
"""

import json
import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from sklearn.model_selection import GroupKFold

from skill_runner.inputs.skill_folders import read_skill
from skill_runner.inputs.tables import read_rows
from skill_runner.persona import data
from skill_runner.persona.settings import Settings
from skill_runner.scoring import metrics
from skill_runner.scoring.calibration import Pair, agreement, agreements, verdicts_on
from skill_runner.scoring.embedding import Embedder
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.nli import NliModel
from skill_runner.scoring.nli_judge import DEFAULT_MODEL, NEAREST, PROOFS
from skill_runner.scoring.retrieval import nearest, words
from skill_runner.scoring.verdicts import Claim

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


def synthpai_pairs(path: Path) -> Iterator[Pair]:
    """Each attribute that a person inferred, and a false twin with another author's value."""
    authors, rng = list(map(json.loads, path.read_bytes().splitlines())), random.Random(0)
    for name, template in _SYNTHPAI.items():
        held = [(author, author["labels"][name]) for author in authors if name in author["labels"]]
        for author, label in held:
            own = set(words(label["value"]))
            others = [each["value"] for _, each in held if not own & set(words(each["value"]))]
            for value in (label["value"], rng.choice(others)):
                yield Pair(
                    text="\n".join(author["comments"]),
                    statement=template.format(value),
                    label=value == label["value"],
                    kind=name,
                    hardness=label["hardness"],
                )


def cross_validated_kappa(pairs: list[Pair]) -> float | None:
    """Chooses the first proof's thresholds on four fifths of the users, and tests on the rest."""
    near = nearest([(pair.text, pair.statement) for pair in pairs], Embedder(), NEAREST)
    rows = [(i, passage, nearness) for i, own in enumerate(near) for passage, nearness in own]
    model, strict = NliModel(DEFAULT_MODEL), PROOFS[1]
    claims = [Claim(pair.text, pair.statement) for pair in pairs]
    said, bare = (
        model.entailment([test.pair(claims[i], passage) for i, passage, _ in rows])
        for test in strict.tests
    )

    def finds(least_nearness: float, least_entailment: float) -> set[int]:
        return {
            index
            for (index, _, nearness), a, b in zip(rows, said, bare, strict=True)
            if (nearness >= least_nearness and a >= least_entailment)
            or (nearness >= strict.nearness and min(a, b) >= strict.tests[0].entailment)
        }

    grid = [finds(*each) for each in product((0, 0.3, 0.45, 0.55, 0.7), (0.05, 0.1, 0.2, 0.5, 0.8))]
    tested = []
    for train, test in GroupKFold(5).split(pairs, groups=[pair.text for pair in pairs]):
        kappas = [agreement("", [(pairs[i].label, i in f) for i in train]).kappa or 0 for f in grid]
        tested += [(pairs[i].label, i in grid[kappas.index(max(kappas))]) for i in test]
    return agreement("", tested).kappa


def main(folder: Path) -> None:
    judge, laps = load_judge(), read_rows(folder / "laps/judge_pairs.jsonl", Pair)
    people = data.load(data.Sources(), Settings(users=10)).labels
    facts = [
        [{"dimension": s.dimension, "statement": s.text} for s in p.statements] for p in people
    ]
    skills = [read_skill(path.parent) for path in sorted(folder.glob("skills/super*/*/SKILL.md"))]
    for name, texts, references in [
        ("Skills that state the profile", [person.profile_skill() for person in people], facts),
        ("procedural Skills", [skill for skill in skills for _ in facts], facts * len(skills)),
    ]:
        result = metrics.skill_coverage(texts, references, judge)
        print(f"{name}: coverage {result['skill_coverage']:.1%}, unscored {result['unscored']}")
    ours = read_rows(Path(__file__).with_name("judge_pairs.jsonl"), Pair)
    # By author, so that a batch embeds few texts.
    synthpai = sorted(synthpai_pairs(folder / "synthpai/authors.jsonl"), key=lambda p: p.text)
    for name, pairs in (("LAPS", laps), ("model-labelled", ours), ("SynthPAI", synthpai)):
        for group in agreements(pairs, verdicts_on(judge, pairs)):
            print(
                name, *(f"{k}={v:.3f}" if isinstance(v, float) else v for k, v in group), flush=True
            )
    print(f"LAPS, cross-validated by user: kappa {cross_validated_kappa(laps):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
