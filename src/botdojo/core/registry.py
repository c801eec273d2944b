"""Finding games through the `botdojo.games` entry points."""

import dataclasses
import functools
import importlib.util
from importlib import metadata

from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Game, load

KAGGLE = "kaggle:"


@functools.cache
def _entry_points() -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group="botdojo.games")}


def game_names() -> list[str]:
    return sorted(_entry_points())


def game_package(name: str) -> str:
    """The top-level package of the installed game of that name; empty if there is none."""
    point = _entry_points().get(name.lower())
    return point.module.partition(".")[0] if point else ""


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(".py")


def rules_file_of(name: str) -> str:
    """The path of a game's rules file, if its name is that or its entry point names a module."""
    point = _entry_points().get(name.lower())
    if point is None or point.attr:
        return name if is_rules_file(name) else ""
    spec = importlib.util.find_spec(point.module)
    if spec is None or spec.origin is None:
        raise UserError(f"The game {name} is installed, but its module {point.module} is gone.")
    return spec.origin


def find_game(name: str) -> Game:
    """The installed game of that name, in any letter case, or the game in a rules file.

    `kaggle:GAME` is an installed game whose bots speak as Kaggle's agents.
    """
    if name.startswith(KAGGLE):
        game = _installed(name.removeprefix(KAGGLE))
        return dataclasses.replace(game, client=game.kaggle[1]) if game.kaggle else game
    path = rules_file_of(name)
    return game_in(path, name) if path else _installed(name)


def declared_games() -> list[Game]:
    """The installed games that can be read without running a rules file."""
    return [_installed(name) for name in game_names() if _entry_points()[name].attr]


def game_under_kaggle(environment: str) -> Game | None:
    """The installed game whose bots can play in that environment, if any."""
    games = (game for game in declared_games() if game.kaggle and game.kaggle[0] == environment)
    return next((find_game(KAGGLE + game.name) for game in games), None)


def game_in(path: str, name: str) -> Game:
    game: Game = load("botdojo.rules.game:game_in")(path, name)
    return game


@functools.cache
def _installed(name: str) -> Game:
    if name.lower() not in _entry_points():
        raise unknown("game", name, game_names())
    game: Game = _entry_points()[name.lower()].load()
    return game
