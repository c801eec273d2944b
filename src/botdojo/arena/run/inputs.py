"""What a run plays with, beside its bots."""

import itertools
from collections.abc import Iterator, Sequence

import msgspec

from botdojo.arena.records import Conditions, Variant
from botdojo.core.game import Map
from botdojo.core.referee import Entrant, Fixture, Keep
from botdojo.play.bots import changes
from botdojo.play.referees import AnyReferee


class RunInputs(msgspec.Struct):
    """The referee, maps and openings of a run, as they were when it began."""

    referee: AnyReferee
    maps: list[Map]
    openings: list[str] = []

    def fixture(
        self,
        plan: Conditions,
        variant: Variant,
        seats: Sequence[Entrant],
        seed: int,
        keep: Keep,
        opening: str | None = None,
    ) -> Fixture:
        """By default with the first opening, if there are any."""
        opening = next(iter(self.openings), "") if opening is None else opening
        board = None if variant.map is None else self.maps[variant.map]
        return Fixture(
            tuple(seats), seed, variant.settings, board, plan.strict_clock, plan.draw, keep, opening
        )

    def check_unchanged(self, entrants: Sequence[Entrant]) -> None:
        """Raise `UserError` if the referee or one of these bots runs in place, and has changed."""
        for bot in entrants:
            changes.check_unchanged(bot.name, bot.folder, bot.watched)
        self.referee.check_unchanged()

    def trials(self, plan: Conditions, bots: Sequence[Entrant]) -> Iterator[Fixture]:
        """Fixtures to prepare, which between them have each of these bots and every variant."""
        waiting = len(bots)
        turns = itertools.cycle(bots)
        for index, variant in enumerate(itertools.cycle(plan.variants)):
            if waiting <= 0 and index >= len(plan.variants):
                return
            seats = tuple(itertools.islice(turns, variant.players))
            waiting -= variant.players
            yield self.fixture(plan, variant, seats, plan.seed, "never")
