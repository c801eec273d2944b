"""Bots that think of nothing."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.ants.geometry import Cell, Direction
from botdojo.games.ants.protocol import Action, Observation


class Idle(Bot[Observation, Action]):
    def act(self, observation: Observation, budget: Budget) -> Action:
        return {}


class Random(Bot[Observation, Action]):
    def act(self, observation: Observation, budget: Budget) -> Action:
        orders: dict[Cell, Direction] = {}
        taken = set(observation.my_ants)
        for ant in observation.my_ants:
            if free := [move for move in observation.moves(ant).items() if move[1] not in taken]:
                orders[ant], target = self.rng.choice(free)
                taken.remove(ant)
                taken.add(target)
        return orders
