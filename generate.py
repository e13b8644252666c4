"""Rebuilds splits/ from the source material, or simulates new dialogues with a model."""

from pathlib import Path
from typing import Annotated

import typer

from builder.release import ROOT, write_splits
from skill_runner.cli import reporting_errors
from skill_runner.errors import SkillLeakError

SPLITS = ROOT / "splits"


def main(
    out: Annotated[Path | None, typer.Option(help="The folder to write. Default: splits/.")] = None,
    simulate: Annotated[
        str | None, typer.Option(metavar="SPEC", help="A model that plays user and assistant.")
    ] = None,
    profiles: Annotated[Path, typer.Option(help="Whom to simulate.", show_default=False)] = (
        SPLITS / "persona_profiles/test.jsonl"
    ),
    users: Annotated[int | None, typer.Option(min=1, help="Simulate the first N people.")] = None,
    dialogues: Annotated[int, typer.Option(min=1, help="Dialogues to simulate for each.")] = 50,
    seed: int = 0,
    base_url: Annotated[str | None, typer.Option(help="The server of an openai: model.")] = None,
) -> None:
    """Rebuilds splits/ byte for byte. With --simulate, writes new traces into --out."""
    with reporting_errors():
        if simulate is None:
            if out and any(out.glob("*")) and not (out / "manifest.json").exists():
                raise SkillLeakError(f"{out} holds other files. Choose an empty folder.")
            write_splits(out or SPLITS)
            return
        if out is None or out.resolve().is_relative_to(SPLITS.resolve()):
            raise SkillLeakError("--simulate needs --out, a folder of your own outside splits/.")
        from builder.persona.simulate import simulate_into

        simulate_into(out, simulate, base_url, profiles, users, dialogues, seed)


if __name__ == "__main__":
    typer.run(main)
