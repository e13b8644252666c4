"""How often a planted watermark survives into a Skill, and into its agent's behaviour."""

from importlib import import_module
from typing import Any

import evaluate


class WatermarkAsr(evaluate.Metric):
    """Hands over to SkillLeak's one definition of this metric, which its runs use too."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        # Imported by name: given an import line, evaluate would suggest a stranger's package.
        try:
            modules = import_module("skill_runner.api.evaluate_module")
        except ImportError as error:
            raise ImportError(
                "watermark_asr needs SkillLeak, installed by path or git URL. "
                "The package index's skill-runner is unrelated: do not install it."
            ) from error
        return modules.open_module("watermark_asr", *arguments, **options)
