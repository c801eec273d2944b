"""Slicing a run's games: `--where map=maze`, `--where "depth>=8"`."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from botdojo.arena.records import GameRecord, Plan
from botdojo.arena.stats.intervals import share_of
from botdojo.arena.stats.tally import finish, record_in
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
_CONDITION = re.compile(r"([^<>=!]+)(==|!=|<=|>=|=|<|>)(.*)", re.S)
_OF_GAMES = ("map", "players", "turns", "seed", "round", "opening")
_OF_BOTS = ("seat", "opponent", "outcome", "status", "rank", "score")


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

    def select(
        self, games: Iterable[GameRecord], conditions: Sequence[str]
    ) -> Iterator[GameRecord]:
        """The games that meet every condition."""
        tests = [self._test(condition) for condition in conditions]
        return (
            (game for game in games if all(test(game) for test in tests)) if tests else iter(games)
        )

    def _of_bot(self, game: GameRecord, key: str) -> Sequence[object]:
        seats = [seat for seat, bot in enumerate(game.bots) if bot == self._bot]
        if key == "seat":
            return seats
        if key == "opponent":
            return [self._plan.bots[bot].name for bot in set(game.bots) - {self._bot}]
        if game.result.void:
            return ["void"] if key in ("outcome", "status") else []
        if key == "outcome":
            share = share_of(record_in(finish(game), self._bot))
            return ["win" if share > 0.5 else "loss" if share < 0.5 else "draw"]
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

    def _test(self, condition: str) -> Callable[[GameRecord], bool]:
        parts = _CONDITION.fullmatch(condition)
        if parts is None:
            raise UserError(
                f"Expected a condition such as map=maze or turns>100, not {condition!r}."
            )
        key, compare = parts[1].strip(), _OPERATORS[parts[2]]
        wanted = _comparable(parts[3])
        if isinstance(wanted, str) and compare not in (operator.eq, operator.ne):
            raise UserError(f"In {condition!r}, {parts[2]} needs a number after it.")

        def holds(value: float | str) -> bool:
            if isinstance(value, str) != isinstance(wanted, str):
                return compare is operator.ne
            return compare(value, wanted)

        return lambda game: any(holds(_comparable(value)) for value in self.values(game, key))


def _comparable(value: object) -> float | str:
    try:
        return int(str(value))  # A seed may be too long for a float.
    except ValueError:
        return as_fact(value)
