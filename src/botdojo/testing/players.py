"""Stand-in players for checking engines."""

from collections.abc import Callable, Iterable

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import ProtocolError
from botdojo.core.replay import Move, Seat
from botdojo.play.loop import BotFailure, Player

Tamper = Callable[[int, bytes], bytes]
"""From the number of the exchange and the bot's reply to the reply that the engine gets."""


class Spy(Player):
    """Notes what a player is sent, checks the engine each time, and may spoil the replies."""

    def __init__(self, player: Player, engine: Engine, tamper: Tamper | None = None) -> None:
        super().__init__(player.name, player.seat)
        self.log = player.log
        self.sent: list[bytes] = []
        self._player, self._engine, self._tamper = player, engine, tamper
        self._left = False

    def ask(self, request: Request) -> Reply:
        assert not self._left, "a seat was asked again after its fault or farewell"
        self._engine.check_invariants()
        self.sent.append(request.data)
        reply = self._player.ask(request)
        if self._tamper is None:
            ended = request.end(bytearray(reply.data))
            assert ended == len(reply.data), f"the framer does not end {reply.data[:200]!r}"
            return reply
        spoilt = self._tamper(len(self.sent) - 1, reply.data)
        try:
            length = request.end(bytearray(spoilt))
        except ProtocolError as error:
            raise BotFailure("invalid", str(error)) from None
        if not (length or request.optional):
            raise BotFailure("timeout", "the reply never ended")
        return Reply(spoilt[:length] or spoilt)

    def leave(self, farewell: bytes = b"") -> None:
        self._left = True


class Scripted(Player):
    """Gives recorded replies, whatever it is asked."""

    def __init__(self, moves: Iterable[Move]) -> None:
        super().__init__("scripted", Seat())
        self._moves = iter(moves)

    def ask(self, request: Request) -> Reply:
        move = next(self._moves, None)
        if move is None or move.reply is None:
            raise BotFailure("crash", "the script has no reply")
        return Reply(move.reply, move.seconds)
