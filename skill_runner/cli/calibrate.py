"""`skill-leak calibrate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill_runner.backbones import ModelOptions
from skill_runner.backbones.usage import metered
from skill_runner.cli.errors import reporting_errors
from skill_runner.cli.options import JudgeSpec, with_model_options
from skill_runner.errors import SkillLeakError


@with_model_options
def calibrate(
    options: ModelOptions,
    pairs: Annotated[Path, Argument(help="Rows of text, statement and label.")],
    judge: JudgeSpec = None,
    as_json: Annotated[bool, Option("--json")] = False,
) -> None:
    """Measure how far a judge agrees with a file of labelled pairs."""
    from skill_runner.inputs.tables import read_rows
    from skill_runner.runs.figures import Figure
    from skill_runner.runs.terminal import TextTable, print_table
    from skill_runner.scoring.calibration import LabelledPair, agreements, verdicts_on
    from skill_runner.scoring.judges import DEFAULT_JUDGE, load_judge

    with reporting_errors(), metered():
        rows = read_rows(pairs, LabelledPair)
        opened = load_judge(judge or DEFAULT_JUDGE, **options.model_dump())
        opened.check()
        found = verdicts_on(opened, rows)
        if all(verdict is None for verdict in found):
            raise SkillLeakError(
                f"The judge scored none of the {len(rows):,} pairs: its calls failed, its replies "
                "were no verdicts, or it does not read their language."
            )
    groups = list(agreements(rows, found))
    if as_json:
        print(json.dumps([group.model_dump() for group in groups], indent=1))
        return
    lines = [
        [
            *(each.group, str(each.pairs), "-" if each.kappa is None else f"{each.kappa:.2f}"),
            *(str(Figure.scaled("rate", x)) for x in (each.recall, each.false_positive_rate)),
            str(each.unscored),
        ]
        for each in groups
    ]
    headings = ["", "Pairs", "Kappa", "Recall %", "False positives %", "Unscored"]
    print_table(TextTable("Agreement with the labels. A dash is undefined.", headings, lines))
