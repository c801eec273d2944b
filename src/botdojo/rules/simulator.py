"""A rules file's game, a step at a time from Python, with every kernel checked.

The referee, the replays and the checker use this, so a mistake in the rules is a `UserError` at
its line, and never a wrong result.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.core.jit_checked import checked, must_return_a_number
from botdojo.core.text import NEWLINE, new_text, take_text, write_char
from botdojo.rules.contract import RESULTS, Rules
from botdojo.rules.mistakes import explained, mistake, mistake_in
from botdojo.search.model import NO_MOVE


class Simulator:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.path = Path(rules.file.__file__ or "")
        for name in rules.given & RESULTS.keys():
            must_return_a_number(getattr(rules.file, name), whole=RESULTS[name] is not float)

        @checked
        def begin(state: Record, players: int, rng: Record) -> None:
            rules.new_game(state, players, rng)

        @checked
        def advance(state: Record, moves: Array, rng: Record) -> None:
            rules.advance(state, moves, rng)

        @checked
        def survey(state: Record, moves: Array, counts: Array, scores: Array) -> bool:
            for unit in range(rules.ALL_UNITS):
                counts[unit] = rules.moves_of(state, unit, moves[unit])
            for player in range(rules.players(state)):
                scores[player] = rules.score(state, player)
            return bool(rules.is_over(state))

        @checked
        def write_moves(text: Record, state: Record, unit: int, moves: Array) -> None:
            for index in range(len(moves)):
                rules.write_move(text, state, unit, moves[index])
                write_char(text, NEWLINE)

        self._begin, self._advance, self._survey = begin, advance, survey
        self._write_moves = write_moves

    def call[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function of the file's, or a checked entry that leads to one."""
        with explained(self.path):
            return function(*arguments)

    def start(self, players: int, rng: Record) -> Situation:
        state = np.zeros(1, self.rules.STATE)[0]
        self.call(self._begin, state, players, rng)
        return self.survey(state)

    def after(self, before: Situation, moves: Mapping[int, int], rng: Record) -> Situation:
        """What follows from a legal move for each unit that has one."""
        state = self.state_from(before.state.tobytes())
        chosen = [moves.get(unit, NO_MOVE) for unit in range(self.rules.ALL_UNITS)]
        self.call(self._advance, state, np.array(chosen, np.int64), rng)
        return self.survey(state)

    def state_from(self, data: bytes) -> Record:
        """A state with memory of its own. NumPy's `copy` would leave its padding undefined."""
        return np.frombuffer(bytearray(data), self.rules.STATE)[0]

    def survey(self, state: Record) -> Situation:
        rules = self.rules
        moves = np.full((rules.ALL_UNITS, rules.MOVES), NO_MOVE)
        counts, scores = np.zeros(rules.ALL_UNITS, np.int64), np.zeros(rules.MAX_PLAYERS)
        before = state.tobytes()
        over = self.call(self._survey, state, moves, counts, scores)
        if state.tobytes() != before:
            readers = "to_move, legal_moves, is_over and score"
            raise mistake(str(self.path), None, f"{readers} must leave the state as it is")
        legal = [self.listed(rules.legal_moves, moves[u], n) for u, n in enumerate(counts.tolist())]
        players = int(state["players"]) if rules.MIN_PLAYERS < rules.MAX_PLAYERS else len(scores)
        situation = Situation(rules, state, legal, scores[:players].tolist())
        if not (over or any(legal)):
            advice = "End the game in is_over, or give a pass a number"
            message = f"nobody has a move, yet the game is not over. {advice}. {situation}"
            raise mistake_in(rules.legal_moves, message)
        if not np.isfinite(scores).all():
            raise mistake_in(rules.score, f"a score is not a finite number. {situation}")
        return situation

    def listed(self, kernel: object, numbers: Array, count: int) -> list[int]:
        """What a kernel wrote, which must be distinct numbers below the length of the array."""
        found: list[int] = numbers[:count].tolist()
        if count and not (
            len(set(found)) == count and min(found) >= 0 and max(found) < len(numbers)
        ):
            wanted = f"different numbers from 0 to {len(numbers) - 1}, and return how many"
            raise mistake_in(kernel, f"it must write {wanted}. It returned {count}: {found[:20]}")
        return found

    def replies(self, situation: Situation, unit: int) -> dict[tuple[bytes, ...], int]:
        """A unit's legal moves, by the words that a bot says for them."""
        moves = situation.legal[unit]
        if "write_move" not in self.rules.given:
            return {(b"%d" % move,): move for move in moves}
        text = new_text()
        self.call(self._write_moves, text, situation.state, unit, np.array(moves, np.int64))
        lines = [tuple(line.split()) for line in take_text(text).split(b"\n")[:-1]]
        if len(set(lines)) != len(moves) or len(lines) != len(moves) or not all(lines):
            message = f"each legal move needs words of its own, on one line. {situation}"
            raise mistake_in(self.rules.write_move, message)
        return dict(zip(lines, moves, strict=True))

    def move_named(self, situation: Situation, unit: int, line: bytes) -> int | None:
        """The legal move that a line starts with. As on CodinGame, a message may follow it."""
        replies, words = self.replies(situation, unit), tuple(line.split())
        lengths = range(max(map(len, replies), default=0), 0, -1)
        return next((replies[words[:n]] for n in lengths if words[:n] in replies), None)

    def input_for(self, situation: Situation, player: int, *, first: bool) -> bytes:
        legal = [situation.legal[unit] for unit in self.rules.units_of(player)]
        text = self.call(self.rules.input_text, situation.state, player, legal, first)
        if not (isinstance(text, str) and text.endswith("\n")):
            raise mistake_in(self.rules.input_text, "it must return text that ends with '\\n'")
        return text.encode()


class Situation:
    """A state, with each unit's legal moves and each player's score."""

    def __init__(
        self, rules: Rules, state: Record, legal: list[list[int]], scores: Sequence[float]
    ) -> None:
        self._rules, self.state, self.legal, self.scores = rules, state, legal, scores

    @property
    def over(self) -> bool:
        return not any(self.legal)

    def moving_units(self, player: int | None = None) -> list[int]:
        """Those that have a move: a player's, or everyone's."""
        units = range(len(self.legal)) if player is None else self._rules.units_of(player)
        return [unit for unit in units if self.legal[unit]]

    def first_moves(self) -> dict[int, int]:
        return {unit: self.legal[unit][0] for unit in self.moving_units()}

    def __str__(self) -> str:
        small = [name for name in self.state.dtype.names if self.state[name].size <= 8]
        fields = ", ".join(f"{name}={self.state[name].tolist()}" for name in small)
        return f"The state has {fields[:300]}" if small else ""


simulator_of = functools.cache(Simulator)
