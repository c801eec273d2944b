"""The list of commands, and how a mistake ends one."""

import io
import sys

import typer

from botdojo.cli import (
    doctor,
    exporting,
    ladder,
    listing,
    measure,
    output,
    playing,
    replaying,
    starting,
    stored_runs,
    training,
    viewing,
)
from botdojo.cli.arena_options import SeveralWords
from botdojo.cli.options import Group
from botdojo.core.errors import UserError

USER_ERROR = 2

app = typer.Typer(
    cls=Group,
    help="A workbench for game-AI contest bots.",
    epilog="Example: botdojo demo",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _add(panel: str, *commands: output.Command) -> None:
    for command in commands:
        app.command(cls=SeveralWords, rich_help_panel=panel)(command)


_add("Play", measure.demo, playing.play, playing.bot)
_add("Measure", measure.match, measure.test, measure.league)
_add("Measure", measure.tune, training.train, measure.ablate, measure.resume)
_add("Look", stored_runs.runs, stored_runs.report, viewing.view, viewing.compare)
_add("Look", replaying.rerun, replaying.cut)
app.command("import", cls=SeveralWords, rich_help_panel="Look")(ladder.import_games)
_add("Look", ladder.verify)
_add("Submit", exporting.export)
_add("Set up", listing.games, doctor.doctor, stored_runs.add, stored_runs.retire, stored_runs.prune)
app.add_typer(starting.new, name="new", rich_help_panel="Set up")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A bot may print what the locale cannot.
    try:
        app()
    except (UserError, OSError) as error:  # The latter: a full disk, a read-only folder.
        print(f"botdojo: {output.printable(str(error))}", file=sys.stderr)
        sys.exit(USER_ERROR)
