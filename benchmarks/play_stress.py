"""Many short games of every kind, with misbehaving bots among them.

    python benchmarks/play_stress.py --games 10000

Fails on a lost result, a fault charged to an innocent bot, a process left running, or descriptors
that pile up. A hang shows as a run that does not end.
"""

import argparse
import os
import tempfile
import threading
import time

import psutil

import botdojo
from botdojo.core.registry import find_game, game_names
from botdojo.play.process import process_tree

INNOCENT = ("idle", "random")
GUILTY = (
    "false",
    "sh -c 'kill -SEGV $$'",
    "sh -c 'setsid sleep 999 >/dev/null 2>&1 & exit 1'",
    "sh -c 'head -c 200000 /dev/urandom >&2; echo nonsense'",
    "sh -c 'head -c 300 /dev/urandom'",
)
ON_PIPES_ONLY = ("sh -c 'read line; sleep 999 & sleep 999'", "cat /dev/zero")
"""A silent bot costs 15 s in a game on TCP, which would make the run mostly waiting."""
MOST_SEATS = 4
"""With more, nearly every game would wait for the silent bot."""


class Descriptors(threading.Thread):
    """Samples the most descriptors that this process, or any below it, holds."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.most = 0

    def run(self) -> None:
        while True:
            for pid in process_tree.tree(os.getpid()):
                try:
                    self.most = max(self.most, psutil.Process(pid).num_fds())
                except psutil.Error:
                    continue
            time.sleep(0.5)


def stress(name: str, games: int, workers: int) -> None:
    game = find_game(name)
    bots = [*INNOCENT, *GUILTY, *(() if game.tcp_arguments else ON_PIPES_ONLY)]
    began = time.monotonic()
    seats = range(2, min(game.players[1], MOST_SEATS) + 1)
    options = {"games": games, "workers": workers, "players": seats, "settings": game.short_game}
    report = botdojo.league(name, *bots, **options)
    faults = {bot.bot: bot.faults for bot in report.bots}
    print(f"{name}: {report.games} games, {sum(faults.values())} faults,", end=" ")
    print(f"{time.monotonic() - began:.0f} s", flush=True)
    assert report.games >= games and botdojo.report(report.run).games == report.games
    assert not any(faults[bot] for bot in INNOCENT), faults
    assert process_tree.children(os.getpid()) == []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=6 * os.cpu_count())
    parser.add_argument("--only", nargs="+", default=game_names())
    options = parser.parse_args()
    process_tree.adopt_orphans()  # Whatever got away would show up as our own child.
    descriptors = Descriptors()
    descriptors.start()
    with tempfile.TemporaryDirectory() as os.environ["BOTDOJO_HOME"]:
        for name in options.only:
            stress(name, options.games // len(options.only), options.workers)
    print(f"No process was left. None ever held more than {descriptors.most} descriptors.")
    assert descriptors.most < 50 + 4 * options.workers


if __name__ == "__main__":
    main()
