"""Two bots compared on one seed: against each other, or each against the same opponents."""

from collections.abc import Sequence

from botdojo.arena.records import GameRecord, Plan
from botdojo.arena.run.schedule import Lineup, opponents
from botdojo.arena.stats.intervals import share_of
from botdojo.arena.stats.tally import record_of, units

FIRST, SECOND = 0, 1


class Duel:
    """Between a plan's first two bots. Any others are the pool of opponents."""

    def __init__(self, plan: Plan) -> None:
        self.pool = range(2, len(plan.bots))
        self.widest_lead = 1.0 if self.pool else 0.5

    def lineups(self, number: int, seats: int) -> list[Lineup]:
        others = opponents(self.pool or [SECOND], seats - 1, number)
        return [(bot, *others) for bot in ((FIRST, SECOND) if self.pool else (FIRST,))]

    def leads(self, games: Sequence[GameRecord], *, void_won: bool = False) -> list[float]:
        """For each unit of a round, the share of the score that the first gains on the second.

        Void games count as if the first had come off worst in them or, with `void_won`, best.
        """
        if not self.pool:
            return [share - 0.5 for share in _shares(games, FIRST, void_won)]
        half = len(games) // 2
        first = _shares(games[:half], FIRST, void_won)
        second = _shares(games[half:], SECOND, not void_won)
        if len(first) != len(second):
            return [sum(first) / len(first) - sum(second) / len(second)]
        return [round(ours - theirs, 12) for ours, theirs in zip(first, second, strict=True)]

    def faults_on_both_sides(self, games: Sequence[GameRecord]) -> bool:
        """Then the round may come out even, whichever bot plays better."""
        sides = set()
        for game in games:
            for bot, player in zip(game.bots, game.result.players, strict=False):
                if player.status != "ok":  # An opponent's fault spoils the game of the bot it met.
                    sides.add(min(game.bots) if self.pool else bot)
        return sides == {FIRST, SECOND}


def _shares(games: Sequence[GameRecord], bot: int, void_won: bool) -> list[float]:
    return [share_of(record_of(unit, bot).with_void(won=void_won)) for unit in units(games)]
