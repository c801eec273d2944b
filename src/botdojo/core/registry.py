"""Finding games through the `botdojo.games` entry points."""

import functools
from importlib import metadata

from botdojo.core.errors import unknown
from botdojo.core.game import Game


@functools.cache
def _entry_points() -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group="botdojo.games")}


def game_names() -> list[str]:
    return sorted(_entry_points())


def game_package(name: str) -> str:
    """The top-level package of the installed game of that name; empty if there is none."""
    point = _entry_points().get(name.lower())
    return point.module.partition(".")[0] if point else ""


@functools.cache
def find_game(name: str) -> Game:
    """The installed game of that name, in any letter case."""
    if name.lower() not in _entry_points():
        raise unknown("game", name, game_names())
    game: Game = _entry_points()[name.lower()].load()
    return game
