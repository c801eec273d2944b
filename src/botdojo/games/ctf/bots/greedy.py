"""Everyone runs for the flag, and whoever has it runs home."""

import math

from botdojo.core.budget import Budget
from botdojo.games.ctf.constants import FLAG_REACH
from botdojo.games.ctf.protocol import Action, BotInfo, Charge, Commander, Observation, Order


def run_for_flag(bot: BotInfo, seen: Observation) -> Order | None:
    """An idle runner's next order. While a friend has the flag, it waits at the flag's home."""
    if bot.flag:
        return Charge(bot.name, [seen.side.score], "home")
    goal = seen.enemy_side.flag if seen.enemy_flag.carrier else seen.enemy_flag.position
    return Charge(bot.name, [goal], "flag") if math.dist(bot.position, goal) > FLAG_REACH else None


class Greedy(Commander):
    def act(self, observation: Observation, budget: Budget) -> Action:
        return [order for bot in observation.idle if (order := run_for_flag(bot, observation))]
