"""Positions: one turn of a game, cut out of its replay so that a test can put it to a bot.

    position = Position.load(Path(__file__).with_name("cornered.position"))
    action = position.ask(MyBot, nodes=5000)

Bots remember, so a position holds all that its seat had been sent. The file is a replay with no
states: it depends on nothing but the contest's protocol.
"""

from pathlib import Path
from typing import Any, Self

import msgspec

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.game import Game
from botdojo.core.replay import Frame, Move, Replay
from botdojo.play.local import LocalPlayer
from botdojo.play.replays.files import NO_STATE, has_states, referee_of, requests_until
from botdojo.play.serve import load_builtin


class Position:
    def __init__(self, record: Replay) -> None:
        self._record = record
        self._moves = [(frame.turn, move) for frame in record.frames for move in frame.moves]
        self.game = record.result.game
        self.turn, last = self._moves[-1]
        self.seat = last.seat
        self.played = last.reply
        """What the recorded bot replied, as it went over the wire."""

    @classmethod
    def cut(cls, replay: Replay, *, seat: int, turn: int, memory: int | None = None) -> Self:
        """With `memory`, only the first turn and that many before this one are kept."""
        asked = requests_until(replay, seat, turn)
        frames = [_input_only(replay.frames[index], seat, request) for index, request in asked]
        if memory is not None:
            turns = sorted({frame.turn for frame in frames})
            kept = {turns[0], *turns[-memory - 1 :]}
            frames = [frame for frame in frames if frame.turn in kept]
        # Without the recorded parameters, so that a test follows the bot's defaults as they change.
        seats = [msgspec.structs.replace(each, params={}) for each in replay.seats]
        return cls(msgspec.structs.replace(replay, board=NO_STATE, seats=seats, frames=frames))

    def to_bytes(self) -> bytes:
        return self._record.to_bytes()

    def save(self, path: Path | str) -> None:
        self._record.save(path)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        record = Replay.load(path)
        seats = {move.seat for frame in record.frames for move in frame.moves}
        if has_states(record) or len(seats) != 1 or not seats <= set(range(len(record.seats))):
            raise UserError(f"{path} is not a position. Make one with `botdojo cut`.")
        return cls(record)

    def ask[ActionT](self, bot: type[Bot[Any, ActionT]] | str, **params: Any) -> ActionT:
        """The action of a new bot, given as a class or a built-in name, with these parameters.

        The bot has the recorded seed. It reads the earlier turns without searching, and then
        searches this one for `nodes`, or else as far as the recorded bot did.
        """
        kind = self._builtin(bot) if isinstance(bot, str) else bot
        action: ActionT = self._tell(kind.create(seed=self._seed, **params)).action
        return action

    def reply(self, bot: str) -> str:
        """The reply of any BOT, such as a program or a bot of a live contest, as text."""
        from botdojo.play.replays.rerun import rerun

        outcome = rerun(self._record, bot, seat=self.seat)
        if outcome.failure:
            raise UserError(f"On turn {outcome.turn}, {bot} {outcome.failure}")
        return outcome.last_reply().strip()

    def observation(self) -> Any:
        """What the bot is shown on this turn, for checking its action on the forward model."""
        return self._tell(self._builtin("idle").create(seed=self._seed)).observation

    @property
    def _seed(self) -> int:
        return self._record.seats[self.seat].seed

    def _builtin(self, name: str) -> type[Bot[Any, Any]]:
        return load_builtin(self._game(), name)

    def _game(self) -> Game:
        if game := referee_of(self._record).game:
            return game
        raise UserError(f"{self.game} has no Python bots. Use `reply` for a program.")

    def _tell(self, bot: Bot[Any, Any]) -> Witness:
        witness = Witness(bot)
        player = LocalPlayer(self._game(), witness)
        opening = self._moves[0][0]
        for turn, move in self._moves:
            script = None if bot.params.nodes else move.nodes or None
            request = Request(move.input or b"", seconds=0)
            player.ask_again(request, script if turn in (opening, self.turn) else (), move)
        if not hasattr(witness, "action"):
            raise UserError(f"Bots choose no action on turn {self.turn} of {self.game}.")
        return witness

    def __repr__(self) -> str:
        return f"<Position of {self.game}, seat {self.seat}, turn {self.turn}>"


def _input_only(frame: Frame, seat: int, request: Request) -> Frame:
    played = frame.move(seat) or Move(seat, None)
    move = Move(seat, played.reply, nodes=played.nodes, input=request.data)
    return Frame(frame.turn, NO_STATE, [move])


class Witness(Bot[Any, Any]):
    """Stands in front of a bot, and keeps its last observation and action."""

    def __init__(self, bot: Bot[Any, Any]) -> None:
        self._bot = bot
        self.params, self.seed, self.rng, self.draw = bot.params, bot.seed, bot.rng, bot.draw

    def prepare(self, info: Any, budget: Budget) -> None:
        self._bot.prepare(info, budget)

    def act(self, observation: Any, budget: Budget) -> Any:
        self.observation: Any = observation
        self.action = self._bot.act(observation, budget)
        return self.action
