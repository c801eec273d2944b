"""A Capture the Flag commander: some bots watch our flag, and the rest run for theirs."""

import math

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.game import BotParams
from botdojo.core.params import param
from botdojo.core.shapes import Arrow
from botdojo.games.ctf.protocol import Action, Attack, BotInfo, Charge, Observation, Point

NEAR = 2.0


class MyBot(Bot[Observation, Action]):
    class Params(BotParams):
        guard_share: float = param(0.6, 0, 0.9, "share of the team that stays with the flag")

    def act(self, observation: Observation, budget: Budget) -> Action:
        orders: Action = []
        # An order freezes a busy bot for a second, so only the idle get one.
        for bot in observation.idle:
            goal = self.goal(bot, observation)
            if math.dist(bot.position, goal) > NEAR or bot.flag:
                orders.append(Charge(bot.name, [goal], "run"))
                self.draw("goals", Arrow([bot.position, goal], color="good"))
            elif not faces(bot, threat := observation.enemy_side.base_centre):
                # An idle bot shoots at once at whatever enters its cone.
                orders.append(Attack(bot.name, [bot.position], threat, "watch"))
        return orders

    def goal(self, bot: BotInfo, observation: Observation) -> Point:
        if bot.flag:
            return observation.side.score
        if observation.bots.index(bot) < int(self.params.guard_share * len(observation.bots)):
            return observation.flag.position
        flag = observation.enemy_flag
        return observation.enemy_side.flag if flag.carrier else flag.position


def faces(bot: BotInfo, point: Point) -> bool:
    dx, dy = point[0] - bot.position[0], point[1] - bot.position[1]
    return dx * bot.facing[0] + dy * bot.facing[1] >= 0.95 * math.hypot(dx, dy)
