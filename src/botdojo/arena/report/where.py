"""Slicing a run's games: `--where map=maze`, `--where "depth>=8"`."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any, Literal, NamedTuple, get_args

from botdojo.arena.records import GameRecord, Plan
from botdojo.arena.stats.intervals import share_of
from botdojo.arena.stats.tally import finish, record_in
from botdojo.core.engine import Status
from botdojo.core.errors import UserError, unknown
from botdojo.core.params import show
from botdojo.core.result import Fact
from botdojo.play.process.facts import as_fact

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"([^<>=!]+)(=[<>](?=\s*[-\d.])|<>|[<>=!]=?)(.*)", re.S)
_OF_GAMES = ("map", "players", "turns", "seed", "round", "opening")
_OF_BOTS = ("seat", "opponent", "outcome", "status", "rank", "score")
_NUMBERS = ("players", "turns", "seed", "round", "seat", "rank", "score")

Outcome = Literal["win", "draw", "loss"]


class _Condition(NamedTuple):
    key: str
    compare: Callable[[Any, Any], bool]
    wanted: float | str

    def holds(self, value: object) -> bool:
        found = _comparable(value)
        if isinstance(found, str) != isinstance(self.wanted, str):
            return self.compare is operator.ne
        return self.compare(found, self.wanted)


class GameFilter:
    """Reads named values from games, as one bot saw them.

    A name is one of ours, a setting, a fact about the game or a fact about the bot; `NAME.fact` is
    a fact about the bot of that name, and `fact.KEY` a fact that has one of our names.
    """

    def __init__(self, plan: Plan, bot: int) -> None:
        self._plan, self._bot = plan, bot
        self._asked: set[str] = set()
        self._found = {*_OF_GAMES, *_OF_BOTS}
        self._known = set(self._found)
        self._sought: set[tuple[str, float | str]] = set()
        """The maps and openings that conditions name, which only the games can vouch for."""
        self._seen: defaultdict[str, set[float | str]] = defaultdict(set)

    def values(self, game: GameRecord, key: str) -> Sequence[object]:
        """None, one, or several: a bot may have more than one seat or opponent."""
        if key in _OF_GAMES and (key != "opening" or game.opening):  # Else it may be a setting.
            result = game.result
            own = (result.map, len(game.bots), result.turns, result.seed, game.round, game.opening)
            return [own[_OF_GAMES.index(key)]]
        if key in _OF_BOTS:
            return self._of_bot(game, key) if self._bot in game.bots else []
        self._asked.add(key)
        facts = self._facts(game)
        if (name := key.removeprefix("fact.")) in facts:
            self._found.add(key)
            return [facts[name]]
        if key not in self._found:
            self._known.update(facts)
        return []

    def check(self) -> None:
        """After reading: refuse a name that no game had, as it is probably misspelt."""
        for key in sorted(self._asked - self._found):
            raise unknown("fact", key, self._known)
        for key, wanted in self._sought:
            if self._seen[key] and wanted not in self._seen[key]:
                raise unknown(key, str(wanted), map(str, self._seen[key]))

    def select(
        self, games: Iterable[GameRecord], conditions: Sequence[str]
    ) -> Iterator[GameRecord]:
        """The games that meet every condition."""
        tests = [self._parse(condition) for condition in conditions]

        def meets(game: GameRecord) -> bool:
            for key, _ in self._sought:
                self._seen[key].update(map(_comparable, self.values(game, key)))
            return all(any(map(test.holds, self.values(game, test.key))) for test in tests)

        return filter(meets, games) if tests else iter(games)

    def meetings(self, conditions: Sequence[str]) -> Callable[[GameRecord], list[Outcome]]:
        """What gives a game's results for the bot: one for each of its seats against each opponent.

        These are what tables count. Here `outcome` is against that opponent alone.
        """
        tests = [self._parse(condition) for condition in conditions]

        def outcomes(game: GameRecord) -> list[Outcome]:
            found = []
            for (seat, player), (place, other) in permutations(enumerate(game.result.players), 2):
                if game.bots[seat] != self._bot or game.bots[place] == self._bot:
                    continue
                outcome = _outcome(other.rank - player.rank)
                own: dict[str, Sequence[object]] = {
                    "seat": [seat],
                    "status": [player.status],
                    "outcome": [outcome],
                    "opponent": [self._plan.bots[game.bots[place]].name],
                }
                values = (own.get(test.key) or self.values(game, test.key) for test in tests)
                if all(any(map(test.holds, v)) for test, v in zip(tests, values, strict=True)):
                    found.append(outcome)
            return found

        return outcomes

    def _of_bot(self, game: GameRecord, key: str) -> Sequence[object]:
        seats = [seat for seat, bot in enumerate(game.bots) if bot == self._bot]
        if key == "seat":
            return seats
        if key == "opponent":
            return [self._plan.bots[bot].name for bot in set(game.bots) - {self._bot}]
        if game.result.void:
            return ["void"] if key in ("outcome", "status") else []
        if key == "outcome":
            return [_outcome(share_of(record_in(finish(game), self._bot)) - 0.5)]
        return [getattr(game.result.players[seat], key) for seat in seats]

    def _facts(self, game: GameRecord) -> dict[str, Fact]:
        facts: dict[str, Fact] = {}
        for bot, player in zip(game.bots, game.result.players, strict=False):
            name = self._plan.bots[bot].name
            facts |= {f"{name}.{key}": fact for key, fact in player.facts.items()}
            if bot == self._bot:
                facts |= player.facts
        settings = self._plan.variants[game.variant].settings
        return facts | game.result.facts | {key: show(value) for key, value in settings.items()}

    def _parse(self, text: str) -> _Condition:
        parts = _CONDITION.fullmatch(text)
        if parts is None:
            raise UserError(f"Expected a condition such as map=maze or turns>100, not {text!r}.")
        key, sign, wanted = parts[1].strip(), parts[2], _comparable(parts[3])
        if sign not in _OPERATORS:
            raise UserError(f"In {text!r}, {sign} is no comparison. Use {', '.join(_OPERATORS)}.")
        is_equality = _OPERATORS[sign] in (operator.eq, operator.ne)
        if isinstance(wanted, str) and (key in _NUMBERS or not is_equality):
            raise UserError(f"In {text!r}, {key}{sign} needs a number after it.")
        if (choices := self._choices(key)) is not None:
            if not is_equality or wanted not in map(_comparable, choices):
                raise unknown(key, parts[3].strip(), choices)
        elif is_equality and isinstance(wanted, str) and key in ("map", "opening"):
            self._sought.add((key, wanted))
        return _Condition(key, _OPERATORS[sign], wanted)

    def _choices(self, key: str) -> list[str] | None:
        """All the words that a name can stand for, where the plan tells."""
        settings = [each.settings[key] for each in self._plan.variants if key in each.settings]
        if settings and all(isinstance(value, str | bool) for value in settings):
            return [show(value) for value in settings]
        return {
            "outcome": [*get_args(Outcome), "void"],
            "status": [*get_args(Status), "void"],
            "opponent": [bot.name for bot in self._plan.bots],
        }.get(key)


def _outcome(lead: float) -> Outcome:
    return "win" if lead > 0 else "loss" if lead < 0 else "draw"


def _comparable(value: object) -> float | str:
    try:
        return int(str(value))  # A seed may be too long for a float.
    except ValueError:
        return as_fact(value)
