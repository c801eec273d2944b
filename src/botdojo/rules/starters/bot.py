"""A bot for mygame: it tries each move, and plays the one that leaves the best score."""

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.rules.bot import Action, Observation


class MyParams(BotParams):
    spite: float = param(1.0, 0, 5, "how much the rivals' scores count beside our own")


class MyBot(Bot[Observation, Action]):
    Params = MyParams

    def act(self, observation: Observation, budget: Budget) -> Action:
        """A move for each of our units. `observation.state` has the fields of `STATE`."""
        return [
            max(moves, key=lambda move: self.worth(observation, unit, move), default=-1)
            for unit, moves in zip(observation.units, observation.moves_by_unit, strict=True)
        ]

    def worth(self, observation: Observation, unit: int, move: int) -> float:
        scores = observation.after({unit: move}).scores
        own = scores[observation.player]
        return own - float(self.params.spite) * (sum(scores) - own) + self.rng.random() / 100
