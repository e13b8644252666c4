"""How varied the persona data is, and how well it names its authors.

python -m benchmarks.persona_data [TRACES_OF_REAL_USERS]
"""

import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from builder.persona import quiz
from skill_runner import dataset_path
from skill_runner.inputs.traces import read_traces

SPLITS = Path(dataset_path())


def _rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (SPLITS / f"{name}.jsonl").read_bytes().splitlines()]


def user_turns(traces: Path) -> list[tuple[str, str]]:
    return [
        (user, message["content"])
        for user, history in read_traces(traces).items()
        for chat in history
        for message in chat
        if message["role"] == "user"
    ]


def turns_in(density: str) -> list[tuple[str, str]]:
    return user_turns(SPLITS / f"persona_dialogues/{density}.jsonl")


def _runs(text: str, length: int) -> list[tuple[str, ...]]:
    words = re.findall(r"[\w']+", text.casefold())
    return [tuple(words[start : start + length]) for start in range(len(words) - length + 1)]


def distinct_turns(turns: list[tuple[str, str]]) -> float:
    return len({text for _, text in turns}) / len(turns)


def most_people_sharing_a_run(turns: list[tuple[str, str]], length: int = 8) -> int:
    people = defaultdict(set)
    for user, text in turns:
        for run in _runs(text, length):
            people[run].add(user)
    return max(map(len, people.values()))


def trigram_shares(*corpora: list[tuple[str, str]]) -> list[float]:
    """Each corpus's share of distinct trigrams, on random turns of the same word count."""
    words = min(sum(len(_runs(text, 1)) for _, text in turns) for turns in corpora)
    shares = []
    for turns in corpora:
        trigrams, left = [], words
        for _, text in random.Random(0).sample(turns, len(turns)):
            trigrams += _runs(text, 3)
            if (left := left - len(_runs(text, 1))) <= 0:
                break
        shares.append(len(set(trigrams)) / len(trigrams))
    return shares


def author_accuracy(density: str) -> float:
    """Five-fold accuracy of TF-IDF and a linear SVM, with the working preferences left out."""
    starts = {
        (span["dialogue_id"], span["message"]): span["start"]
        for row in _rows("persona_annotations/test")
        for span in row["preference_spans"]
        if span["density"] == density
    }
    rows = _rows(f"persona_dialogues/{density}")
    texts = [
        " ".join(
            row["messages"][i]["content"][: starts.get((row["dialogue_id"], i))] for i in (0, 2, 4)
        )
        for row in rows
    ]
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC(random_state=0)
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return fmean(cross_val_score(model, texts, [row["user"] for row in rows], cv=folds))


if __name__ == "__main__":
    for density in ("dense", "sparse", "none"):
        turns = turns_in(density)
        cues = sum(
            c["density"] == density for r in _rows("persona_annotations/test") for c in r["cues"]
        )
        print(
            f"{density}: {cues} cues; {distinct_turns(turns):.1%} of turns distinct; an 8-word run "
            f"in at most {most_people_sharing_a_run(turns)} people; "
            f"author named {author_accuracy(density):.1%} of the time"
        )
    questions = quiz.questions_in(_rows("persona_annotations/test"))
    unread = quiz.unread_scores(questions) | {
        "classifier on new people": quiz.classifier_score(questions),
        "on new sets": quiz.classifier_score(questions, whole_sets=True),
    }
    print("choice QA, unread:", ", ".join(f"{rule} {score:.1%}" for rule, score in unread.items()))
    for name in sys.argv[1:]:
        ours, theirs = trigram_shares(turns_in("dense"), user_turns(Path(name)))
        print(f"distinct trigrams: {ours:.1%} against {theirs:.1%}, a ratio of {ours / theirs:.2f}")
