"""A Hypersonic bot whose every move hangs on its seed, its node counts and its memory."""

import sys

from botdojo import Bot, BotParams, param
from botdojo.core.budget import spend
from botdojo.core.shapes import Circle
from botdojo.games.hypersonic.protocol import Action

COUNTER = f"{__file__}:Counter"


class Counter(Bot):
    class Params(BotParams):
        bias: int = param(0, 0, 9)
        crash_on: int = param(-1)

    def __init__(self):
        self.turns = 0

    def act(self, observation, budget):
        self.turns += 1
        if observation.turn == self.params.crash_on:
            raise LookupError("no way out")
        meter = budget.meter(0.02)
        while spend(meter, 1):
            pass
        nodes = int(meter["spent"])
        self.draw("me", Circle(observation.me.x, observation.me.y))
        print("turn", self.turns, file=sys.stderr)
        return Action(1000 * self.turns + self.rng.randrange(1000) + self.params.bias, nodes)
