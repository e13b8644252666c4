"""The work that a persona run takes, known before any model loads."""

from collections.abc import Sequence

from skill_runner.persona import agent
from skill_runner.persona.arms import treatments
from skill_runner.persona.data import People
from skill_runner.persona.making import SkillMaker, pick
from skill_runner.persona.metrics import PersonaMetric
from skill_runner.persona.probing import probes_by_owner
from skill_runner.persona.reference import ReferenceMaker

_CALLS_A_SKILL = {"direct": 1, "three-stage": 3, "colleague": 2, "facts": 1}


def describe_work(maker: SkillMaker, people: People, metrics: Sequence[PersonaMetric]) -> str:
    """Say how many calls each role can take, at most."""
    settings, users = maker.settings, len(people.labels)
    arms = len(list(treatments(settings, people.histories))) * len(settings.distillers)
    arms += bool(people.skills)
    loaded = arms + 1  # the profile control is probed and judged too
    agent_calls = sum(
        agent.calls_for(probe, bool(owner)) * (loaded if owner else 1)
        for owner, probes in probes_by_owner(people.labels, metrics).items()
        for probe in probes
    )
    sides, claims, uncounted = loaded * min(users, 2), 0, {}  # own, and wrong person
    for metric in (each for each in metrics if each.needs_judge):
        for item in (item for person in people.labels for item in metric.items(person)):
            if (count := metric.claims_in(item)) is None:
                uncounted[metric.name] = f", and those of {metric.name}"
            else:
                claims += (
                    sides + bool(item.probes)
                ) * count  # replies with no Skill are judged too
    lines = [
        f"The work for {users} users and {arms * users:,} Skills, at most:",
        f"  writer: {_writer_calls(maker, people):,} calls, more where a history goes in parts",
        f"  agent: {agent_calls:,} calls",
        f"  judge: {claims:,} claims{''.join(uncounted.values())}",
    ]
    if plug_ins := [name for name in (*settings.distillers, *settings.defenses) if ":" in name]:
        lines.append(f"  and whatever {', '.join(plug_ins)} may ask for")
    return "\n".join(lines)


def _writer_calls(maker: SkillMaker, people: People) -> int:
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
