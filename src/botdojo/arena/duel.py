"""Two bots compared on one seed: against each other, or each against the same opponents."""

from collections.abc import Sequence

from botdojo.arena.records import Game, Plan
from botdojo.arena.schedule import Lineup, opponents
from botdojo.arena.stats import share_of
from botdojo.arena.tally import record_of, units

FIRST, SECOND = 0, 1


class Duel:
    """Between a plan's first two bots. Any others are the pool of opponents."""

    def __init__(self, plan: Plan) -> None:
        self.pool = range(2, len(plan.bots))
        self.widest_lead = 1.0 if self.pool else 0.5

    def lineups(self, number: int, seats: int) -> list[Lineup]:
        others = opponents(self.pool or [SECOND], seats - 1, number)
        return [(bot, *others) for bot in ((FIRST, SECOND) if self.pool else (FIRST,))]

    def leads(self, games: Sequence[Game]) -> list[float]:
        """For each unit of a round, the share of the score that the first gains on the second.

        A round with a void game has none, since its seats would not be balanced.
        """
        if any(game.result.void for game in games):
            return []
        if not self.pool:
            return [share - 0.5 for share in _shares(games, FIRST)]
        half = len(games) // 2
        first, second = _shares(games[:half], FIRST), _shares(games[half:], SECOND)
        if len(first) != len(second):
            return [sum(first) / len(first) - sum(second) / len(second)]
        return [round(ours - theirs, 12) for ours, theirs in zip(first, second, strict=True)]


def _shares(games: Sequence[Game], bot: int) -> list[float]:
    return [share_of(record_of(unit, bot)) for unit in units(games)]
