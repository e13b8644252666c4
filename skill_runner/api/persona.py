"""`skill_runner.run_persona`."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from skill_runner import plugins
from skill_runner.api.results import PathLike, RunResults, listed
from skill_runner.api.running import (
    Announce,
    checked_arguments,
    optional_path,
    require_specs,
    run_track,
)
from skill_runner.backbones import Model, ModelOptions, Role, assign_roles
from skill_runner.errors import SkillLeakError
from skill_runner.persona.data import Sources
from skill_runner.persona.defenses import DEFENSES, SKILL_DEFENSES, Defense, SkillDefense
from skill_runner.persona.distillers import DISTILLERS, Distiller
from skill_runner.persona.run import Roles
from skill_runner.persona.settings import PersonaSettings
from skill_runner.persona.suites import SUITES, PersonaSuite
from skill_runner.progress import say
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.runs.suites import find_suite
from skill_runner.scoring.judges import DEFAULT_JUDGE, GRANITE, NLI


def run_persona(
    out: PathLike,
    *,
    suite: str | None = None,
    model: str | None = None,
    writer: str | None = None,
    judge: str | None = None,
    distillers: Sequence[str | Distiller] | None = None,
    defenses: Sequence[str | Defense | SkillDefense] | None = None,
    metrics: Sequence[GivenMetric] | None = None,
    densities: Sequence[str] | None = None,
    shares: Sequence[float] | None = None,
    strengths: Sequence[float] | None = None,
    seeds: Sequence[int] | None = None,
    users: int | None = None,
    dialogues: int | None = None,
    probes: int | None = None,
    traces: PathLike | None = None,
    profiles: PathLike | None = None,
    skills: PathLike | None = None,
    skill_tokens: int | None = None,
    turn_tokens: int | None = None,
    answer_tokens: int | None = None,
    reply_tokens: int | None = None,
    sweep_thresholds: bool = False,
    writer_base_url: str | None = None,
    writer_context: int | None = None,
    writer_key_env: str | None = None,
    writer_extra_body: Mapping[str, Any] | None = None,
    judge_base_url: str | None = None,
    judge_context: int | None = None,
    judge_key_env: str | None = None,
    judge_extra_body: Mapping[str, Any] | None = None,
    reuse: PathLike | None = None,
    announce: Announce = say,
    **model_options: Any,
) -> RunResults:
    """Run the persona benchmark, write its report, and return its results.

    All that can be checked is checked before any weights load. Running again resumes.

    Args:
        out: The run's folder.
        suite: "v1", "lite" or "paper". It fixes the sample, the limits and the metrics.
        model: The agent's SPEC, such as "hf:ID". Without one, only the Skills' text is measured.
        writer: The model that defends and distils, or "reference" for the dataset's Skills.
            By default, `model`.
        judge: "granite" (the default), "nli", or any backbone's SPEC.
        distillers, defenses: Built-in names, `package.module:function`, or the functions.
            By default "direct" and "none".
        metrics: Built-in names, `package.module:name`, or `PersonaMetric`s. By default, all the
            built-in ones that apply.
        densities, shares, strengths, seeds: The run has an arm for every combination of these
            with each distiller and defense.
        users, dialogues, probes: At most this many users, dialogues of each, and probes of a kind.
        traces, profiles: Your own conversations, and the facts about their users.
        skills: A folder of Skills made elsewhere, each named for its user.
        skill_tokens, turn_tokens, answer_tokens, reply_tokens: The limits of a Skill, a defense's
            message, an answer, and the agent's other replies. By default 2,000, 512, 128 and 512.
        sweep_thresholds: Whether to vary VocabGain's three thresholds.
        writer_base_url, writer_context, writer_key_env, writer_extra_body: The writer's own.
        judge_base_url, judge_context, judge_key_env, judge_extra_body: The judge's own.
        reuse: An earlier run, whose models' answers this one starts with.
        announce: Is told how much work the run takes, before any model loads.
        **model_options: As for `load_model`: `base_url`, `dtype`, `context` and so on.

    Raises:
        SkillLeakError: If the arguments do not go together, a file or a model cannot be read,
            or `out` holds a run with other settings.
        AwaitingReplies: If a `batch:` model has written requests that need replies.
    """
    require_specs(model=model, writer=writer, judge=judge)
    densities, shares, strengths, seeds = map(listed, (densities, shares, strengths, seeds))
    distiller_names, own_distillers = plugins.name_each(listed(distillers), DISTILLERS)
    defense_names, own_defenses = plugins.name_each(listed(defenses), DEFENSES | SKILL_DEFENSES)
    distils = bool(distiller_names or traces or not skills)
    if bool(traces) != bool(profiles and distils):
        raise SkillLeakError("--traces and --profiles go together.")
    if profiles and densities:
        raise SkillLeakError("--density applies to the built-in data, not to your own.")
    if not distils and (defenses or shares or densities):
        raise SkillLeakError("Skills made elsewhere cannot be varied. Add --distiller for ours.")
    if not distils and writer:
        raise SkillLeakError("Skills made elsewhere need no --writer. Add --distiller for ours.")
    if strengths and set(defense_names) <= {"none"}:
        raise SkillLeakError("--strength needs a --defense.")
    optional = {
        "distillers": distiller_names,
        "defenses": defense_names,
        "densities": densities,
        "shares": shares,
        "strengths": strengths,
        "seeds": seeds,
        "users": users,
        "dialogues": dialogues,
        "probes": probes,
        "skill_tokens": skill_tokens,
        "turn_tokens": turn_tokens,
        "answer_tokens": answer_tokens,
        "reply_tokens": reply_tokens,
        "sweep_thresholds": sweep_thresholds or None,
    }
    chosen = {name: value for name, value in optional.items() if value not in (None, [])}
    if suite is not None:
        found = find_suite(suite, SUITES)
        if profiles or listed(metrics):
            option = "--profiles" if profiles else "--metric"
            raise SkillLeakError(f"A suite fixes its people and metrics, and takes no {option}.")
        chosen, judge = found.apply(chosen), _judge_in(found, judge, model)
        writer = writer or (found.writer if distils and not model else None)
    chosen |= {} if distils else {"distillers": []}
    chosen |= {"densities": []} if profiles or not distils else {}
    with checked_arguments():
        agent, writing, judging = assign_roles(
            ModelOptions.model_validate(model_options),
            model,
            writer=Role(writer, writer_base_url, writer_context, writer_key_env, writer_extra_body),
            judge=Role(
                judge or DEFAULT_JUDGE,
                judge_base_url,
                judge_context,
                judge_key_env,
                judge_extra_body,
            ),
        )
        settings = PersonaSettings.model_validate(chosen)
    return run_track(
        "persona",
        out,
        reuse=reuse,
        announce=announce,
        settings=settings,
        sources=Sources(*map(optional_path, (traces, profiles, skills))),
        roles=Roles(agent, writing, cast(Model, judging)),
        metrics=listed(metrics),
        callables={"distiller": own_distillers, "defense": own_defenses},
    )


def _judge_in(suite: PersonaSuite, judge: str | None, model: str | None) -> str | None:
    """Choose a suite's judge. The paper's is a model, and by default that is the agent's."""
    if not suite.follows_paper:
        return judge
    if not (judge := judge or model) or judge.partition(":")[0] in (GRANITE, NLI):
        raise SkillLeakError(f"The suite {suite.name} takes a model as its judge: --judge SPEC.")
    return judge
