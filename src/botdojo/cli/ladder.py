"""`import` and `verify`: checking one's own ideas of a game against the contest's."""

import shlex
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import output, results
from botdojo.cli.options import GameName, Json

if TYPE_CHECKING:
    from botdojo.play.replays.verify import Mismatch


def import_games(
    game: GameName,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CodinGame's JSON, or Kaggle episodes.")
    ],
    json: Json = False,
) -> None:
    """Store games that you downloaded from the ladder, to view, rerun and cut like any other.

    Example: botdojo import winter losses/*.json
    """
    from botdojo.arena.experiments import imported

    show = output.print_json if json else results.show_report
    try:
        with output.console(stderr=True).status("Importing"):
            report = imported.import_games(game, *files)
    except imported.PartlyImported as error:
        show(error.report)
        raise
    show(report)
    if not json:
        output.suggest_next("Watch them", "view", report.run)


def verify(
    game: GameName,
    simulator: Annotated[
        str, typer.Argument(metavar="SIMULATOR", help="A source file, a command or a rules file.")
    ],
    run: Annotated[
        str | None,
        typer.Argument(metavar="[RUN|REPLAY]", help="By default the game's latest run."),
    ] = None,
    seat: Annotated[int, typer.Option(help="Whose input to predict, from 0.")] = 0,
    turn: Annotated[int | None, typer.Option(help="Compare only what follows this turn.")] = None,
    any_order: Annotated[
        bool, typer.Option("--any-order", help="Let the lines of an input come in any order.")
    ] = False,
    json: Json = False,
) -> None:
    """Find where your simulator first differs from the referee, in recorded games.

    Example: botdojo verify winter simulator.cpp
    """
    from botdojo.arena import verifying

    with output.console(stderr=True).status("Simulating"):
        checked = verifying.verify(game, simulator, run, seat=seat, turn=turn, any_order=any_order)
    if json:
        output.print_json(checked)
    elif first := checked.first_difference:
        _show(first)
        output.say(f"{checked.differing:,} of {checked.turns:,} turns differ.", "bold")
        words = [game, simulator, str(output.short_path(Path(first.replay)))]
        words += ["--seat", str(seat), "--turn", str(first.turn), *["--any-order"] * any_order]
        output.say(f"Repeat it: botdojo verify {shlex.join(words)}")
    else:
        output.say(
            f"The simulator agrees with the referee on all {checked.turns:,} turns.", "green"
        )


def _show(first: Mismatch) -> None:
    output.say(f"The first difference follows turn {first.turn}. The replies, yours first:")
    for reply in first.replies:
        output.say(f"  {' | '.join(reply.splitlines())}", "dim")
    output.say("- is your simulator, and + is the referee:")
    for line in first.diff:
        output.say(f"  {line}", {"-": "red", "+": "green"}.get(line[0], "dim"))
    if first.stderr:
        output.say(textwrap.indent(first.stderr.rstrip(), "  | "), "dim")
