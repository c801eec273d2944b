"""An Ants bot to build on: each food draws its nearest ant, and the rest raid or explore."""

from collections import deque
from collections.abc import Iterable

import numpy as np

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.core.shapes import Line
from botdojo.games.ants.geometry import Cell, Direction
from botdojo.games.ants.protocol import Action, Info, Observation


class MyBot(Bot[Observation, Action]):
    class Params(BotParams):
        food_reach: int = param(6, 1, 30, "steps that an ant will go for food")

    params: Params

    def prepare(self, info: Info, budget: Budget) -> None:
        self.last_seen = np.zeros((info.rows, info.cols), int)
        self.hills: set[Cell] = set()

    def act(self, observation: Observation, budget: Budget) -> Action:
        self.last_seen[observation.visible] = observation.turn
        self.hills = {hill for hill in self.hills if not observation.visible[hill]}
        self.hills.update(observation.enemy_hills)
        self.orders: dict[Cell, Direction] = {}
        self.free = set(observation.my_ants)
        self.taken = set(observation.my_ants)

        self.send(observation, observation.food, self.params.food_reach, each=1)
        self.send(observation, sorted(self.hills), reach=60, each=30)
        for ant in sorted(self.free):
            self.explore(observation, ant)
        return self.orders

    def send(self, seen: Observation, goals: Iterable[Cell], reach: int, each: int) -> None:
        """Spread waves from the goals. A free ant that one meets steps to where it came from."""
        wanted = dict.fromkeys(goals, each)
        reached, queue = set(wanted), deque((goal, goal, 0) for goal in wanted)
        while queue:
            cell, goal, steps = queue.popleft()
            for there in seen.moves(cell).values() if wanted[goal] and steps < reach else ():
                if there not in reached:
                    reached.add(there)
                    queue.append((there, goal, steps + 1))
                    if there in self.free and wanted[goal]:
                        wanted[goal] -= 1
                        self.move(seen, there, cell)
                        ends = [(col + 0.5, row + 0.5) for row, col in (there, goal)]
                        self.draw("goals", Line(ends, color="good"))

    def explore(self, seen: Observation, ant: Cell) -> None:
        """Go the way in which the land just out of sight has been unseen for longest."""

        def age(target: Cell) -> float:
            down, right = seen.info.offset(ant, target)
            far = (ant[0] + 9 * down) % seen.info.rows, (ant[1] + 9 * right) % seen.info.cols
            return float(seen.turn - self.last_seen[far]) + 3 * self.rng.random()

        if targets := [cell for cell in seen.moves(ant).values() if cell not in self.taken]:
            self.move(seen, ant, max(targets, key=age))

    def move(self, seen: Observation, ant: Cell, target: Cell) -> None:
        """Two ants that end on one cell both die, so an ant waits if its target is taken."""
        self.free.discard(ant)
        for direction, cell in seen.moves(ant).items():
            if cell == target and cell not in self.taken:
                self.orders[ant] = direction
                self.taken.remove(ant)
                self.taken.add(cell)
                return
