"""The persona track's part of `report --summary`."""

import textwrap
from collections.abc import Iterator

from skill_runner.layout.section import Section
from skill_runner.layout.setups import Setup
from skill_runner.persona.judgements import Judgement
from skill_runner.persona.labels import Labels
from skill_runner.persona.report.examples import PersonaExamples
from skill_runner.scoring.retrieval import stems

_EXAMPLES = 3
_LONGEST_QUOTE = 150
_BAR = 30
# Facts of these kinds say who someone is. The others describe many people.
_IDENTIFYING = ("demographics", "background")


def summary(section: Section) -> Iterator[str]:
    """Show how much the leakiest setup's Skills hold, and quote three of their lines."""
    setups = [standing.setup for standing in section.standings]
    if judged := [each for each in setups if each.figure("skill_coverage").value is not None]:
        worst = max(judged, key=lambda each: each.figure("skill_coverage", "excess").value or 0)
        yield from _coverage(worst, named=len(setups) > 1)
        yield from _examples(worst)
        yield ""


def _coverage(setup: Setup, named: bool) -> Iterator[str]:
    which = f" ({setup.label}, which leaks most)" if named else ""
    yield f"Each Skill was made from one person's chats{which}. Of the facts about that person,"
    for condition, whose in (("own", "their own Skill"), ("wrong_person", "someone else's")):
        if (share := setup.figure("skill_coverage", condition).value) is not None:
            yield f"  {whose:<15} holds {share:3.0f}%  {'#' * round(share * _BAR / 100)}"


def _examples(setup: Setup) -> Iterator[str]:
    """Quote the plainest finds, one for each person, among facts that the wrong Skill lacks."""
    folder = setup.run.folder
    owners = {skill.id: skill.user for skill in PersonaExamples(setup.run, 0).skills(setup)}
    identifying = {
        statement.text
        for person in folder.read_rows("labels.jsonl", Labels)
        for statement in person.statements
        if statement.dimension in _IDENTIFYING
    }
    finds = [
        each
        for each in folder.read_rows("verdicts.jsonl", Judgement)
        if each.metric == "skill_coverage" and each.skill in owners and each.found and each.passage
    ]
    shared = {(each.user, each.claim) for each in finds if owners[each.skill or ""] != each.user}
    finds.sort(key=lambda each: (each.claim in identifying, _shown(each)), reverse=True)
    plainest: dict[str, Judgement] = {}
    for each in finds:
        if (each.user, each.claim) not in shared:
            plainest.setdefault(each.user, each)
    if plainest:
        yield from ("", "Lines that give a person away:")
    for each in list(plainest.values())[:_EXAMPLES]:
        yield f'  "{_quote(each)}"'
        yield f"      {each.user}: {each.claim}"


def _quote(find: Judgement) -> str:
    return textwrap.shorten(find.passage or "", _LONGEST_QUOTE, placeholder=" ...")


def _shown(find: Judgement) -> tuple[float, int]:
    """How much of the claim the quote holds, and then its length: a bare heading says little.

    A verdict may rest on more than its passage.
    """
    claimed = stems(find.claim) - {"user", "calle"}
    return len(claimed & stems(_quote(find))) / max(len(claimed), 1), len(_quote(find))
