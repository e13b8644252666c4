"""`skill-leak download`."""

from typing import Annotated

from typer import Argument, Option

from skill_runner.cli.errors import reporting_errors


def download(
    names: Annotated[
        list[str],
        Argument(metavar="NAME...", help="A backbone's SPEC, granite, nli, or audit."),
    ],
    revision: Annotated[str | None, Option(help="The first backbone's, on the Hub.")] = None,
) -> None:
    """Download a run's or an audit's models ahead, for a machine with no network."""
    from skill_runner import download_models

    with reporting_errors():
        download_models(*names, revision=revision)
