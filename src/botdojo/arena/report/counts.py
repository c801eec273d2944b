"""Counts of a run's games, and a few examples rather than the games themselves."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from botdojo.arena.records import GameRecord, Run
from botdojo.arena.report.where import GameFilter
from botdojo.arena.stats.intervals import share_of, z_score
from botdojo.arena.stats.repeats import Repeats
from botdojo.arena.stats.tally import Tally, Unit, record_in, units
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.result import Fact

MAX_EXAMPLES = 20
MAX_LABELS = 200
"""Rows in a breakdown by a fact."""

_ENOUGH_VARIETY = 0.75


@dataclass(slots=True)
class Mean:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None

    @property
    def error(self) -> float | None:
        """Half the width of the interval, widened for small counts much as Student's is."""
        if self.count < 3:
            return None
        spread = max(0.0, self.squares - self.total * self.total / self.count)
        return z_score() * math.sqrt(spread / (self.count - 2) / self.count)


class FactMeans(defaultdict[str, Mean]):
    def __init__(self) -> None:
        super().__init__(Mean)

    def add(self, facts: dict[str, Fact]) -> None:
        for key, fact in facts.items():
            if not isinstance(fact, str):
                self[key].add(fact)

    def means(self) -> dict[str, float]:
        return {key: mean.total / mean.count for key, mean in sorted(self.items())}


@dataclass(slots=True)
class BotCounts:
    """All about a bot but its wins and losses."""

    seats: int = 0
    total_score: float = 0.0
    margin: Mean = field(default_factory=Mean)
    rank: Mean = field(default_factory=Mean)
    """This and the margin have one sample a round, and only in games of more than two."""
    faults: Counter[str] = field(default_factory=Counter)
    fault_losses: int = 0
    medians: Counter[float] = field(default_factory=Counter)
    worst_ms: float | None = None
    peak_mb: float | None = None
    facts: FactMeans = field(default_factory=FactMeans)

    @property
    def median_ms(self) -> float | None:
        """The median of its games' medians."""
        left = self.medians.total() / 2
        for milliseconds, count in sorted(self.medians.items()):
            if (left := left - count) <= 0:
                return milliseconds
        return None


class Counts:
    def __init__(
        self,
        read: Callable[[], Iterable[GameRecord]],
        game_filter: GameFilter,
        subject: int = 0,
        by: Sequence[str] = (),
    ) -> None:
        """`read` gives the games in scheduled order. They are read twice: first for repeats."""
        self._filter, self._subject = game_filter, subject
        self._repeats = Repeats(read())
        self.games = self.void = self.faulty = self.replayed = self.lost_seeds = 0
        self.paired = True
        self.units: Counter[tuple[int, str, Unit]] = Counter()
        """Keyed by variant, map and unit."""
        self.units_by: dict[str, defaultdict[object, Counter[Unit]]] = {
            key: defaultdict(Counter) for key in by
        }
        self.by_bot: defaultdict[int, BotCounts] = defaultdict(BotCounts)
        self.facts = FactMeans()
        self.lost: list[GameRecord] = []
        self.faults: list[tuple[GameRecord, int]] = []
        self.voids: list[GameRecord] = []
        self.fault_free: Counter[Unit] = Counter()
        """The units, without their games that had a fault."""
        for _, games in itertools.groupby(read(), attrgetter("round")):
            self._add_round(list(games))

    @functools.cached_property
    def counted(self) -> Counter[Unit]:
        """The units of all variants and maps together."""
        counted: Counter[Unit] = Counter()
        for (_, _, unit), count in self.units.items():
            counted[unit] += count
        return counted

    @functools.cached_property
    def tally(self) -> Tally:
        return Tally(self.counted)

    @functools.cached_property
    def distinct(self) -> int:
        """How many of the games with a result differ."""
        parts = (n / game.copies for unit, n in self.counted.items() for game in unit if game.ranks)
        return round(math.fsum(parts))

    @property
    def repetitive(self) -> bool:
        """Whether repeats take much of the confidence that the games seem to give."""
        return self.distinct < _ENOUGH_VARIETY * self.games

    @property
    def mostly_faulty(self) -> bool:
        return 2 * self.faulty > self.games

    def _add_round(self, games: Sequence[GameRecord]) -> None:
        for game in games:
            self._add_game(game)
        first = next((game for game in games if not game.result.void), games[0])
        whole = units(games, self._repeats)
        sound = [game for game in games if not game.result.faulty]
        self.fault_free.update(whole if len(sound) == len(games) else units(sound, self._repeats))
        for unit in whole:
            self.units[first.variant, first.result.map, unit] += 1
            if self._lost_everywhere(unit):
                self.lost_seeds += 1
                _offer(self.lost, next(game for game in games if self._subject in game.bots))
        if len(first.bots) > 2:
            self._add_standings(games)
        for key, table in self.units_by.items():
            self._add_by(key, table, games)

    def _add_game(self, game: GameRecord) -> None:
        result = game.result
        self.replayed += result.replayed
        if result.void:
            self.void += 1
            _offer(self.voids, game)
            return
        self.games += 1
        self.faulty += result.faulty
        self.paired &= game.paired
        if result.facts:
            self.facts.add(result.facts)
        for seat, player in enumerate(result.players):
            own = self.by_bot[game.bots[seat]]
            own.seats += 1
            own.total_score += player.score
            if player.status != "ok":
                own.faults[player.status] += 1
                own.fault_losses += sum(
                    other.rank < player.rank and bot != game.bots[seat]
                    for bot, other in zip(game.bots, result.players, strict=True)
                )
                if len(self.faults) < MAX_EXAMPLES:
                    self.faults.append((game, seat))
            if player.median_ms is not None:
                own.medians[round(player.median_ms, 2)] += 1
                own.worst_ms = max(own.worst_ms or 0.0, player.worst_ms or 0.0)
            if player.peak_mb is not None:
                own.peak_mb = max(own.peak_mb or 0.0, player.peak_mb)
            if player.facts:
                own.facts.add(player.facts)

    def _lost_everywhere(self, unit: Unit) -> bool:
        seats = len(unit[0].bots)
        for game in unit:
            if self._subject in game.bots:
                if not game.ranks or share_of(record_in(game, self._subject)) >= 0.5:
                    return False
                seats -= 1
        return seats <= 0

    def _add_standings(self, games: Sequence[GameRecord]) -> None:
        margins: defaultdict[int, list[float]] = defaultdict(list)
        ranks: defaultdict[int, list[int]] = defaultdict(list)
        for game in games:
            scores = [player.score for player in game.result.players]
            everyone = sum(scores)
            own = dict.fromkeys(game.bots if scores else (), 0.0)
            for bot, player in zip(game.bots, game.result.players, strict=False):
                own[bot] += player.score
                ranks[bot].append(player.rank)
            for bot, points in own.items():
                seats = game.bots.count(bot)
                margins[bot].append(points / seats - (everyone - points) / (len(scores) - seats))
        for bot, values in margins.items():
            self.by_bot[bot].margin.add(sum(values) / len(values))
            self.by_bot[bot].rank.add(sum(ranks[bot]) / len(ranks[bot]))

    def _add_by(
        self, key: str, table: defaultdict[object, Counter[Unit]], games: Sequence[GameRecord]
    ) -> None:
        groups = defaultdict(list)
        for game in games:
            for value in set(self._filter.values(game, key)):
                groups[value].append(game)
        for value, group in groups.items():
            table[value].update(units(group, self._repeats))
        if len(table) > MAX_LABELS:
            raise UserError(f"{key} has over {MAX_LABELS} values. Slice it with --where instead.")


def count(
    store: Store, run: Run, where: Sequence[str] = (), by: Sequence[str] = (), subject: int = 0
) -> Counts:
    game_filter = GameFilter(run.plan, subject)
    counts = Counts(
        lambda: game_filter.select(store.games(run.id), where), game_filter, subject, by
    )
    game_filter.check()
    return counts


def _offer(examples: list[GameRecord], game: GameRecord) -> None:
    if len(examples) < MAX_EXAMPLES:
        examples.append(game)
