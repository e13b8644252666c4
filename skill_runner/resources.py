"""Finds the data and the metrics, inside the package in a wheel and beside it in a checkout."""

from pathlib import Path

from skill_runner.errors import SkillLeakError

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "splits").is_dir() else _PACKAGE.parent


def dataset_path() -> str:
    """Give the dataset's folder, as the first argument for `datasets.load_dataset`."""
    return str(_ROOT / "splits")


def metric_names() -> list[str]:
    """List the metrics that have an `evaluate` module."""
    return sorted(card.parent.name for card in _ROOT.glob("metrics/*/README.md"))


def metric_path(name: str) -> str:
    """Give a metric's folder, as the argument for `evaluate.load`.

    Raises:
        SkillLeakError: If there is no such metric.
    """
    if name not in (known := metric_names()):
        raise SkillLeakError(f"There is no metric {name!r}. Choose from {', '.join(known)}.")
    return str(_ROOT / "metrics" / name)
