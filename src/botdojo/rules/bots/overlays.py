"""What the search bots draw: the moves that they weighed, and the line that they expect."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.jit import Array, Record, entry
from botdojo.core.rng import new_rng
from botdojo.core.shapes import Arrow, Circle, Point, Text, seat_color
from botdojo.rules.bot import KernelBot, Observation
from botdojo.rules.contract import Rules
from botdojo.search.model import NO_MOVE

_LONGEST_LINE, _MOST_TERMS = 12, 5


class Choice(NamedTuple):
    move: int
    value: float
    visits: int = 0
    proven: bool = False


class SearchBot(KernelBot):
    def draw_choices(self, observation: Observation, unit: int, choices: Sequence[Choice]) -> None:
        """A disc on each move, as large as its visits; or in a game with no places, numbers."""
        most = max((choice.visits for choice in choices), default=0)
        for move, value, visits, proven in choices:
            if move == self.turn["moves"][unit]:
                self.draw.terms(**{"value" if self.rules.UNITS == 1 else f"unit {unit}": value})
            if self.rules.place_of:
                x, y = self.rules.place_of(observation.state, unit, int(move))
                tip = f"move {move}: {'exactly ' * bool(proven)}{value:+.3f}"
                tip += f", {visits:,} visits" * bool(visits)
                radius = 0.15 + 0.3 * (visits / most if most else 1) ** 0.5
                color = "good" if value > 0 else "danger"
                self.draw("visits", Circle(x, y, radius, color=color, alpha=0.5, tip=tip))
                self.draw("values", Text(x, y, f"{value:+.2f}", size=0.25))
        if not self.rules.place_of and most:
            top = sorted(choices, key=lambda choice: -choice.visits)[:_MOST_TERMS]
            self.draw.terms(**{f"move {c.move} ({c.visits:,} visits)": c.value for c in top})

    def draw_lines(self, observation: Observation, lines: Mapping[int, Sequence[int]]) -> None:
        """Each unit's moves as an arrow; or where players take turns, one line, numbered."""
        for unit, places in self._places(observation, lines).items():
            color = seat_color(unit // self.rules.UNITS)
            if self.rules.SIMULTANEOUS and len(places) > 1:
                self.draw("best line", Arrow([*places.values()], color=color, alpha=0.7))
            elif not self.rules.SIMULTANEOUS:
                for step, (x, y) in places.items():
                    self.draw("best line", Text(x, y - 0.28, f"{step + 1}", 0.3, color=color))

    def _places(
        self, observation: Observation, lines: Mapping[int, Sequence[int]]
    ) -> dict[int, dict[int, Point]]:
        """By unit and step, where the moves are. A unit off its line plays its first legal move."""
        rules, state = self.rules, np.array([observation.state])[0]
        places: dict[int, dict[int, Point]] = {}
        for step in range(min(_LONGEST_LINE, max(map(len, lines.values()), default=0))):
            moves = np.full(rules.ALL_UNITS, NO_MOVE)
            for unit in range(rules.ALL_UNITS):
                line = lines.get(unit if rules.SIMULTANEOUS else observation.player, ())
                legal = rules.legal(state, unit)
                if step < len(line) and line[step] in legal and rules.place_of:
                    moves[unit] = line[step]
                    places.setdefault(unit, {})[step] = rules.place_of(state, unit, line[step])
                elif legal:
                    moves[unit] = legal[0]
            if not rules.place_of or (moves == NO_MOVE).all():
                break
            advance_entry(rules)(state, moves, new_rng(step))
        return places


@functools.cache
def advance_entry(rules: Rules) -> Callable[[Record, Array, Record], int]:
    """`rules.advance` for Python to call. It returns the new state's key."""

    @entry
    def advance(state: Record, moves: Array, rng: Record) -> Any:
        rules.advance(state, moves, rng)
        return np.uint64(rules.key(state))

    return advance
