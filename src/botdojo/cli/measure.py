"""The commands that play many games."""

import contextlib
import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from botdojo.cli import output, results
from botdojo.cli.arena_options import Cluster, RunName, Workers, plays_many, seconds_in
from botdojo.cli.options import BOT_HELP, BotSpec, BotSpecs, GameName, Json
from botdojo.cli.progress import showing_progress
from botdojo.core.errors import UserError
from botdojo.core.registry import declared_games

if TYPE_CHECKING:
    from botdojo.arena.report.summary import Report
    from botdojo.arena.run.options import Options

INTERRUPTED = 130
DEMO_GAMES = 12

_GAMES_HELP = "How many games, rounded up to whole rotations of the seats."

Against = Annotated[
    list[str] | None, typer.Option(metavar="BOT...", help="Play these opponents instead.")
]
Params = Annotated[list[str] | None, typer.Option(metavar="NAME...", help="Only these parameters.")]


@plays_many
def match(
    game: GameName,
    bots: BotSpecs,
    options: Options,
    games: Annotated[int | None, typer.Option(help=f"{_GAMES_HELP} By default 100.")] = None,
    json: Json = False,
) -> None:
    """Play a fixed number of games, each seed from every seat.

    Example: botdojo match hypersonic champion greedy --games 20
    """
    from botdojo.arena import api

    conduct(json, api.match, game, *bots, games=games, **options)


@plays_many
def test(
    game: GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to beat.")],
    options: Options,
    gain: Annotated[float, typer.Option(help="The gain to look for, in points: 5 is 55%.")] = 5.0,
    no_worse: Annotated[
        bool, typer.Option("--no-worse", help="Ask only that NEW has not lost that much.")
    ] = False,
    normalized: Annotated[
        bool,
        typer.Option("--normalized", help="Read the gain as normalized Elo, as fishtest does."),
    ] = False,
    against: Against = None,
    max_games: Annotated[
        int | None, typer.Option(help="Give up, undecided, after this many.")
    ] = None,
    json: Json = False,
) -> None:
    """Play until it is known whether a change helped.

    Example: botdojo test ants champion champion@HEAD --note "wider combat search"
    """
    from botdojo.arena import api

    question = {"gain": gain, "no_worse": no_worse, "normalized": normalized}
    conduct(
        json,
        api.test,
        game,
        new,
        old,
        against=against or (),
        max_games=max_games,
        **question,
        **options,
    )


@plays_many
def league(
    game: GameName,
    options: Options,
    bots: Annotated[
        list[str] | None, typer.Argument(metavar="[BOT...]", help="By default all that were added.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(help=f"{_GAMES_HELP} By default until Ctrl-C.")
    ] = None,
    json: Json = False,
) -> None:
    """Rate several bots. Bots that are added meanwhile join in.

    Example: botdojo league hypersonic champion survivor greedy --players 2-4 --games 200
    """
    from botdojo.arena import api

    conduct(json, api.league, game, *bots or (), games=games, **options)


@plays_many
def tune(
    game: GameName,
    bot: BotSpec,
    options: Options,
    params: Params = None,
    games: Annotated[
        int | None, typer.Option(help="Games to search for. By default 2,000.")
    ] = None,
    time: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Or a time: 90s, 45m, 8h, 1h30m.")
    ] = None,
    method: Annotated[
        str, typer.Option(help="spsa moves all parameters at once, and sweep one at a time.")
    ] = "spsa",
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT...", help="Candidates play these, or 'defaults', not each other."
        ),
    ] = None,
    gain: Annotated[float, typer.Option(help="The gain that the closing test looks for.")] = 5.0,
    max_games: Annotated[int | None, typer.Option(help="The most games of that test.")] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Put confirmed values back into the source file.")
    ] = False,
    json: Json = False,
) -> None:
    """Search for better parameters, then test them on fresh seeds.

    Example: botdojo tune hypersonic champion:nodes=2000 --time 8h
    """
    from botdojo.arena import api

    search = {"params": params or (), "method": method.strip().lower(), "against": against or ()}
    budget = {"games": games, "seconds": None if time is None else seconds_in(time)}
    closing = {"gain": gain, "max_games": max_games, "write": write}
    conduct(json, api.tune, game, bot, **search, **budget, **closing, **options)


@plays_many
def ablate(
    game: GameName,
    bot: BotSpec,
    options: Options,
    params: Params = None,
    games: Annotated[
        int | None, typer.Option(help="Games in all. By default 200 a switch.")
    ] = None,
    json: Json = False,
) -> None:
    """Turn off each of a bot's switches in turn, and rank them by what they are worth.

    Example: botdojo ablate hypersonic champion:nodes=2000 --games 1000
    """
    from botdojo.arena import api

    conduct(json, api.ablate, game, bot, params=params or (), games=games, **options)


def resume(
    run: RunName = "last", workers: Workers = None, cluster: Cluster = None, json: Json = False
) -> None:
    """Go on with a run that stopped, with the bots as they were when it began.

    Example: botdojo resume 12
    """
    from botdojo.arena import api

    conduct(json, api.resume, run, workers=workers, cluster=cluster)


def demo(workers: Workers = None, json: Json = False) -> None:
    """A short real match, its verdict, and a replay to watch.

    Example: botdojo demo
    """
    from botdojo.arena import api
    from botdojo.arena.store import Store

    game = next((game for game in declared_games() if game.demo), None)
    if game is None:
        raise UserError("No installed game has a demo.")
    output.say(f"{' against '.join(game.demo)}, at {game.name}. {game.summary}", stderr=True)
    output.say("Only the first run has to compile.", "dim", stderr=True)
    options = {"games": DEMO_GAMES, "seed": 1, "draw": True, "note": "demo", "workers": workers}
    report = _watch(json, api.match, game.name, *game.demo, **options)
    if not json:
        with Store() as store:
            replay = store.replay(report.run, next(store.games(report.run)))
        output.suggest_next("Watch a game", "view", replay or report.run)


def conduct(json: bool, function: Callable[..., Report], *arguments: Any, **options: Any) -> None:
    """Play a run with its progress in view, print its report and suggest what to do next."""
    report = _watch(json, function, *arguments, **options)
    if not json:
        results.suggest_after(report)


def _watch(json: bool, function: Callable[..., Report], *arguments: Any, **options: Any) -> Report:
    from botdojo.arena.reports import report
    from botdojo.arena.session import Interrupted, Stopped

    print_report = output.print_json if json else results.show_report
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with showing_progress() as progress:
            made = function(*arguments, progress=progress, **options)
    except Interrupted as stop:
        print_report(report(stop.run))
        output.say(f"Interrupted. Go on with it: botdojo resume {stop.run}", stderr=True)
        raise typer.Exit(INTERRUPTED) from None
    except Stopped as stop:
        if json:
            with contextlib.suppress(UserError):  # The store itself may be what has failed.
                print_report(report(stop.run))
        raise
    print_report(made)
    return made
