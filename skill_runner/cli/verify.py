"""`skill-leak verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import JudgeSpec
from skill_runner.errors import SkillLeakError


def verify(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="A bundle, a run, or a folder of them.")
    ],
    rejudge: Annotated[
        int, Option(metavar="N", min=0, help="Load the judge, and ask it N of the claims again.")
    ] = 0,
    judge: JudgeSpec = None,
    base_url: Annotated[str | None, Option(help="The server of an openai: judge.")] = None,
) -> None:
    """Recompute every figure from the stored answers, with no model. Exits 1 if any differs."""
    from skill_runner.hub import verify as checks
    from skill_runner.hub.bundle import folders_in
    from skill_runner.runs.folder import RunFolder
    from skill_runner.runs.terminal import print_line

    failed = False
    with reporting_errors():
        if judge and not rejudge:
            raise SkillLeakError("--judge is for --rejudge.")
        if not (folders := [each for path in paths for each in folders_in(path)]):
            raise SkillLeakError(f"There is no bundle or run in {', '.join(map(str, paths))}.")
        for folder in map(RunFolder, folders):
            differences, sampled = checks.verify(folder.path), ""
            if rejudge and not differences:
                from skill_runner.hub import rejudge as sample

                again = sample.rejudge(folder, rejudge, judge, base_url=base_url)
                differences += again.differences
                sampled = f" Asked again: {again.verdicts} verdicts, {again.matches} matches."
                if again.rounded:
                    sampled += f" {again.rounded} close verdicts differ by rounding alone."
            if differences:
                failed = True
                print_line("\n  ".join([f"{folder.path}: FAILED.{sampled}", *differences]))
            else:
                figures = len(folder.read_results().rows)
                print_line(f"{folder.path}: verified, {figures} figures.{sampled}")
    if failed:
        raise Exit(1)
    print_line(
        "The figures follow from the stored answers. That does not prove that the named models "
        "gave those answers, or that no worse run was left out."
    )
