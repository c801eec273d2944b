"""Arguments and options that several commands share."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from botdojo.core.registry import game_names


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """A flag takes no value, yet Typer's help would print `<bool>` beside it."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class Subcommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


BOT_HELP = "A name or a source file, with :KEY=VALUE,... or @REVISION if wanted; or a command."

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A built-in game, a rules file, kaggle:ENV, or a game of botdojo.toml.",
        autocompletion=game_names,
    ),
]
BotSpec = Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)]
BotSpecs = Annotated[list[str], typer.Argument(metavar="BOT...", help=BOT_HELP)]
Seed = Annotated[int | None, typer.Option(help="The seed. By default a fresh one.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting of the game.")
]
StrictClock = Annotated[
    bool,
    typer.Option("--strict-clock", help="Charge plain wall time, waiting for a core included."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
