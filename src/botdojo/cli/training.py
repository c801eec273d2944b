"""The command that learns a network."""

from typing import Annotated

import typer

from botdojo.cli.arena_options import Cluster, Players, counts_in, seconds_in
from botdojo.cli.measure import conduct
from botdojo.cli.options import GameName, Json, Seed


def train(
    game: GameName,
    time: Annotated[
        str | None, typer.Option(help="How long to learn by self-play: 20m, 1h. By default 10m.")
    ] = None,
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default GAME-RUN.safetensors.")
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="RUN...", help="Learn these runs' games first, or only."),
    ] = None,
    net: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on from this network, not from nothing.")
    ] = None,
    nodes: Annotated[int | None, typer.Option(help="To search for a move of self-play.")] = None,
    width: Annotated[int | None, typer.Option(help="Of the network's first layer.")] = None,
    max_games: Annotated[int | None, typer.Option(help="Of the closing test.")] = None,
    players: Players = None,
    seed: Seed = None,
    workers: Annotated[int | None, typer.Option(help="Cores to use. By default all.")] = None,
    cluster: Cluster = None,
    note: Annotated[str, typer.Option(help="What is being tried, for 'botdojo runs'.")] = "",
    json: Json = False,
) -> None:
    """Learn a network for mcts by self-play, then test it against plain mcts.

    Example: botdojo train connect4 --time 20m --output net.safetensors
    """
    from botdojo.arena import api

    lesson = {
        "sources": sources or (),
        "net": net,
        "nodes": nodes,
        "width": width,
        "output": output,
    }
    budget = {"seconds": None if time is None else seconds_in(time), "max_games": max_games}
    options = {"seed": seed, "players": counts_in(players) if players else None, "note": note}
    conduct(json, api.train, game, workers=workers, cluster=cluster, **lesson, **budget, **options)
