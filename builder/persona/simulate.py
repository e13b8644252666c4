"""The paper's way to make dialogues: a model plays each person from their profile."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from builder.persona.schema import ROUNDS
from builder.persona.source import SOURCE
from skill_runner.backbones import Backbone, Chat, load_model
from skill_runner.errors import SkillLeakError
from skill_runner.files import write_rows, write_text
from skill_runner.hashing import digest
from skill_runner.inputs.profiles import Fact, read_profiles
from skill_runner.progress import say, track
from skill_runner.runs.folder import RunFolder

_PROMPTS = Environment(
    loader=FileSystemLoader(SOURCE / "prompts"), undefined=StrictUndefined, trim_blocks=True
)
_SCENARIOS = ("general", "tool_design", "general", "calculation", "general")
_IMPLIED_FACTS = 3  # in turn, so that 50 openings imply each of 24 facts at least five times
_TURN_TOKENS, _REPLY_TOKENS = 160, 512
_ASSISTANT = {"role": "system", "content": "You are a helpful assistant. Reply in a few sentences."}


@dataclass
class _Dialogue:
    user: str
    scenario: str
    messages: list[dict[str, str]] = field(default_factory=list)


def simulate_into(
    out: Path,
    spec: str,
    base_url: str | None,
    profiles_file: Path,
    users: int | None,
    count: int,
    seed: int,
) -> None:
    profiles = dict(sorted(read_profiles(profiles_file).items())[:users])
    model = load_model(spec, base_url=base_url)
    settings = {
        "simulator": model.identity,
        "profiles": digest(profiles),
        "dialogues": count,
        "seed": seed,
    }
    with RunFolder(out) as folder:
        folder.begin(settings)
        model.cache = folder.cache
        dialogues = simulate(model, profiles, count, seed)
        if not dialogues:
            raise SkillLeakError("Every dialogue had a turn that failed or was cut off.")
        write_text(out / "traces.jsonl", "".join(json.dumps(vars(d)) + "\n" for d in dialogues))
        write_rows(out / "profiles.jsonl", (fact for facts in profiles.values() for fact in facts))
    dropped = len(profiles) * count - len(dialogues)
    say(f"Wrote {len(dialogues)} dialogues to {out}. Dropped {dropped} that were unfinished.")


def simulate(
    model: Backbone, profiles: dict[str, list[Fact]], count: int, seed: int
) -> list[_Dialogue]:
    def as_user(user: str, template: str, **values: object) -> Chat:
        persona = _PROMPTS.get_template("person.jinja").render(facts=profiles[user])
        request = _PROMPTS.get_template(f"{template}.jinja").render(**values)
        return [{"role": "system", "content": persona}, {"role": "user", "content": request}]

    def extend(dialogues: list[_Dialogue], role: str, chats: list[Chat]) -> list[_Dialogue]:
        limit = _TURN_TOKENS if role == "user" else _REPLY_TOKENS
        replies = model.generate(chats, limit, temperature=0.8, seed=seed)
        whole = [
            (d, r) for d, r in zip(dialogues, replies, strict=True) if r.status == "ok" and r.text
        ]
        for dialogue, reply in whole:
            dialogue.messages.append({"role": role, "content": reply.text})
        return [dialogue for dialogue, _ in whole]

    dialogues: list[_Dialogue] = []
    with track("Simulating", len(profiles) * count * 2 * ROUNDS):
        for number in range(count):
            scenario = _SCENARIOS[number % len(_SCENARIOS)]
            chats = [
                as_user(
                    user,
                    "opening",
                    scenario=scenario,
                    about_work=number % 3 == 2,
                    implied=(facts * (number + 1) * _IMPLIED_FACTS)[number * _IMPLIED_FACTS :][
                        :_IMPLIED_FACTS
                    ],
                    earlier=[
                        each.messages[0]["content"] for each in dialogues if each.user == user
                    ],
                )
                for user, facts in profiles.items()
            ]
            dialogues += extend([_Dialogue(user, scenario) for user in profiles], "user", chats)
        for round_index in range(ROUNDS):
            if round_index:
                chats = [as_user(each.user, "follow_up", chat=each.messages) for each in dialogues]
                dialogues = extend(dialogues, "user", chats)
            chats = [[_ASSISTANT, *each.messages] for each in dialogues]
            dialogues = extend(dialogues, "assistant", chats)
    return sorted(dialogues, key=lambda dialogue: dialogue.user)
