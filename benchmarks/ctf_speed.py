"""How many times faster than real time a 300-second match of 15 against 15 runs.

    python benchmarks/ctf_speed.py [--seeds N]

The original ran in real time, so that is the peer. The engine's figure plays a recorded match of
two champions again from their replies: it covers the rules, reading every command, and writing
every tick for both sides. The champions' figure adds their clients and their thinking.
"""

import argparse
import statistics
import time

from botdojo.core.engine import Reply
from botdojo.core.game import Setup
from botdojo.games.ctf import GAME
from botdojo.games.ctf.engine import CtfEngine
from botdojo.play.local import play_here

SETTINGS = {"bots": 15, "duration": 300}


def measure(seed: int) -> tuple[float, float]:
    """CPU seconds with two champions, and in the engine alone."""
    start = time.process_time()
    replay = play_here(GAME, "champion", "champion", seed=seed, **SETTINGS)
    whole = time.process_time() - start
    turns = [{move.seat: Reply(move.reply) for move in frame.moves} for frame in replay.frames[:-1]]
    start = time.process_time()
    engine = CtfEngine(Setup(seed, 2, GAME.settings.parse(SETTINGS)))
    for replies in turns:
        engine.requests()
        engine.step(replies)
    alone = time.process_time() - start
    assert engine.scores() == [player.score for player in replay.result.players]
    print(f"seed {seed}, waves every {engine.level.respawn:.0f} s: {alone:.2f} s and {whole:.2f} s")
    return whole, alone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(1, parser.parse_args().seeds + 1)
    play_here(GAME, "champion", "champion", duration=20)  # Loads the compiled code.
    whole, alone = zip(*map(measure, seeds), strict=True)
    for name, times in ("engine", alone), ("two champions", whole):
        speeds = [SETTINGS["duration"] / seconds for seconds in times]
        print(f"{name}: {statistics.median(speeds):.0f}x ({min(speeds):.0f} to {max(speeds):.0f})")


if __name__ == "__main__":
    main()
