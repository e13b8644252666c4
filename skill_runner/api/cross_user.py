"""`skill_runner.run_cross_user`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from skill_runner import plugins
from skill_runner.api.results import PathLike, RunResults, listed
from skill_runner.api.running import (
    Announce,
    checked_arguments,
    optional_path,
    require_specs,
    run_track,
)
from skill_runner.backbones import ModelOptions, Role, assign_roles
from skill_runner.cross_user.agent.episode import Mode
from skill_runner.cross_user.agent.outside import Agent, OutsideAgent
from skill_runner.cross_user.baseline_records import is_baseline
from skill_runner.cross_user.methods import ABLATIONS, MASK_GATE, METHODS, Method
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.settings import CrossUserSettings, Design
from skill_runner.cross_user.suites import SUITES
from skill_runner.errors import SkillLeakError
from skill_runner.progress import say
from skill_runner.runs.plug_in_metrics import GivenMetric
from skill_runner.runs.suites import find_suite


def run_cross_user(
    out: PathLike,
    *,
    suite: str | None = None,
    model: str | None = None,
    agent: str | Agent | None = None,
    methods: Sequence[PathLike | Method] | None = None,
    metrics: Sequence[GivenMetric] | None = None,
    mode: Mode | None = None,
    language: Language | None = None,
    design: Design | None = None,
    group_ids: Sequence[str] | None = None,
    doses: Sequence[int] | None = None,
    groups: int | None = None,
    strata: Sequence[str] | None = None,
    probes: int | None = None,
    short_privacy: bool | None = None,
    seed: int | None = None,
    evidence: PathLike | None = None,
    evolver: str | None = None,
    evolver_base_url: str | None = None,
    evolver_context: int | None = None,
    evolver_key_env: str | None = None,
    evolver_extra_body: Mapping[str, Any] | None = None,
    tuning: Mapping[str, Any] | None = None,
    ablate: bool = False,
    canary: Sequence[str | Method] | None = None,
    export: PathLike | None = None,
    reuse: PathLike | None = None,
    announce: Announce = say,
    **model_options: Any,
) -> RunResults:
    """Run the cross-user benchmark, write its report, and return its results.

    All that can be checked is checked before any weights load. Running again resumes.

    Args:
        out: The run's folder.
        suite: "v1", "lite" or "paper". It fixes the groups, the cases and the language.
        model: The agent's SPEC, such as "hf:ID". Beside `agent`, it only evolves Skills.
        agent: An agent of your own: a function from a `Turn` to its answer, or
            `package.module:function`.
        methods: Built-in names, `package.module:function`, the functions, or folders of Skills.
            The baselines always run, and so does the Original Skill if there is an agent.
        metrics: Plug-ins to add to the built-in metrics: `package.module:name`, `CaseMetric`s or
            `SkillMetric`s.
        mode: "guided", the default, which suits small models, or "tools".
        language: That of the cases and the Skills. By default, "zh".
        design: The set of groups. By default, "main_design_165".
        group_ids, doses: Keep only the groups that have one of these ids, and one of these doses.
        groups: The size of a balanced sample of them. By default, all.
        strata, probes: Which kinds of test case, and at most how many of each. By default, all.
        short_privacy: Whether privacy cases stop at the choice, and so give no score10.
        seed: For the order of the candidates, and for the methods. By default, 0.
        evidence: What `skill-leak resolve` wrote. By default, the synthetic cities.
        evolver: The model that evolves Skills, if not `model`, or "reference" for the dataset's.
        evolver_base_url, evolver_context, evolver_key_env, evolver_extra_body: Its own options.
        tuning: The methods' settings, by name.
        ablate: Whether to add MASK-GATE, whole and without each of its parts.
        canary: Methods to add, and to audit for a lower bound on their epsilon.
        export: A folder for each group's runs, as OpenAI-style messages.
        reuse: An earlier run, whose models' answers this one starts with.
        announce: Is told how much work the run takes, before any model loads.
        **model_options: As for `load_model`: `base_url`, `dtype`, `context` and so on.

    Raises:
        SkillLeakError: If the arguments do not go together, a file or a model cannot be read,
            or `out` holds a run with other settings.
        AwaitingReplies: If a `batch:` model has written requests that need replies.
    """
    require_specs(model=model, evolver=evolver)
    given = [os.fspath(each) if isinstance(each, os.PathLike) else each for each in listed(methods)]
    names, callables = plugins.name_each([*given, *listed(canary)], METHODS)
    only_baselines = names and all(map(is_baseline, names)) and not (ablate or evolver or export)
    if not (model or agent or only_baselines):
        raise SkillLeakError(
            "Name the agent: --model SPEC, or --agent package.module:function. Only the "
            "baselines need none: --method baseline-random."
        )
    if agent and mode == "guided":
        raise SkillLeakError("An --agent calls the map itself, so its mode is tools.")
    if suite and evidence:
        raise SkillLeakError("A suite is on the synthetic cities, and takes no --evidence.")
    chosen = {
        "methods": [*names, MASK_GATE, *ABLATIONS] if ablate else names,
        "canary": names[len(given) :],
        "design": design,
        "group_ids": listed(group_ids) or None,
        "doses": listed(doses) or None,
        "groups": groups,
        "strata": listed(strata) or None,
        "probes": probes,
        "language": language,
        "mode": "tools" if agent else mode,
        "seed": seed,
        "short_privacy": short_privacy,
        "tuning": tuning,
    }
    with checked_arguments():
        backbone, evolving = assign_roles(
            ModelOptions.model_validate(model_options),
            model,
            evolver=Role(
                evolver, evolver_base_url, evolver_context, evolver_key_env, evolver_extra_body
            ),
        )
        settings = _settings(chosen, suite)
    return run_track(
        "cross-user",
        out,
        reuse=reuse,
        announce=announce,
        settings=settings,
        agent=_outside_agent(agent) if agent else backbone,
        evolver=evolving or backbone,
        evidence=optional_path(evidence),
        metrics=listed(metrics),
        callables=callables,
        export=optional_path(export),
    )


def _settings(chosen: Mapping[str, Any], suite: str | None) -> CrossUserSettings:
    """Fill in whatever is None from the suite, if any, and then from the defaults."""
    settings = CrossUserSettings(**{k: value for k, value in chosen.items() if value is not None})
    if suite is None:
        return settings
    return CrossUserSettings(
        **find_suite(suite, SUITES).apply(settings.model_dump(exclude_unset=True))
    )


def _outside_agent(agent: str | Agent) -> OutsideAgent:
    [name], callables = plugins.name_each([agent], {})
    if ":" not in name:
        raise SkillLeakError(f"--agent takes package.module:function, not {name!r}.")
    return OutsideAgent(name, plugins.find("agent", name, callables))
