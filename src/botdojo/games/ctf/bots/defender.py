"""One bot runs for the flag. The rest stand round their own, each watching a slice outwards."""

import math

from botdojo.core.budget import Budget
from botdojo.games.ctf.bots.greedy import run_for_flag
from botdojo.games.ctf.constants import NARROW_CONE
from botdojo.games.ctf.protocol import Action, Charge, Commander, Defend, Observation

_NEAR_FLAG = 3.0
_WATCH_SECONDS = 2.0


class Defender(Commander):
    def act(self, observation: Observation, budget: Budget) -> Action:
        runner, *guards = observation.bots
        home = observation.side.flag
        orders: Action = []
        for bot in observation.idle:
            if bot is runner or bot.flag:
                orders += filter(None, [run_for_flag(bot, observation)])
            elif math.dist(bot.position, home) > _NEAR_FLAG:
                orders.append(Charge(bot.name, [home], "to post"))
            else:
                threat = observation.enemy_side.base_centre
                front = math.atan2(threat[1] - home[1], threat[0] - home[0])
                middle = front + math.tau * guards.index(bot) / len(guards)
                angles = middle, middle - NARROW_CONE, middle, middle + NARROW_CONE
                watches = [((math.cos(a), math.sin(a)), _WATCH_SECONDS) for a in angles]
                orders.append(Defend(bot.name, watches, "guard"))
        return orders
