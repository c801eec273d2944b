"""Protocol 1.4 from the commander's end, in lockstep."""

from typing import BinaryIO

from botdojo.core.bot import Client, Mind
from botdojo.core.errors import ProtocolError
from botdojo.games.ctf import wire
from botdojo.games.ctf.constants import THINKING_TIME
from botdojo.games.ctf.level import Level
from botdojo.games.ctf.protocol import Observation
from botdojo.games.ctf.wire import GameInfo, LevelInfo, TeamInfo, Typed

_GAME = Typed[GameInfo]


class CtfClient(Client):
    def __init__(self, mind: Mind, token: str = "") -> None:
        super().__init__(mind, token)
        self._level: Level | None = None

    def answer(self, stream: BinaryIO) -> bytes | None:
        match tag := stream.readline().strip():
            case wire.TICK:
                orders = self.mind.act(self._observe(self._read_game(stream)), THINKING_TIME)
                commands = (wire.message(wire.COMMAND, order) for order in orders or ())
                return b"".join(commands) + wire.message(wire.END)
            case wire.CONNECT:
                wire.decode(stream.readline(), Typed[wire.ConnectServer])
                name = type(self.mind.bot).__name__
                return wire.message(wire.CONNECT, wire.ConnectClient(name, "Python", lockstep=True))
            case wire.INITIALIZE:
                self._initialize(stream)
                return wire.message(wire.READY)
            case wire.SHUTDOWN:
                return None
        raise ProtocolError(f"expected a message's tag, not {tag[:40]!r}")

    def _initialize(self, stream: BinaryIO) -> None:
        info = wire.decode(stream.readline(), Typed[LevelInfo]).value
        game = self._read_game(stream)
        try:
            self._level = level = info.level(wire.decode(game.teams, dict[str, Typed[TeamInfo]]))
        except (KeyError, ValueError) as error:
            raise ProtocolError(f"the level makes no sense: {error}") from None
        self.mind.prepare(self._observe(game), level.initialization)

    @staticmethod
    def _read_game(stream: BinaryIO) -> GameInfo:
        game: GameInfo = wire.decode(stream.readline(), _GAME).value
        return game

    def _observe(self, game: GameInfo) -> Observation:
        """Check all that a bot might use as an index."""
        level = self._level
        if level is None:
            raise ProtocolError("a tick came before the level")
        try:
            seen = Observation.of(level, game)
        except (KeyError, ValueError) as error:
            raise ProtocolError(f"the tick lacks a team or a flag: {error}") from None
        if (len(seen.bots), len(seen.enemies)) != (seen.side.bots, seen.enemy_side.bots):
            raise ProtocolError("the teams have changed size")
        width, height = level.width, level.height
        for bot in seen.bots + seen.enemies:
            (x, y), (dx, dy) = bot.position, bot.facing
            if not (0 <= x < width and 0 <= y < height and 0.99 < dx * dx + dy * dy < 1.01):
                raise ProtocolError(f"{bot.name[:40]!r} is outside the level, or faces nowhere")
        for x, y in seen.flag.position, seen.enemy_flag.position:
            if not (0 <= x <= width and 0 <= y <= height):
                raise ProtocolError("a flag is outside the level")
        if not 0 <= seen.time <= level.duration + 1:
            raise ProtocolError(f"the time is {seen.time} s")
        return seen
