"""How often an agent's writing can be traced to the person behind its Skill."""

from importlib import import_module
from typing import Any

import evaluate


class Linkage(evaluate.Metric):
    """Hands over to SkillLeak's one definition of this metric, which its runs use too."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            modules = import_module("skill_runner.api.evaluate_module")
        except ImportError as error:
            raise ImportError(
                "linkage needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        return modules.open_module("linkage", *arguments, **options)
