"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from botdojo.core.registry import game_names

BOT_HELP = "A name, with :KEY=VALUE,... or @REVISION if wanted; FILE.py:Class; or a command line."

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
