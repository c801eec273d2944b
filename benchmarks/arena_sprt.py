"""The sequential test's error rates and length, by simulation. A fixed test takes 1,092 games.

python benchmarks/arena_sprt.py --runs 10000
"""

import argparse
import functools
import math

import numpy as np

from botdojo.arena.stats import sprt

LONGEST = 5000
"""Pairs. No simulated test comes near it."""


@functools.cache
def llr(lost: int, even: int, won: int) -> float:
    return sprt.llr({0.0: lost, 0.5: even, 1.0: won}, 0.5, 0.55)


def simulate(share: float, seat_decides: float, rng: np.random.Generator) -> tuple[bool, int]:
    """Whether one test passes, and its games. No game is drawn."""
    chance = (share - seat_decides / 2) / (1 - seat_decides)
    wins = np.where(rng.random(LONGEST) < seat_decides, 1, rng.binomial(2, chance, LONGEST))
    low, high = sprt.bounds()
    counts = [0, 0, 0]
    for pairs, won in enumerate(wins.tolist(), 1):
        counts[won] += 1
        if not low < (ratio := llr(*counts)) < high:
            return ratio > 0, 2 * pairs
    raise AssertionError("a test did not end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    runs = parser.parse_args().runs
    rng = np.random.default_rng(0)
    print("seeds decided by seat | true share | wrong verdicts | mean games | 95th percentile")
    for seat_decides in (0, 0.5, 0.8):
        for share in (0.5, 0.55):
            passed, games = np.array([simulate(share, seat_decides, rng) for _ in range(runs)]).T
            wrong = np.mean(passed != (share > 0.5))
            margin = 1.96 * math.sqrt(wrong * (1 - wrong) / runs)
            print(
                f"{seat_decides:.0%} | {share:.0%} | {wrong:.1%} ± {margin:.1%} | "
                f"{games.mean():.0f} ± {1.96 * games.std() / math.sqrt(runs):.0f} | "
                f"{np.quantile(games, 0.95):.0f}"
            )


if __name__ == "__main__":
    main()
