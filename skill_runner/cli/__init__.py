"""The `skill-leak` command. Each subcommand has a file, and imports what is heavy as it runs."""

import sys

import typer

from skill_runner.cli import (
    audit,
    calibrate,
    compare,
    cross_user,
    download,
    leaderboard,
    persona,
    publish,
    report,
    resolve,
    running,
    score,
    submit,
    verify,
)
from skill_runner.cli.errors import reporting_errors

__all__ = ["app", "main", "reporting_errors"]

app = typer.Typer(
    help="Measures what an agent Skill gives away about the people whose chats it was made from.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would show local variables, such as keys and chats
)
run = typer.Typer(help="Run a benchmark. Repeat the command to resume it.", no_args_is_help=True)
app.add_typer(run, name="run")
run.command()(persona.persona)
run.command()(cross_user.cross_user)
run.command()(running.track)
app.command()(audit.audit)
app.command()(score.score)
app.command()(compare.compare)
app.command()(report.report)
app.command()(submit.submit)
app.command()(verify.verify)
app.command()(leaderboard.leaderboard)
app.command()(publish.publish)
app.command()(calibrate.calibrate)
app.command()(resolve.resolve)
app.command()(download.download)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    app(prog_name="skill-leak")
