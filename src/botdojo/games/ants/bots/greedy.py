"""A bot that gathers, explores and razes, and takes no notice of enemy ants."""

import numpy as np

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.ants.geometry import Cell, Direction, Grid
from botdojo.games.ants.protocol import Action, Observation
from botdojo.search.grid import UNREACHED, bfs, grid_graph, new_wave

STALE_TURNS = 40
"""Land that has been out of sight this long is worth another look."""


class Greedy(Bot[Observation, Action]):
    """Each food draws its nearest ant. The rest go to enemy hills, or else to unseen land."""

    def __init__(self) -> None:
        self.hills: set[Cell] = set()
        self.last_seen: Grid | int = -STALE_TURNS

    @classmethod
    def warm_up(cls) -> None:
        bfs(grid_graph(np.ones((1, 1))).links, new_wave(1), np.zeros(1, np.int32), UNREACHED)

    def act(self, observation: Observation, budget: Budget) -> Action:
        info, visible = observation.info, observation.visible
        self.last_seen = np.where(visible, observation.turn, self.last_seen)
        self.hills = {hill for hill in self.hills if not visible[hill]} | {*observation.enemy_hills}
        stale = np.flatnonzero(observation.turn - self.last_seen >= STALE_TURNS).astype(np.int32)
        links = grid_graph(~observation.water, wrap=True).links
        to_food, to_goal = new_wave(visible.size), new_wave(visible.size)
        bfs(links, to_food, info.indices(observation.food), UNREACHED)
        bfs(links, to_goal, info.indices(sorted(self.hills)) if self.hills else stale, UNREACHED)

        orders: dict[Cell, Direction] = {}
        taken, fetched = set(observation.my_ants), set()
        for ant in sorted(observation.my_ants, key=lambda ant: to_food.steps[info.index(*ant)]):
            here, steps = info.index(*ant), to_goal.steps
            if to_food.steps[here] < UNREACHED and to_food.origin[here] not in fetched:
                fetched.add(to_food.origin[here])
                steps = to_food.steps
                if steps[here] == 1:
                    continue
            if free := [move for move in observation.moves(ant).items() if move[1] not in taken]:
                self.rng.shuffle(free)
                orders[ant], target = min(free, key=lambda move: steps[info.index(*move[1])])
                taken.remove(ant)
                taken.add(target)
        return orders
