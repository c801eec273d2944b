"""The Ants champion's thinking time: exact fights by size, and whole turns with 1,000 ants.

    python benchmarks/ants_champion.py

Times are CPU milliseconds. There is no peer to run: GreenTea's author reports 7 ants in 500 ms.
"""

import math
import statistics
import time

import numpy as np
from ants_engine import crowded

from botdojo.core.budget import Budget
from botdojo.core.game import Map
from botdojo.games.ants import GAME
from botdojo.games.ants.bots.champion import windows
from botdojo.games.ants.bots.champion.battle import Battle
from botdojo.games.ants.bots.champion.bot import Champion
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.fight import FIGHT
from botdojo.games.ants.bots.params import ChampionParams
from botdojo.games.ants.protocol import Action, Observation
from botdojo.games.ants.sketch import sketch
from botdojo.play.local import play_here

FIGHT_SIZES = (7, 10, 12, 14)
FIGHTS = 100
MOST_A_SIDE = 10
ARENA = 9
IN_RANGE2, IN_REACH2 = 5, 13


def random_fight(size: int, rng: np.random.Generator) -> Colony:
    """Open ground, any split of the ants, none in range yet, and every one able to get there."""
    while True:
        board = np.full((ARENA, ARENA), ".")
        ours = rng.integers(max(1, size - MOST_A_SIDE), min(size - 1, MOST_A_SIDE) + 1)
        for mark in rng.permutation(["a"] * ours + ["b"] * (size - ours)):
            foes = np.argwhere((board != ".") & (board != mark))
            free = np.argwhere(board == ".")
            nearest = ((free[:, None] - foes) ** 2).sum(axis=2).min(axis=1, initial=ARENA**2)
            places = free[(nearest > IN_RANGE2) & (nearest <= IN_REACH2)] if len(foes) else free
            if len(places):
                board[*rng.choice(places)] = mark
        seen = sketch(" ".join(map("".join, board)))
        colony = Colony(seen.info, ChampionParams())
        colony.observe(seen)
        Battle(colony, 0).survey(seen)
        if colony.ants["fighting"].sum() + colony.enemies["fighting"].sum() == size:
            colony.steer(np.arange(ours), colony.from_them.steps, colony.params.push)
            return colony


def solve_exactly(colony: Colony) -> float:
    """Infinite if the fight was not solved whole and exactly."""
    fight = np.zeros(1, FIGHT)[0]
    fight["caution"], fight["reply_limit"], fight["skip_repeats"] = 1, np.inf, True
    progress = np.zeros(len(colony.ants), np.int64)
    scene = colony.board, fight, colony.ants, colony.enemies, np.zeros(colony.size, np.uint64)
    start = time.process_time()
    windows.sweep(*scene, progress, MOST_A_SIDE, False, Budget().meter())
    seconds = time.process_time() - start
    return 1000 * seconds if (progress == windows.SOLVED).all() else math.inf


class TimedChampion(Champion):
    turns: list[tuple[float, int]]

    def act(self, observation: Observation, budget: Budget) -> Action:
        start = time.process_time()
        action = super().act(observation, budget)
        self.turns.append((1000 * (time.process_time() - start), len(observation.my_ants)))
        return action


def main() -> None:
    Champion.warm_up()
    rng = np.random.default_rng(0)
    for size in FIGHT_SIZES:
        times = [solve_exactly(random_fight(size, rng)) for _ in range(FIGHTS)]
        solved = [ms for ms in times if ms < math.inf]
        print(
            f"{size} ants: {len(solved)} of {FIGHTS} solved, "
            f"median {statistics.median(solved):.2f} ms, worst {max(solved):.1f} ms"
        )

    TimedChampion.turns = []
    board = Map("crowded", crowded(200, 200, 2, 2600).to_text().encode())
    play_here(GAME, TimedChampion, TimedChampion, map=board, scenario=True, food="none", turns=20)
    times, ants = zip(*TimedChampion.turns, strict=True)
    print(
        f"200x200, {min(ants)} to {max(ants)} ants a side: "
        f"mean {statistics.mean(times):.0f} ms, worst {max(times):.0f} ms"
    )


if __name__ == "__main__":
    main()
