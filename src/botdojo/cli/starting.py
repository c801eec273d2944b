"""`new bot` and `new game`."""

import os
import shlex
from typing import Annotated

import typer

from botdojo.cli import options, output
from botdojo.cli.options import Group, Subcommand

new = typer.Typer(
    cls=Group,
    help="Write a working starter.\n\nExample: botdojo new bot hypersonic mybot",
    no_args_is_help=True,
)


@new.command(cls=Subcommand)
def bot(
    game: options.GameName,
    name: Annotated[str, typer.Argument(help="The bot's name, and its file's.")],
    standalone: Annotated[
        bool, typer.Option("--standalone", help="One file that imports nothing of botdojo.")
    ] = False,
) -> None:
    """Write a Python bot that plays at once, with a position test and a botdojo.toml entry.

    Example: botdojo new bot hypersonic mybot
    """
    from botdojo.scaffold import new_bot

    written = new_bot(game, name, standalone=standalone)
    output.say(f"Wrote {', '.join(map(os.path.relpath, written))}.")
    output.suggest_next("Watch it play", "play", game, name, "random", "--view")


@new.command(cls=Subcommand)
def game(name: Annotated[str, typer.Argument(help="The game's name, and its folder's.")]) -> None:
    """Write a small game as a rules file, to turn into your own.

    Example: botdojo new game coins
    """
    from botdojo.scaffold import new_game

    folder = new_game(name)
    module = name.replace("-", "_").lower()
    rules = str(folder / module / "rules.py")
    output.say(f"Wrote {folder}/. Its rules are in {rules}.")
    output.say(f"To call it {module}: pip install -e {shlex.quote(f'./{folder}')}", "dim")
    output.suggest_next("Watch a game", "play", rules, "mcts", "greedy", "--view")
