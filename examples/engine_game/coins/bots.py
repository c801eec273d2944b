"""The four bots that every game has."""

from botdojo import Bot, Budget
from botdojo.core.shapes import Circle

from . import ChampionParams
from .game import STEPS, Cell, Observation


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class Idle(Bot[Observation, str]):
    def act(self, observation: Observation, budget: Budget) -> str:
        return "STAY"


class Random(Bot[Observation, str]):
    def act(self, observation: Observation, budget: Budget) -> str:
        return self.rng.choice(list(STEPS))


class Greedy(Bot[Observation, str]):
    def act(self, observation: Observation, budget: Budget) -> str:
        goal = min(observation.state.coins, key=lambda coin: self.cost(observation, coin))
        self.draw("goal", Circle(goal[0] + 0.5, goal[1] + 0.5, stroke=0.06, color="good"))
        x, y = observation.state.players[observation.me]
        return min(STEPS, key=lambda word: distance((x + STEPS[word][0], y + STEPS[word][1]), goal))

    def cost(self, observation: Observation, coin: Cell) -> float:
        return distance(observation.state.players[observation.me], coin)


class Champion(Greedy):
    Params = ChampionParams

    def cost(self, observation: Observation, coin: Cell) -> float:
        mine = super().cost(observation, coin)
        nearest = min(distance(player, coin) for player in observation.state.players)
        return mine + float(self.params.crowding) * (mine - nearest)
