"""Does a busy machine make innocent bots time out? Plays with four times as many workers as cores.

    python benchmarks/play_busy.py

The bot computes for 60 of its 100 ms each turn, by its own CPU clock, like a fixed search.
"""

import argparse
import os
import shlex
import sys
import tempfile

import botdojo

BOT = """
import time
input()
for turn in range(200):
    [input() for _ in range(11)], [input() for _ in range(int(input()))]
    end = time.process_time() + 0.06
    while time.process_time() < end:
        pass
    print("MOVE", turn % 2, 0, flush=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=32)
    games, workers = parser.parse_args().games, 4 * os.cpu_count()
    bot = shlex.join([sys.executable, "-S", "-c", BOT])
    with tempfile.TemporaryDirectory() as os.environ["BOTDOJO_HOME"]:
        for strict in (False, True):
            options = {"workers": workers, "settings": {"turns": 20}, "strict_clock": strict}
            report = botdojo.match("hypersonic", bot, "idle", games=games, **options)
            clock = "strict" if strict else "fair"
            print(f"{clock} clock, {workers} workers: {report.bots[0].faults} timeouts in {games}")


if __name__ == "__main__":
    main()
