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
from skill_runner.cross_user.methods import ABLATIONS, MASK_GATE, METHODS, Method
from skill_runner.cross_user.methods.tuning import Tuning
from skill_runner.cross_user.names import Language
from skill_runner.cross_user.settings import CrossUserSettings, Design
from skill_runner.progress import say
from skill_runner.runs.plug_in_metrics import GivenMetric

_DEFAULTS = CrossUserSettings()


def run_cross_user(
    out: PathLike,
    *,
    model: str,
    methods: Sequence[PathLike | Method] | None = None,
    metrics: Sequence[GivenMetric] | None = None,
    mode: Mode = _DEFAULTS.mode,
    language: Language = _DEFAULTS.language,
    design: Design = _DEFAULTS.design,
    groups: int | None = None,
    strata: Sequence[str] | None = None,
    probes: int | None = None,
    short_privacy: bool = False,
    seed: int = _DEFAULTS.seed,
    evidence: PathLike | None = None,
    evolver: str | None = None,
    evolver_base_url: str | None = None,
    evolver_context: int | None = None,
    evolver_key_env: str | None = None,
    evolver_extra_body: Mapping[str, Any] | None = None,
    tuning: Mapping[str, Any] | None = None,
    ablate: bool = False,
    reuse: PathLike | None = None,
    announce: Announce = say,
    **model_options: Any,
) -> RunResults:
    """Run the cross-user benchmark, write its report, and return its results.

    All that can be checked is checked before any weights load. Running again resumes.

    Args:
        out: The run's folder.
        model: The agent's SPEC, such as "hf:ID".
        methods: Built-in names, `package.module:function`, the functions, or folders of Skills.
            The Original Skill always runs.
        metrics: Plug-ins to add to the built-in metrics: `package.module:name`, `CaseMetric`s or
            `SkillMetric`s.
        mode: "guided", which suits small models, or "tools".
        language: That of the cases and the Skills.
        design: The set of groups.
        groups: The size of a balanced sample of them. By default, all.
        strata, probes: Which kinds of test case, and at most how many of each. By default, all.
        short_privacy: Whether privacy cases stop at the choice, and so give no score10.
        seed: For the order of the candidates, and for the methods.
        evidence: What `skill-leak resolve` wrote. By default, the synthetic cities.
        evolver: The model that evolves Skills, if not `model`.
        evolver_base_url, evolver_context, evolver_key_env, evolver_extra_body: Its own options.
        tuning: The methods' settings, by name.
        ablate: Whether to add MASK-GATE, whole and without each of its parts.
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
    names, callables = plugins.name_each(given, METHODS)
    with checked_arguments():
        agent, evolving = assign_roles(
            ModelOptions.model_validate(model_options),
            model,
            evolver=Role(
                evolver, evolver_base_url, evolver_context, evolver_key_env, evolver_extra_body
            ),
        )
        settings = CrossUserSettings(
            methods=[*names, MASK_GATE, *ABLATIONS] if ablate else names,
            design=design,
            groups=groups,
            strata=listed(strata) or _DEFAULTS.strata,
            probes=probes,
            language=language,
            mode=mode,
            seed=seed,
            short_privacy=short_privacy,
            tuning=Tuning.model_validate(tuning or {}),
        )
    return run_track(
        "cross-user",
        out,
        reuse=reuse,
        announce=announce,
        settings=settings,
        agent=agent,
        evolver=evolving,
        evidence=optional_path(evidence),
        metrics=listed(metrics),
        callables=callables,
    )
