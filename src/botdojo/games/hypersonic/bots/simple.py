"""The two bots that do not think."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.hypersonic.bots.params import RandomParams
from botdojo.games.hypersonic.protocol import Action, Observation


class Idle(Bot[Observation, Action]):
    def act(self, observation: Observation, budget: Budget) -> Action:
        me = observation.me
        return Action(me.x, me.y)


class Random(Bot[Observation, Action]):
    Params = RandomParams

    def act(self, observation: Observation, budget: Budget) -> Action:
        me = observation.me
        x, y = self.rng.choice(observation.steps(me.x, me.y))
        return Action(x, y, bomb=self.rng.random() < self.params.bombs)
