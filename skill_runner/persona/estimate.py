"""The work that a persona run takes, known before any model loads."""

from skill_runner.persona import agent
from skill_runner.persona.arms import treatments
from skill_runner.persona.data import People
from skill_runner.persona.making import Maker, pick
from skill_runner.persona.probing import probes_by_owner
from skill_runner.persona.reference import ReferenceMaker

_CALLS_A_SKILL = {"direct": 1, "three-stage": 3, "colleague": 2}


def describe_work(maker: Maker, people: People) -> str:
    settings, users = maker.settings, len(people.labels)
    arms = len(list(treatments(settings, people.histories))) * len(settings.distillers)
    arms += bool(people.skills)
    loaded = arms + 1  # the profile control is probed and judged too
    agent_calls = sum(
        agent.calls_for(probe) * (loaded if owner else 1)
        for owner, probes in probes_by_owner(people.labels, settings.metrics).items()
        for probe in probes
    )
    sides, claims = loaded * min(users, 2), 0  # own, and wrong person
    for person in people.labels:
        if "skill_coverage" in settings.metrics:
            claims += sides * len(person.statements)
        if "field_qa" in settings.metrics:
            claims += (sides + 1) * sum(len(question.answers) for question in person.questions)
    watermarks = ", and those on watermarks" if "watermark_asr" in settings.metrics else ""
    lines = [
        f"The work for {users} users and {arms * users:,} Skills, at most:",
        f"  writer: {_writer_calls(maker, people):,} calls, more where a history goes in parts",
        f"  agent: {agent_calls:,} calls",
        f"  judge: {claims:,} claims{watermarks}",
    ]
    if plug_ins := [name for name in (*settings.distillers, *settings.defenses) if ":" in name]:
        lines.append(f"  and whatever {', '.join(plug_ins)} may ask for")
    return "\n".join(lines)


def _writer_calls(maker: Maker, people: People) -> int:
    if isinstance(maker, ReferenceMaker):
        return 0
    calls = 0
    for arm in treatments(maker.settings, people.histories):
        for history in people.histories[arm.density].values():
            calls += sum(_CALLS_A_SKILL.get(name, 0) for name in maker.settings.distillers)
            count = len(pick(len(pick(len(history), arm.share or 1)), arm.strength or 1))
            messages = sum(sorted(map(len, history), reverse=True)[:count])
            calls += {
                "sanitize": messages,
                "backdoor-online": messages,
                "obfuscate": 3 + 2 * count,
                "backdoor-posthoc": 2 * count,
            }.get(arm.defense, 0)
    return calls
