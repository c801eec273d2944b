"""`play` and `bot`."""

import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import options, output
from botdojo.core.errors import UserError

if TYPE_CHECKING:
    from botdojo.core.result import Result

KEPT_REPLAYS = 100
"""How many of `play`'s own replays stay in botdojo's home."""
VOID_GAME = 1
"""The exit status when an outside referee gave no result."""

_PREPARING = "Getting ready. The first time, this compiles the game and its bots."


def play(
    game: options.GameName,
    bots: options.BotSpecs,
    seed: options.Seed = None,
    map: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A kind of map, or a map file.")
    ] = None,
    opening: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Where to start: a line of --openings.")
    ] = None,
    settings: options.Settings = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Where to save the replay.")
    ] = None,
    view: Annotated[bool, typer.Option("--view", help="Watch it in the browser.")] = False,
    draw: Annotated[
        bool,
        typer.Option(help="Record overlays; under an outside referee, the bots' streams too."),
    ] = True,
    strict_clock: options.StrictClock = False,
    json: options.Json = False,
) -> None:
    """Play one game.

    Example: botdojo play hypersonic champion "./mybot --fast" --seed 7 --view
    """
    import msgspec

    from botdojo.core.params import split_assignments
    from botdojo.play.process.worker import Worker
    from botdojo.play.single import plan_game

    if replay and not os.access(replay if replay.exists() else replay.parent, os.W_OK):
        raise UserError(f"Cannot write {replay}: its folder is missing or read-only.")
    given = split_assignments(settings or ())
    plan = plan_game(
        game,
        *bots,
        seed=seed,
        map=map,
        opening=opening,
        settings=given,
        strict_clock=strict_clock,
        draw=draw,
    )
    with Worker() as worker, output.console(stderr=True).status(_PREPARING) as status:
        worker.prepare(plan.referee, plan.fixture)
        status.update("Playing")
        outcome = worker.play(plan.referee, plan.fixture)
    saved = _save(outcome.replay, outcome.result, replay) if outcome.replay else None
    stats = _final_stats(outcome.replay) if outcome.replay else {}
    if json:
        more = {"stats": stats, "replay": saved and str(saved)}
        output.print_json(msgspec.to_builtins(outcome.result) | more)
    elif not outcome.result.void:
        _print_result(outcome.result, stats)
    if outcome.result.void:
        output.say(f"The game is void. {outcome.result.void}", stderr=True)
        raise typer.Exit(VOID_GAME)
    if saved and view:
        from botdojo.cli.viewing import show

        show(saved)
    elif saved and not json:
        output.suggest_next("Watch it", "view", output.short_path(saved))


def _save(replay: bytes, result: Result, path: Path | None) -> Path:
    import time

    from botdojo.core.replay import SUFFIX
    from botdojo.play.home import home, write_atomically

    if path is not None:
        path.write_bytes(replay)
        return path
    folder = home() / "played"
    game = Path(result.game).name.removesuffix(".py").replace(":", "-")
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}-{game}{SUFFIX}"
    write_atomically(folder / name, replay)
    for old in sorted(folder.glob(f"*{SUFFIX}"))[:-KEPT_REPLAYS]:
        old.unlink(missing_ok=True)
    return folder / name


def _final_stats(data: bytes) -> dict[str, Sequence[float]]:
    """By seat, the game's own numbers at its end, other than the score."""
    from botdojo.core.replay import Replay
    from botdojo.play.replays.files import open_playback

    replay = Replay.from_bytes(data)
    if not replay.result.players:
        return {}
    stats = open_playback(replay).summary()
    return {name: list(values) for name, values in stats.items() if name != "score"}


def _print_result(result: Result, stats: dict[str, Sequence[float]]) -> None:
    about = [result.game, result.seed_text, result.map]
    about += [f"{result.turns} turns"] if result.turns else []
    output.say(", ".join(filter(None, about)), "bold")
    figures = ["Rank", "Score", *(name.capitalize() for name in stats), "Median ms", "Worst ms"]
    table = output.table("Seat", "Bot", "Status", *figures, left=3)
    for seat, player in enumerate(result.players):
        times = ("" if ms is None else f"{ms:.1f}" for ms in (player.median_ms, player.worst_ms))
        numbers = (f"{n:,.12g}" for n in (player.score, *(each[seat] for each in stats.values())))
        output.add_row(table, seat, player.bot, player.status, player.rank, *numbers, *times)
    output.console().print(table)
    for seat, player in enumerate(result.players):
        if player.status != "ok":
            output.say(f"{player.bot} (seat {seat}), {player.status}: {player.reason}", "red")
            if player.stderr:
                output.say(textwrap.indent(player.stderr, "  | ", lambda _: True))
    winners = [player.bot for player in result.players if player.rank == 1]
    output.say(f"{winners[0]} wins." if len(winners) == 1 else f"A draw: {', '.join(winners)}.")


def bot(
    game: options.GameName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A built-in bot, or FILE.py:Class.")],
    host: Annotated[str | None, typer.Argument(help="The server, in games played on TCP.")] = None,
    port: Annotated[int | None, typer.Argument(min=1, max=65535)] = None,
    token: Annotated[str, typer.Argument()] = "0000000000000000",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The bot's own seed.")] = 0,
) -> None:
    """Run a Python bot as a contest program, for the contest's own tools.

    Example: botdojo bot hypersonic champion < input.txt
    """
    from botdojo.play.standalone import run_standalone

    if host is not None and port is None:
        raise UserError("A HOST needs a PORT after it.")
    run_standalone(game, bot, (host, port) if host and port else None, token, seed)
