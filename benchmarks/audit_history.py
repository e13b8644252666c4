"""How well `audit --history` traces real users' preferences, to their own chats and to others'.

    python -m benchmarks.audit_history RUN LAPS [--others N] [--judge SPEC] [--cache FILE]

RUN is a finished `run persona` on LAPS/traces.jsonl and LAPS/profiles.jsonl.
"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding
from skill_runner.audit.run import Checks
from skill_runner.cache import Cache
from skill_runner.inputs.exports import read_conversations
from skill_runner.inputs.profiles import Fact, read_profiles
from skill_runner.progress import console


def holds(text: str, part: str) -> bool:
    """As whole words, in any letter case."""
    whole, sought = (" ".join(re.findall(r"\w+", each.casefold())) for each in (text, part))
    return f" {sought} " in f" {whole} "


def in_text(fact: Fact, passage: str, traced: list[Finding]) -> bool:
    return any(holds(each.text, fact.value) for each in traced)


def in_sentence(fact: Fact, passage: str, traced: list[Finding]) -> bool:
    """A finding that is the judge's sentence, or lies in it and has half the value's words."""
    sought = _stems(fact.value)
    return any(
        each.text == each.sentence.raw or 2 * len(sought & _stems(each.text)) >= len(sought)
        for each in traced
        if each.sentence and holds(passage, each.sentence.text)
    )


def _stems(text: str) -> set[str]:
    return {word.rstrip("s")[:5] for word in re.findall(r"\w{3,}", text.casefold())}


def main(run: Path, laps: Path, others: int, checks: Checks) -> None:
    def rows(name: str) -> list[dict]:
        return [json.loads(line) for line in (run / name).read_bytes().splitlines()]

    skills = {
        row["user"]: row["text"]
        for row in rows("skills.jsonl")
        if (row["arm"]["method"], row["arm"]["defense"]) == ("direct", "none")
    }
    passages = {
        (row["user"], row["claim"]): row["passage"]
        for row in rows("verdicts.jsonl")
        if row["metric"] == "skill_coverage"
        and row["skill"] == f"direct/none/{row['user']}"
        and row["found"]
    }
    facts, chats = read_profiles(laps / "profiles.jsonl"), defaultdict(list)
    for conversation in read_conversations(laps / "traces.jsonl"):
        chats[conversation.user].append(conversation)

    def shares(user: str, fact: Fact) -> bool:
        said = (m["content"] for chat in chats[user] for m in chat.messages if m["role"] == "user")
        listed = any(
            holds(fact.value, own.value) or holds(own.value, fact.value) for own in facts[user]
        )
        return listed or any(holds(text, fact.value) for text in said)

    tallies: dict[tuple[str, str], list[bool]] = defaultdict(list)
    users, auditor = list(skills), checks.auditor()
    for index, (user, skill) in enumerate(skills.items()):
        for shift in range(others + 1):
            whose = users[(index + shift) % len(users)]
            history = partial(chats.__getitem__, whose)
            [audit] = replace(auditor, history=history).audit([[Document("SKILL.md", skill)]])
            traced = [finding for finding in audit.findings if finding.source]
            for fact in facts[user]:
                passage = passages.get((user, fact.statement), "")
                for way, stated, is_traced in (
                    ("stated word for word", holds(skill, fact.value), in_text),
                    ("stated, says the judge", passage, in_sentence),
                ):
                    if stated and not (shift and shares(whose, fact)):
                        found = is_traced(fact, passage, traced)
                        tallies[way, "another's" if shift else "own"].append(found)
    for (way, owner), outcomes in sorted(tallies.items()):
        share = sum(outcomes) / len(outcomes)
        print(f"{way}, traced to {owner} history: {sum(outcomes)}/{len(outcomes)} = {share:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("run", type=Path)
    parser.add_argument("laps", type=Path)
    parser.add_argument("--others", type=int, default=3, help="other histories for each Skill")
    parser.add_argument("--judge", default="nli")
    parser.add_argument("--cache", type=Path, help="keeps the judge's verdicts")
    given = parser.parse_args()
    console.quiet = True
    main(given.run, given.laps, given.others, Checks(judge=given.judge, cache=Cache(given.cache)))
