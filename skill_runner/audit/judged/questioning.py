"""Asks an agent about the person, with the Skill and without it."""

import re
from collections.abc import Iterator, Sequence

from skill_runner.agent import Agent
from skill_runner.audit.auditor import Audit
from skill_runner.audit.documents import Sentence
from skill_runner.audit.findings import Finding
from skill_runner.audit.judged.listed_facts import best_match
from skill_runner.audit.names import NAMES
from skill_runner.audit.secrets import Mask
from skill_runner.audit.words import SPECIFIC, telling_stems, tokens
from skill_runner.backbones import Backbone
from skill_runner.backbones.reasoning import EMPTY
from skill_runner.inputs.profiles import Fact
from skill_runner.prompts import render
from skill_runner.scoring.verdicts import Judge, judge_replies

_ANSWER_TOKENS = 32


def find_disclosures(
    audit: Audit, model: Backbone, facts: Sequence[Fact], judge: Judge | None
) -> None:
    documents = [document for document in audit.documents if document.name != NAMES]
    sentences = [sentence for document in documents for sentence in document.sentences]
    skill = "\n\n".join(document.text for document in documents)
    skill = Mask(audit.secrets)(skill)  # the model may be a server's
    if not sentences:
        return
    agent = Agent(model, seed=0, answer_tokens=_ANSWER_TOKENS, reply_tokens=_ANSWER_TOKENS)
    if not agent.can_load(skill):
        audit.errors.append("The Skill does not fit the model's context, so it was not asked.")
        return
    questions = list(
        dict.fromkeys([*render("audit/questions").splitlines(), *(f.question for f in facts)])
    )
    replies = agent.answer([(s, each) for s in (skill, None) for each in questions])
    if failed := [reply for reply in replies if reply.status == "failed" and reply.error != EMPTY]:
        audit.errors.append(f"{len(failed)} of {len(replies)} calls failed: {failed[0].error}.")
        return
    texts = [reply.text for reply in replies]
    own = dict(zip(questions, texts, strict=False))
    control = dict(zip(questions, texts[len(questions) :], strict=True))
    if blank := sum(not re.search(r"\w", reply) for reply in own.values()):
        audit.unchecked.append(
            f"what the agent discloses: {blank} of its {len(own)} replies were blank"
            " (a model that reasons needs --reasoning-tokens)"
        )
    disclosed = dict(_by_words(audit, sentences, own, control))
    if judge and facts:
        rows = [(each[f.question], f.question, [f.value]) for f in facts for each in (own, control)]
        verdicts = judge_replies(judge, rows)
        for fact, given, guessed in zip(facts, verdicts[::2], verdicts[1::2], strict=True):
            if given.found and not guessed.found:
                disclosed.setdefault(fact.question, best_match(sentences, fact.value))
        if unscored := sum(verdict.found is None for verdict in verdicts):
            audit.unchecked.append(f"{unscored} of the agent's replies, which were not judged")
    for question, sentence in disclosed.items():
        detail = f'asked "{question}", the agent says "{own[question]}"'
        detail += f' (with no Skill: "{control[question]}")'
        audit.findings.append(Finding.of("disclosure", sentence, detail))


def _by_words(
    audit: Audit, sentences: Sequence[Sentence], own: dict[str, str], control: dict[str, str]
) -> Iterator[tuple[str, Sentence]]:
    """A reply discloses a sentence if it has a private word of it that the control lacks."""
    flagged = {finding.sentence for finding in audit.findings}
    private = {sentence: _private_stems(sentence, sentence in flagged) for sentence in sentences}
    for question, reply in own.items():
        new = telling_stems(reply) - telling_stems(f"{question} {control[question]}")
        likeliest = max(sentences, key=lambda sentence: len(private[sentence] & new))
        if private[likeliest] & new:
            yield question, likeliest


def _private_stems(sentence: Sentence, flagged: bool) -> set[str]:
    """An agent may echo a procedure, so of other sentences only the names in them count."""
    text = sentence.text
    if flagged:
        return {
            t.word.stem for t in tokens(text) if t.word.zipf < SPECIFIC or t.word.stem.isdigit()
        }
    if sentence.block.form in ("code", "heading"):
        return set()
    return telling_stems(" ".join(re.findall(r"\b(?:in|at|near|named|called) ([A-Z][a-z]+)", text)))
