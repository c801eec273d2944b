"""Which seed, variant, opening and seatings a round has. They follow from plan and number."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from botdojo.arena.records import Conditions
from botdojo.core.referee import Keep

Lineup = tuple[int, ...]
"""By seat, an index into the run's bots."""

SAMPLE_ROUNDS = 100
"""A sample has the replays of this many first rounds, then of every hundredth, as many again."""

_SEED_BLOCK = 2**31
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class _Cycles:
    """Each number below `count` comes once a cycle, in an order that keeps step with nothing."""

    def __init__(self, count: int, seed: str) -> None:
        self._count, self._seed = count, seed
        self._cycle = -1
        self._order = [0]

    def __getitem__(self, number: int) -> int:
        cycle, place = divmod(number, self._count)
        if self._count > 1 and cycle != self._cycle:
            rng = random.Random(f"{self._seed} {cycle}")
            self._cycle, self._order = cycle, rng.sample(range(self._count), self._count)
        return self._order[place]


class Schedule:
    def __init__(self, plan: Conditions, seeds: range, openings: Sequence[str] = ()) -> None:
        self._plan, self._openings = plan, openings or [""]
        seeds = seeds or range(_SEED_BLOCK)
        self._span = min(_SEED_BLOCK, seeds.stop - seeds.start)
        block = plan.seed - (plan.seed - seeds.start) % self._span
        self._lowest = min(block, seeds.stop - self._span)
        self._stride = round(self._span * _GOLDEN_SECTION)
        while math.gcd(self._stride, self._span) != 1:
            self._stride += 1
        self._variant_order = _Cycles(len(plan.variants), f"{plan.seed}")
        self._opening_order = _Cycles(len(self._openings), f"openings {plan.seed}")

    def seed(self, number: int) -> int:
        """The run's own seed, then others in long strides that repeat none.

        Counting up instead would make runs with the seeds 1 and 2 share nearly all their games.
        """
        return self._lowest + (self._plan.seed - self._lowest + number * self._stride) % self._span

    def variant(self, number: int) -> int:
        return self._variant_order[number]

    def opening(self, number: int) -> str:
        """Shuffled, since a test may end early in a file that is sorted."""
        return self._openings[self._opening_order[number]]

    def keep(self, number: int) -> Keep:
        if self._plan.keep == "none":
            return "never"
        sampled = number < SAMPLE_ROUNDS or (
            number % SAMPLE_ROUNDS == 0 and number <= SAMPLE_ROUNDS**2
        )
        wanted = self._plan.keep == "all" or (self._plan.keep == "sample" and sampled)
        return "always" if wanted else "faults"


def rotations(lineup: Lineup) -> list[Lineup]:
    """The seatings that put each bot in each seat."""
    return [lineup[shift:] + lineup[:shift] for shift in range(len(lineup))]


def opponents(pool: Sequence[int], seats: int, number: int) -> Lineup:
    """Bots for the other seats of a round: the pool's, in turn.

    Rotation alone would give each bot the same neighbours in every game. So in any cycle of
    `seats` rounds, a full game's opponents each sit once at every distance from the first bot.
    """
    chosen = [pool[(number * seats + seat) % len(pool)] for seat in range(seats)]
    if seats <= 1:
        return tuple(chosen)
    cycle, place = divmod(number, seats)
    random.Random(cycle).shuffle(chosen)
    return rotations(tuple(chosen))[place]


class Matchmaker:
    """Seats the bot with the fewest rounds against those that it has met least."""

    def __init__(self) -> None:
        self._rounds: Counter[int] = Counter()
        self._meetings: Counter[tuple[int, int]] = Counter()

    def choose(self, bots: Sequence[int], seats: int, number: int) -> Lineup:
        chosen = [min(bots, key=self._rounds.__getitem__)]
        # A newcomer's opponents are those that it has met least; the veterans' counts break ties.
        others = [bot for bot in bots if bot != chosen[0]]
        while others and len(chosen) < seats:
            chosen.append(min(others, key=lambda bot: self._familiarity(bot, chosen)))
            others.remove(chosen[-1])
        return (chosen[0], *opponents(chosen[1:], seats - 1, number))

    def note(self, lineup: Lineup) -> None:
        present = set(lineup)
        self._rounds.update(present)
        self._meetings.update((bot, other) for bot in present for other in present)

    def _familiarity(self, bot: int, seated: Sequence[int]) -> tuple[int, int]:
        return sum(self._meetings[bot, other] for other in seated), self._rounds[bot]
