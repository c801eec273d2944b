"""The two baselines."""

import math

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.codeside.protocol import Action, Observation, UnitAction


class Idle(Bot[Observation, Action]):
    def act(self, observation: Observation, budget: Budget) -> Action:
        return {}


class Random(Bot[Observation, Action]):
    """Holds each random action for a while, as changing it every tick would only shiver."""

    CHANGE = 0.08

    def __init__(self) -> None:
        self._held: dict[int, UnitAction] = {}

    def act(self, observation: Observation, budget: Budget) -> Action:
        for unit in observation.my_units:
            if unit.id not in self._held or self.rng.random() < self.CHANGE:
                self._held[unit.id] = self._any_action(observation)
        return self._held

    def _any_action(self, observation: Observation) -> UnitAction:
        chance, angle = self.rng.random, self.rng.uniform(-math.pi, math.pi)
        return UnitAction(
            velocity=self.rng.choice((-1, 0, 1)) * observation.properties.unit_max_horizontal_speed,
            jump=chance() < 0.5,
            jump_down=chance() < 0.2,
            aim_x=math.cos(angle),
            aim_y=math.sin(angle),
            shoot=chance() < 0.3,
            reload=chance() < 0.05,
            swap_weapon=chance() < 0.2,
            plant_mine=chance() < 0.05,
        )
