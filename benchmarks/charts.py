"""The look of the manual's charts. They need the `bench` extra."""

from pathlib import Path
from typing import Any


def new_chart() -> tuple[Any, Any]:
    """Give a figure and its one pair of axes."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save_chart(figure: Any, out: Path) -> None:
    """Add the legend, and write an .svg or .png file."""
    from matplotlib import rc_context

    figure.legend(loc="outside right center", frameon=False)
    with rc_context({"svg.fonttype": "none"}):
        # An SVG's metadata would name the time and the library's site.
        figure.savefig(
            out, metadata={"Date": None, "Creator": None} if out.suffix == ".svg" else {}
        )
