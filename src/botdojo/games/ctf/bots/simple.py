"""Two commanders to test against."""

from botdojo.core.budget import Budget
from botdojo.games.ctf.protocol import Action, Attack, Charge, Commander, Move, Observation


class Idle(Commander):
    def act(self, observation: Observation, budget: Budget) -> Action:
        return []


class Random(Commander):
    """Sends each idle bot to a random point, at a random gait."""

    def act(self, observation: Observation, budget: Budget) -> Action:
        level, rng = observation.level, self.rng
        return [
            rng.choice((Move, Charge, Attack))(
                bot.name, [(rng.uniform(0, level.width), rng.uniform(0, level.height))]
            )
            for bot in observation.idle
        ]
