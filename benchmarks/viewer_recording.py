"""What recording adds to a game, and how large its replay is.

    python benchmarks/viewer_recording.py hypersonic champion:nodes=20000 champion:nodes=20000

Each seed is played unrecorded, recorded, and recorded with overlays, and the CPU time of the
referee and the bots is summed. Give bots node budgets, so that all three are the same game.
"""

import argparse
import dataclasses
from collections import Counter

import psutil

from botdojo.core.params import split_assignments
from botdojo.play.process.worker import Worker
from botdojo.play.single import plan_game

WAYS = {
    "unrecorded": {"keep": "never", "draw": False},
    "recorded": {"keep": "always", "draw": False},
    "with overlays": {"keep": "always", "draw": True},
}


def cpu_seconds() -> float:
    """Of every process below this one, those that have ended included."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("bots", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--set", action="append", default=[])
    given = parser.parse_args()
    plan = plan_game(given.game, *given.bots, settings=split_assignments(given.set))
    seconds, sizes, turns = Counter(), Counter(), 0
    with Worker() as worker:
        worker.prepare(plan.referee, plan.fixture)
        for seed in range(1, given.seeds + 1):
            for way, options in WAYS.items():
                before = cpu_seconds()
                fixture = dataclasses.replace(plan.fixture, seed=seed, **options)
                outcome = worker.play(plan.referee, fixture)
                seconds[way] += cpu_seconds() - before
                sizes[way] += len(outcome.replay or b"")
            turns += outcome.result.turns
    print(f"{turns / given.seeds:,.0f} turns a game")
    for way in WAYS:
        cpu, size = seconds[way] / given.seeds, sizes[way] / given.seeds / 1000
        added = seconds[way] / seconds["unrecorded"] - 1
        print(f"{way:>14}: {cpu:6.2f} CPU-s a game ({added:+.0%}), replay {size:,.0f} KB")


if __name__ == "__main__":
    main()
