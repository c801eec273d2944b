"""`games`: what there is to play, and with what."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from botdojo.cli import options, output
from botdojo.core.params import Field, show
from botdojo.core.registry import game_names

if TYPE_CHECKING:
    from botdojo.play.catalogue import GameInfo


def games(
    game: Annotated[
        str | None, typer.Argument(help="Describe this game.", autocompletion=game_names)
    ] = None,
    json: options.Json = False,
) -> None:
    """List the games, or one game's bots, settings and parameters.

    Example: botdojo games hypersonic
    """
    from botdojo.play.catalogue import all_games, describe_game

    if game is None:
        listed = all_games()
        output.print_json({"games": listed}) if json else _print_games(listed)
    else:
        about = describe_game(game)
        output.print_json(about) if json else _print_game(about)


def _players(about: GameInfo) -> str:
    return " to ".join(map(str, sorted(set(about.players))))


def _print_games(listed: list[GameInfo]) -> None:
    table = output.table("Game", "Players", "About", "Bots", left=4)
    for about in listed:
        names = ", ".join(bot.name for bot in about.bots)
        output.add_row(table, about.name, _players(about), about.summary, names)
    output.console().print(table)
    output.suggest_next("Settings and parameters", "games", listed[0].name)


def _print_game(about: GameInfo) -> None:
    output.say(f"{about.name}: {about.summary}", "bold")
    output.say(f"Players: {_players(about)}")
    if about.maps:
        output.say(f"Maps: {', '.join(about.maps)}")
    table = output.table("Bot", "About", left=2)
    for bot in about.bots:
        output.add_row(table, bot.name, bot.summary)
    output.console().print(table)
    _print_fields("Settings (--set NAME=VALUE)", about.settings)
    _print_fields("Protocol options of a bot (dialect.NAME in botdojo.toml)", about.dialect)
    _print_fields("Parameters of every Python bot (BOT:NAME=VALUE,...)", about.common_params)
    for bot in about.bots:
        own = {k: field for k, field in bot.params.items() if about.common_params.get(k) != field}
        _print_fields(f"Parameters of {bot.name}", own)
    if about.bots:
        seats = (about.bots[-1 - seat % len(about.bots)].name for seat in range(about.players[0]))
        output.suggest_next("Play it", "play", about.name, *seats)


def _print_fields(title: str, fields: Mapping[str, Field]) -> None:
    if not fields:
        return
    table = output.table("Name", "Default", "Values", "Meaning", left=4, title=title)
    for field in fields.values():
        default = "" if field.default is None else show(field.default)
        output.add_row(table, field.name, default, field.domain, field.doc)
    output.console().print(table)
