"""The relayed convention: we run the bots, keep their clocks, and carry the lines."""

import re
from collections.abc import Sequence

from botdojo.core.engine import Fault, Request, end_of_lines
from botdojo.core.replay import Move
from botdojo.play.config import GameConfig
from botdojo.play.loop import BotFailure, Player
from botdojo.play.outside.outputs import RefereeResult, VoidGame, from_placings
from botdojo.play.outside.referee_process import MAX_OUTPUT_BYTES, RefereeProcess

_ORDER = re.compile(rb"###(Input|Output|Error) +(\d) *(.*)")
_ERROR = re.compile(rb"^###Error +(\d) *(.*)\n", re.MULTILINE)
_MAX_ERROR_BYTES = 1000
_LINE_COUNT = re.compile(rb"\d{1,4}")


class Relay:
    def __init__(
        self, referee: RefereeProcess, players: Sequence[Player], config: GameConfig
    ) -> None:
        self.moves: list[list[Move]] = [[] for _ in players]
        self._referee = referee
        self._players = players
        self._config = config
        self._inputs = [bytearray() for _ in players]
        self._errors: dict[int, Fault] = {}
        self._unfinished_line = b""
        referee.on_stderr = self._read_stderr

    def play(self, seed: int) -> RefereeResult:
        try:
            reported = self._carry_lines(seed)
            self._referee.drain()
            return reported
        finally:
            self._read_stderr(b"\n")
            for seat, fault in self._errors.items():
                self._players[seat].seat.fault = self._players[seat].seat.fault or fault

    def _carry_lines(self, seed: int) -> RefereeResult:
        if self._config.send_seed:
            self._referee.link.send(b"###Seed %d\n" % seed)
        self._referee.link.send(b"###Start %d\n" % len(self._players))
        inbox = None
        while not (line := self._referee.read_line().rstrip(b"\r\n")).startswith(b"###End"):
            if line.startswith(b"###"):
                inbox = self._obey(line)
            elif inbox is not None:
                inbox += line + b"\n"
                if len(inbox) > MAX_OUTPUT_BYTES:
                    raise VoidGame(f"sent a bot over {MAX_OUTPUT_BYTES >> 20} MB in one turn")
        placings = line.removeprefix(b"###End").decode(errors="replace")
        return from_placings(placings, len(self._players))

    def _obey(self, line: bytes) -> bytearray | None:
        """Carry out a `###` line. Returns the input that the lines after it belong to."""
        order = _ORDER.fullmatch(line.strip())
        if order is None or (seat := int(order[2])) >= len(self._players):
            raise VoidGame(f"sent the line {line[:80].decode(errors='replace')!r}")
        if order[1] == b"Input":
            return self._inputs[seat]
        if order[1] == b"Error":
            self._note_error(seat, order[3])
        elif _LINE_COUNT.fullmatch(order[3]):
            self._referee.link.send(self._ask(seat, int(order[3])))
        else:
            raise VoidGame(f"asked for {order[3][:80].decode(errors='replace')!r} lines")
        return None

    def _read_stderr(self, chunk: bytes) -> None:
        lines, newline, rest = (self._unfinished_line + chunk).rpartition(b"\n")
        self._unfinished_line = rest[:_MAX_ERROR_BYTES]
        for seat, words in _ERROR.findall(lines + newline):
            if int(seat) < len(self._players):
                self._note_error(int(seat), words)

    def _note_error(self, seat: int, words: bytes) -> None:
        """It is a fault, but whether the bot plays on is the referee's choice."""
        said = words[:_MAX_ERROR_BYTES].decode(errors="replace").strip()
        turn = max(len(self.moves[seat]) - 1, 0)
        self._errors.setdefault(seat, Fault("invalid", turn, f"the referee says {said!r}"))

    def _ask(self, seat: int, count: int) -> bytes:
        """A failed bot answers with empty lines, from which the referee draws its conclusions."""
        player, moves = self._players[seat], self.moves[seat]
        if count == 0:
            return b""
        data = bytes(self._inputs[seat])
        self._inputs[seat].clear()
        if player.seat.fault:
            return b"\n" * count
        limit = self._config.turn_ms if moves else self._config.first_turn_ms
        move = Move(seat, None, input=data)
        try:
            reply = player.ask(Request(data, limit / 1000, end_of_lines(count)))
            move.reply, move.seconds = reply.data, reply.seconds
        except BotFailure as failure:
            player.seat.fault = Fault(failure.status, len(moves), str(failure))
            move.seconds = failure.seconds
            player.leave()
        moves.append(player.log.close_turn(move))
        return (move.reply or b"\n" * count).replace(b"\r\n", b"\n")
