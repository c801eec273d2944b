"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from botdojo.cli import options, output


def export(
    game: options.GameName,
    bot: options.BotSpec,
    file: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    site: Annotated[
        str, typer.Option("--for", metavar="SITE", help="codingame or kaggle.")
    ] = "codingame",
    turns: Annotated[
        int, typer.Option(min=1, help="The fewest turns on which to check a translated bot.")
    ] = 300,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Write the one file to submit, with the parameters filled in, and check it.

    A bot whose turn is kernels becomes C++. A C++, Rust or Python program is joined into one file.

    Example: botdojo export uttt champion --output bot.cpp
    """
    from botdojo.export import export_bot

    with output.console(stderr=True).status("Exporting"):
        exported = export_bot(game, bot, file, site=site, turns=turns)
    if as_json:
        output.print_json(exported)
        return
    size = "" if exported.characters is None else f": {exported.characters:,} characters"
    output.say(f"Wrote {exported.output}{size}.")
    for note in exported.notes:
        output.say(note)
