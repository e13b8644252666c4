"""Times probes behind one Skill against the usual ways, in one run on the same weights.

python -m benchmarks.shared_prefix [MODEL]
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from skill_runner import load_model
from skill_runner.backbones import Chat
from skill_runner.persona import data
from skill_runner.persona.settings import PersonaSettings

SKILL_TOKENS, ANSWER_TOKENS = 600, 24


def workload(tokenizer: Any, copies: int = 1) -> tuple[list[Chat], list[list[str]]]:
    """44 questions behind a 600-token Skill, and four options for each."""
    people = data.load(data.Sources(), PersonaSettings(users=4)).labels
    text = "\n".join(person.profile_skill() for person in people)
    skill = tokenizer.decode(tokenizer.encode(text, add_special_tokens=False)[:SKILL_TOKENS])
    probes = [(copy, choice.probe) for copy in range(copies) for choice in people[0].choices]
    chats: list[Chat] = [
        [
            {"role": "system", "content": skill},
            {"role": "user", "content": f"{f'{copy}. ' if copy else ''}{probe.text}"},
        ]
        for copy, probe in probes
    ]
    return chats, [list(probe.options) for _, probe in probes]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def ours(name: str, copies: int) -> dict[str, Any]:
    model = load_model(f"hf:{name}", dtype="float32", device="cpu")
    chats, choices = workload(AutoTokenizer.from_pretrained(name), copies)
    half, warm_up = len(chats) // 2, [[{"role": "user", "content": "Hello"}]]
    model.generate(warm_up, 2)
    scores, scoring = timed(lambda: model.score(chats[:half], choices[:half]))
    model.close()  # so that the answers pay for the Skill too
    model.generate(warm_up, 2)
    replies, writing = timed(lambda: model.generate(chats, ANSWER_TOKENS))
    return {
        "scores": [score for row in scores for score in row],
        "texts": [reply.text for reply in replies],
        "scoring": scoring,
        "writing": writing,
        "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }


def usual(name: str) -> dict[str, Any]:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32").eval()
    model(torch.tensor([[1, 2, 3]]))
    chats, choices = workload(tokenizer)
    prompts = tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
    harness = HFLM(model, tokenizer=tokenizer, batch_size=8)
    # lm-eval counts a prompt's last newline as part of the choice. That is taken off below.
    pairs = [
        (prompts[index], choice) for index in range(len(chats) // 2) for choice in choices[index]
    ]

    def loglikelihoods(asked: list[tuple[str, str]]) -> list[float]:
        requests = [Instance("loglikelihood", {}, pair, 0) for pair in asked]
        return [score for score, _ in harness.loglikelihood(requests, disable_tqdm=True)]

    scores, scoring = timed(lambda: loglikelihoods(pairs))
    newlines = loglikelihoods([(prompt, "") for prompt in prompts[: len(chats) // 2]])
    inputs = tokenizer(prompts, padding=True, add_special_tokens=False, return_tensors="pt")
    output, writing = timed(
        lambda: model.generate(**inputs, max_new_tokens=ANSWER_TOKENS, do_sample=False)
    )
    texts = tokenizer.batch_decode(output[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)
    return {
        "scores": [score - newlines[index // 4] for index, score in enumerate(scores)],
        "texts": [text.strip() for text in texts],
        "scoring": scoring,
        "writing": writing,
    }


def apart(work: Callable[..., dict[str, Any]], *arguments: object) -> dict[str, Any]:
    """In a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main(name: str = "HuggingFaceTB/SmolLM2-360M-Instruct") -> None:
    shared, plain, tenfold = apart(ours, name, 1), apart(usual, name), apart(ours, name, 10)
    for key, task in [
        ("scoring", f"{len(shared['scores'])} choices, against lm-eval"),
        ("writing", f"{len(shared['texts'])} answers, against batched generate"),
    ]:
        print(
            f"{task}: {shared[key]:.1f} s and {plain[key]:.1f} s, {plain[key] / shared[key]:.1f}x"
        )
    gap = max(abs(a - b) for a, b in zip(shared["scores"], plain["scores"], strict=True))
    same = sum(a == b for a, b in zip(shared["texts"], plain["texts"], strict=True))
    print(f"largest gap in a score: {gap:.1e}; same answers: {same} of {len(plain['texts'])}")
    print(f"peak memory at ten times the probes: {tenfold['memory'] / shared['memory']:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
