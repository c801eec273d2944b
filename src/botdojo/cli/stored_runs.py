"""The commands that read and tend the store."""

import datetime
import sys
from typing import Annotated

import typer

from botdojo.cli import output, results
from botdojo.cli.arena_options import RunName
from botdojo.cli.options import GameName, Json
from botdojo.core.errors import UserError

Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def runs(json: Json = False, csv: Csv = False) -> None:
    """List every run, newest first: the ledger of what was tried.

    Example: botdojo runs
    """
    from botdojo.arena import rows
    from botdojo.arena.store import Store

    _one_format(json, csv)
    with Store() as store:
        asked_for = (run for run in store.runs() if run.plan.parent is None)
        entries = [rows.entry(run, store.is_running(run.id)) for run in asked_for]
    if json:
        output.print_json({"runs": entries})
    elif csv:
        rows.write_ledger(sys.stdout, entries)
    elif not entries:
        output.suggest_next("No runs yet. For a first one", "demo")
    else:
        for one in entries:
            started = datetime.datetime.fromisoformat(one.started).astimezone()
            state = "" if one.finished else ", running" if one.running else ", stopped"
            about = (
                f"{one.kind} {one.game} {' | '.join(one.bots[:4])}{' ...' * (len(one.bots) > 4)}"
            )
            lines = [
                f"{one.run:>4}  {started:%Y-%m-%d %H:%M}  {about}  ({one.games:,} games{state})"
            ]
            lines += [f"      {text}" for text in (one.note, one.headline) if text]
            print(output.printable("\n".join(lines)))
        output.suggest_next("Look closer", "report", entries[0].run)


def report(
    run: RunName = "last",
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help="Only these games: map=maze, 'turns>100', a fact."),
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="FACT", help="Also split the results by this.")
    ] = None,
    bot: Annotated[str, typer.Option(help="Whose results to split: a name, or 0, 1, ...")] = "0",
    json: Json = False,
    csv: Annotated[
        bool, typer.Option("--csv", help="Print a row for each seat of each game.")
    ] = False,
) -> None:
    """A run's results by map, seat, opponent and setting, with its faults and lost seeds.

    Example: botdojo report last --where players=2 --by width
    """
    from botdojo.arena import reports, rows

    _one_format(json, csv)
    if csv:
        rows.write_games(sys.stdout, run, where or (), bot)
        return
    made = reports.report(run, where=where or (), by=by or (), bot=bot)
    if json:
        output.print_json(made)
    else:
        results.show_report(made, full=True)
        results.suggest_after(made, full=True)


def prune(
    runs: Annotated[
        list[str] | None, typer.Argument(metavar="[RUN...]", help="Whose replays to delete.")
    ] = None,
    before: Annotated[
        str | None, typer.Option(metavar="RUN", help="Also those of every run before this one.")
    ] = None,
    faults: Annotated[bool, typer.Option("--faults", help="Delete replays of faults too.")] = False,
) -> None:
    """Delete replays to free the disk. Results always stay.

    Example: botdojo prune --before last
    """
    from botdojo.arena import pruning

    if not runs and before is None:
        raise UserError("Name the runs whose replays may go, or give --before RUN.")
    count, size = pruning.prune(*runs or (), before=before, faults=faults)
    output.say(f"Deleted {count:,} replays, {size / 1e6:,.1f} MB.")


def add(
    game: GameName,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE|FOLDER|BOT", help="A source file, a folder of them, or any named bot."
        ),
    ],
    name: Annotated[
        str | None, typer.Option(help="By default the file's, less its suffix.")
    ] = None,
) -> None:
    """Keep this version of a bot under a name. A running league takes it in.

    Example: botdojo add hypersonic bot.cpp --name v7
    """
    from botdojo.play import referees
    from botdojo.play.bots import added, adding

    game = referees.find_referee(game).name
    with output.console(stderr=True).status("Building"):
        entrant = adding.add(game, file, name or adding.default_name(file))
    version = f", version {entrant.bundle[:8]}" if entrant.bundle else ""
    output.say(f"Added {entrant.name}{version}.")
    if earlier := added.active(game)[:-1]:
        output.suggest_next("Is it better?", "test", game, entrant.name, earlier[-1])
        output.suggest_next("Rate them all", "league", game)
    else:
        output.suggest_next("Try it", "play", game, entrant.name, entrant.name)


def retire(
    game: GameName,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Bots that were added.")],
) -> None:
    """Give added bots no more league games. Their results stay, and they can still be named.

    Example: botdojo retire hypersonic v1 v2
    """
    from botdojo.play import referees
    from botdojo.play.bots import added

    game = referees.find_referee(game).name
    for name in names:
        added.retire(game, name)
        output.say(f"{name} has retired.")
    output.suggest_next("Rate the rest", "league", game)


def _one_format(json: bool, csv: bool) -> None:
    if json and csv:
        raise UserError("Choose one of --json and --csv.")
