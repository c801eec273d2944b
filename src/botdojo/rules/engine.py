"""The referee of a rules file."""

from collections.abc import Mapping, Sequence

from botdojo.core.engine import Engine, Reply, Request, end_of_lines
from botdojo.core.game import Setup
from botdojo.core.rng import new_rng
from botdojo.rules.check import endless
from botdojo.rules.openings import play_opening
from botdojo.rules.simulator import Simulator, Situation

_SHOWN_BYTES = 40


def request(simulator: Simulator, situation: Situation, seat: int, *, first: bool) -> Request:
    rules = simulator.rules
    return Request(
        simulator.input_for(situation, seat, first=first),
        rules.FIRST_TURN_SECONDS if first else rules.TURN_SECONDS,
        end_of_lines(len(situation.moving_units(seat))),
    )


class RulesEngine(Engine):
    """A bot that fails comes last. While two others play on, its units make their first move."""

    def __init__(self, simulator: Simulator, setup: Setup) -> None:
        super().__init__(setup)
        self._simulator, self._rng = simulator, new_rng(setup.seed)
        start = simulator.start(setup.players, self._rng)
        self._now = play_opening(simulator, start, setup.opening, self._rng)
        self._asked: set[int] = set()

    def requests(self) -> dict[int, Request]:
        if self._has_ended():
            return {}
        seats = self._seats_to_ask()
        first, self._asked = set(seats) - self._asked, self._asked | set(seats)
        return {s: request(self._simulator, self._now, s, first=s in first) for s in seats}

    def step(self, replies: Mapping[int, Reply]) -> None:
        moves: dict[int, int] = {}
        for seat, reply in replies.items():
            moves |= self._read(seat, reply.data)
        while not self._has_ended():
            if self.turn == self._simulator.rules.MAX_TURNS:
                raise endless(self._simulator.rules, self._now)
            moves = self._now.first_moves() | moves
            self._now = self._simulator.after(self._now, moves, self._rng)
            self.turn, moves = self.turn + 1, {}
            if self._seats_to_ask():
                break

    def scores(self) -> Sequence[float]:
        scores = list(self._now.scores)
        if len(scores) > 1:
            lowest, turns = min(*scores, 0), {fault.turn for fault in self.faults.values()}
            for seat, fault in self.faults.items():
                scores[seat] = lowest - sum(turn >= fault.turn for turn in turns)
        return scores

    def snapshot(self) -> bytes:
        return bytes(self._now.state.tobytes())

    def _has_ended(self) -> bool:
        left = self.setup.players - len(self.faults)
        return self._now.over or left < min(2, self.setup.players)

    def _seats_to_ask(self) -> list[int]:
        seats = range(self.setup.players)
        return [s for s in seats if s not in self.faults and self._now.moving_units(s)]

    def _read(self, seat: int, reply: bytes) -> dict[int, int]:
        moves, lines = {}, iter(reply.split(b"\n"))
        for unit in self._now.moving_units(seat):
            line = next(lines, b"")
            if (move := self._simulator.move_named(self._now, unit, line)) is None:
                said = line[:_SHOWN_BYTES].decode(errors="replace").strip()
                example = b" ".join(next(iter(self._simulator.replies(self._now, unit)))).decode()
                self.fault(seat, "invalid", f"{said!r} is not a legal move, as {example!r} is")
                return {}
            moves[unit] = move
        return moves
