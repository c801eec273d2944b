"""How long each command and Python entry point takes in each game, as a Markdown table.

    python benchmarks/command_times.py [--only GAME...] [--cold]

Games are short ones (each game's `short_game`) on small node budgets, so that the table shows what
the workbench adds rather than how long bots think. `--cold` starts with an empty cache.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from botdojo.core.registry import find_game, game_names

EXAMPLE = Path(__file__).parents[1] / "examples" / "beam_bot.py"
BOT = "champion:nodes=200"
STEPS = {
    "first play": "play {game} {bot} greedy {short}",
    "play": "play {game} {bot} greedy {short} --replay short.replay",
    "play, whole game": "play {game} {bot} greedy --seed 1 --replay whole.replay",
    "play_game()": "botdojo.play_game({game!r}, {bot!r}, 'greedy', seed=1, settings={settings})",
    "match, 4 games": "match {game} {bot} greedy {short} --games 4 --workers 1",
    "match, 40 games": "match {game} {bot} greedy {short} --games 40 --workers 1",
    "match(), 4 games": "botdojo.match({game!r}, {bot!r}, 'greedy', games=4, workers=1, "
    "settings={settings})",
    "test, 4 games": "test {game} {bot} greedy {short} --max-games 4 --workers 1",
    "league, 6 games": "league {game} {bot} greedy idle {short} --games 6 --workers 1",
    "tune, 4 + 4 games": "tune {game} {bot} {short} --games 4 --max-games 4 --workers 1",
    "ablate, 4 games": "ablate {game} {bot} {short} --params {switch} --games 4 --workers 1",
    "doctor, 4 games": "doctor {game} {bot} greedy {short} --games 4 --workers 1",
    "resume, nothing left": "resume 2",
    "report": "report 2",
    "report()": "botdojo.report(2)",
    "runs": "runs",
    "games": "games {game}",
    "--help": "--help",
    "view --html": "view short.replay --html short.html",
    "view --html, whole game": "view whole.replay --html whole.html",
    "rerun": "rerun short.replay {bot}",
    "rerun, whole game": "rerun whole.replay {bot}",
    "cut": "cut short.replay a.position --turn 2",
    "new bot": "new bot {game} mybot",
    "play a new bot": "play {game} mybot random {short}",
    "add": "add {game} mybot.py:MyBot --name v1",
}


def seconds(step: str, game: str, folder: str) -> float:
    settings, params = dict(find_game(game).short_game), find_game(game).bots["champion"].params
    switch = [name for name, field in params.fields().items() if field.kind == "bool"][-1]
    short = shlex.join(["--seed=1", *(f"--set={key}={value}" for key, value in settings.items())])
    line = step.format(game=game, bot=BOT, short=short, settings=settings, switch=switch)
    if line.startswith("botdojo."):
        words = ["-c", f"import botdojo; {line}"]
    else:
        words = ["-m", "botdojo", *shlex.split(line)]
    began = time.monotonic()
    subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True)
    return time.monotonic() - began


def edit_to_play() -> float:
    """A short game of a bot with a compiled search of its own, straight after an edit."""
    play = "play hypersonic beam_bot.py:BeamBot greedy {short}"
    with tempfile.TemporaryDirectory() as folder:
        for edit in range(2):
            source = f"{EXAMPLE.read_text()}\nEDIT = {edit}\n"
            Path(folder, EXAMPLE.name).write_text(source)
            took = seconds(play, "hypersonic", folder)
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=game_names())
    parser.add_argument("--cold", action="store_true")
    options = parser.parse_args()
    os.environ.pop("BOTDOJO_HOME", None)
    columns = []
    for game in options.only:
        with tempfile.TemporaryDirectory() as folder:
            if options.cold:
                os.environ["BOTDOJO_CACHE"] = folder
            columns.append([seconds(step, game, folder) for step in STEPS.values()])
    print(f"| Seconds | {' | '.join(options.only)} |\n|---|{'--:|' * len(options.only)}")
    for name, *row in zip(STEPS, *columns, strict=True):
        print(f"| `{name}` | {' | '.join(f'{value:.1f}' for value in row)} |")
    with tempfile.TemporaryDirectory() as os.environ["BOTDOJO_CACHE"]:
        print(f"\nFrom an edit of a compiled search to a finished game: {edit_to_play():.1f} s")


if __name__ == "__main__":
    main()
