"""Giving a bot its recorded input again, with no time limit, and comparing what it replies."""

import dataclasses
from collections import deque
from collections.abc import Callable, Mapping, Sequence

import msgspec

from botdojo.core.engine import Framer, Request, end_of_lines
from botdojo.core.errors import UserError
from botdojo.core.params import Value
from botdojo.core.referee import Entrant, Referee
from botdojo.core.replay import Move, Replay
from botdojo.play.bots import resolve
from botdojo.play.bots.spec import parse
from botdojo.play.loop import BotFailure
from botdojo.play.process.stderr import MAX_GAME_BYTES
from botdojo.play.replays.files import has_states, open_playback, referee_of, requests_until
from botdojo.play.replays.rerun_bots import start_rerun_bot

_HANDSHAKES = 2
"""How many of the first replies may have a form of their own."""


@dataclasses.dataclass(frozen=True)
class Difference:
    turn: int
    recorded: str
    now: str


@dataclasses.dataclass
class Rerun:
    """What came of a rerun."""

    replay: Replay
    seat: int
    params: dict[str, Value]
    """Those taken from the replay, where they differ from the bot's own."""
    repeats_nodes: bool
    """Whether its searches stopped at the recorded node counts."""
    moves: dict[int, Move] = dataclasses.field(default_factory=dict)
    """By the index of each frame."""
    failure: str = ""
    """Why the bot gave no reply on the last of those, if it gave none."""
    _written: deque[Move] = dataclasses.field(default_factory=deque)
    _size: int = 0

    def add(self, index: int, move: Move) -> None:
        """Past the cap on logs and overlays, the earliest go: it is the last turns that matter."""
        self.moves[index] = move
        self._written.append(move)
        self._size += len(move.log) + len(move.overlay)
        while self._size >= MAX_GAME_BYTES:
            earliest = self._written.popleft()
            self._size -= len(earliest.log) + len(earliest.overlay)
            earliest.log = earliest.overlay = b""

    @property
    def turn(self) -> int:
        """The last that the bot was given."""
        return self.replay.frames[max(self.moves)].turn

    def pairs(self) -> list[tuple[int, bytes, bytes]]:
        """The turn, the recorded reply and the new one, wherever there are both."""
        frames = [(self.replay.frames[index], move) for index, move in self.moves.items()]
        return [
            (frame.turn, recorded.reply, move.reply)
            for frame, move in frames
            if (recorded := frame.move(self.seat)) and recorded.reply is not None
            if move.reply is not None
        ]

    def differing(self) -> list[int]:
        """The frames in which both replied, and not alike."""
        return [
            index
            for index, move in self.moves.items()
            if (recorded := self.replay.frames[index].move(self.seat))
            if None not in (recorded.reply, move.reply) and recorded.reply != move.reply
        ]

    def differences(self) -> list[Difference]:
        text = open_playback(self.replay).reply_text
        return [Difference(turn, text(a), text(b)) for turn, a, b in self.pairs() if a != b]

    def last_reply(self) -> str:
        reply = self.moves[max(self.moves)].reply
        return open_playback(self.replay).reply_text(reply) if reply else ""

    def annotated(self) -> Replay:
        """A copy of the replay: the same game, with the seat's new overlays and logs."""
        moves = {}
        for index, fresh in self.moves.items():
            old = self.replay.frames[index].move(self.seat) or Move(self.seat, None)
            moves[index] = msgspec.structs.replace(old, overlay=fresh.overlay, log=fresh.log)
        return with_moves(self.replay, self.seat, moves)


def with_moves(replay: Replay, seat: int, moves: Mapping[int, Move]) -> Replay:
    """A copy in which a seat has other moves, by the index of each frame."""
    frames = list(replay.frames)
    for index, move in moves.items():
        others = [other for other in frames[index].moves if other.seat != seat]
        ordered = sorted([*others, move], key=lambda each: each.seat)
        frames[index] = msgspec.structs.replace(frames[index], moves=ordered)
    return msgspec.structs.replace(replay, frames=frames)


def rerun(
    replay: Replay,
    bot: str | Entrant,
    *,
    referee: Referee | None = None,
    adopt: bool = True,
    seat: int | None = None,
    turn: int | None = None,
    draw: bool = False,
    debug: bool = False,
    on_log: Callable[[bytes], None] = lambda log: None,
) -> Rerun:
    """Put a BOT in a seat, by default its own, and feed it that seat's input up to `turn`.

    The game does not react: whatever the bot replies, its next input is the recorded one.
    `debug` stops before the last turn, in pdb or for a debugger to be attached. With `adopt`,
    the bot that was recorded gets its recorded parameters.
    """
    name = bot if isinstance(bot, str) else bot.name
    seat = _own_seat(replay, name) if seat is None else seat
    asked = requests_until(replay, seat, turn)
    referee = referee or referee_of(replay)
    entrant = (
        resolve.resolve(referee, bot, freeze=False, inspect=False) if isinstance(bot, str) else bot
    )
    if entrant.command and not has_states(replay):
        asked = _framed_as_recorded(replay, seat, asked)
    is_recorded_bot = _bare_name(name) == _bare_name(replay.result.players[seat].bot)
    recorded = replay.seats[seat].params if adopt and is_recorded_bot else {}
    with start_rerun_bot(referee, entrant, replay, seat, recorded, draw) as rerun_bot:
        outcome = Rerun(replay, seat, rerun_bot.adopted, rerun_bot.repeats_nodes)
        for index, request in asked:
            move = Move(seat, None)
            try:
                pause = debug and index == asked[-1][0]
                move.reply = rerun_bot.ask(request, replay.frames[index].move(seat), pause=pause)
            except BotFailure as failure:
                outcome.failure = str(failure)
            rerun_bot.log.room = MAX_GAME_BYTES
            outcome.add(index, rerun_bot.log.close_turn(move))
            on_log(move.log)
            if outcome.failure:
                break
    on_log(rerun_bot.log.close_turn(Move(seat, None)).log)
    return outcome


def _own_seat(replay: Replay, bot: str) -> int:
    names = [player.bot for player in replay.result.players]
    seats = sorted({move.seat for frame in replay.frames for move in frame.moves})
    return max(
        (seat for seat in seats if 0 <= seat < len(names)),
        key=lambda seat: (names[seat] == bot, _bare_name(names[seat]) == _bare_name(bot)),
        default=0,
    )


def _bare_name(bot: str) -> str:
    """A BOT without its revision and parameters."""
    return parse(bot).head.lower()


def _framed_as_recorded(
    replay: Replay, seat: int, asked: list[tuple[int, Request]]
) -> list[tuple[int, Request]]:
    """Only the referee knew where a program's replies end, so go by the recorded ones."""
    replies = {
        index: move.reply
        for index, frame in enumerate(replay.frames)
        if (move := frame.move(seat)) and move.reply
    }
    if not all(reply.endswith(b"\n") for reply in replies.values()):
        raise UserError("These replies are not lines of text: rerun a program on a whole replay.")
    if len(asked) > 1 and asked[-1][0] not in replies and not replay.seats[seat].fault:
        asked = asked[:-1]  # The referee's last words, which called for no reply.
    closing = _closing_line(list(replies.values()))
    framed = []
    for index, request in asked:
        reply = replies.get(index, closing or b"\n")
        closes = reply.splitlines(keepends=True)[-1] == closing
        end = _end_at(closing) if closes else end_of_lines(reply.count(b"\n"))
        framed.append((index, dataclasses.replace(request, end=end)))
    return framed


def _closing_line(replies: Sequence[bytes]) -> bytes:
    """The line, such as `go`, that ends replies of varied length and is in no other place."""
    turns = [reply.splitlines(keepends=True) for reply in replies]
    if not turns:
        return b""
    closing = turns[-1][-1]
    lengths = {len(lines) for lines in turns if lines[-1] == closing}
    ends_all = all(lines[-1] == closing for lines in turns[_HANDSHAKES:])
    only_ends = not any(closing in lines[:-1] for lines in turns)
    return closing if len(lengths) > 1 and ends_all and only_ends else b""


def _end_at(line: bytes) -> Framer:
    def end(buffer: bytearray) -> int:
        start = (b"\n" + buffer).find(b"\n" + line)
        return start + len(line) if start >= 0 else 0

    return end
