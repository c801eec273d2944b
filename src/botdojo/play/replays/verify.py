"""Checking a simulator against a recorded game: does it predict each next input?"""

import difflib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.core.replay import Move, Replay
from botdojo.play.loop import BotFailure, Player
from botdojo.play.process.launch import make_ready, start_player
from botdojo.play.replays.files import open_replay, requests_until

TURN_SECONDS = 10.0
FIRST_TURN_SECONDS = 300.0
"""A rules file has to compile."""
ANY_WORD, ANY_MORE = "?", "??"

_DIFF_LINES = 20
_END = re.compile(rb"^END[ \t]*\r?\n", re.M)

_Line = tuple[str, ...]


@dataclass(frozen=True)
class Mismatch:
    replay: str
    seat: int
    turn: int
    """The turn that was simulated. It is the next one's input that differs."""
    replies: list[str]
    diff: list[str]
    """`-` for the simulator's lines, `+` for the referee's."""
    stderr: str


@dataclass
class Checked:
    turns: int = 0
    differing: int = 0
    first_difference: Mismatch | None = None


def verify_replay(
    path: Path, game: str, simulator: Entrant, seat: int, turn: int | None, any_order: bool
) -> Checked:
    """With `turn`, the simulator is given the turns before it too, and only that one counts."""
    replay, checked = open_replay(path), Checked()
    if replay.result.game != game:
        raise UserError(f"{path} is a game of {replay.result.game}, not of {game}.")
    make_ready(game, [simulator])
    player = start_player(game, simulator)
    try:
        for number, (now, given, replies, actual) in enumerate(_steps(replay, seat)):
            seconds = TURN_SECONDS if number else FIRST_TURN_SECONDS
            predicted = _predict(player, _message(given, replies), seconds, f"turn {now} of {path}")
            stderr = player.log.close_turn(Move(seat, None)).log.decode(errors="replace")
            if turn not in (None, now):
                continue
            checked.turns += 1
            if not matches(_lines(predicted), _lines(actual), any_order=any_order):
                checked.differing += 1
                said = [reply.decode(errors="replace").strip() for reply in replies]
                checked.first_difference = checked.first_difference or Mismatch(
                    str(path), seat, now, said, _diff(predicted, actual, any_order), stderr
                )
            if turn is not None:
                break
    finally:
        player.leave()
    return checked


def _steps(replay: Replay, seat: int) -> Iterator[tuple[int, bytes, list[bytes], bytes]]:
    """A turn, its input, the replies until the seat's next input, its own first, and that input."""
    asked = [(index, ask.data) for index, ask in requests_until(replay, seat, None) if ask.data]
    seats = [*range(seat, len(replay.seats)), *range(seat)]
    for (start, given), (end, actual) in itertools.pairwise(asked):
        if b"\0" in given:
            raise UserError(f"The protocol of {replay.result.game} is not lines of text.")
        moves = [move for frame in replay.frames[start:end] for move in frame.moves]
        replies = [b"".join(m.reply or b"" for m in moves if m.seat == other) for other in seats]
        yield replay.frames[start].turn, given, replies, actual


def _message(given: bytes, replies: Sequence[bytes]) -> bytes:
    def block(data: bytes) -> bytes:
        lines = data.splitlines()
        return b"".join(line + b"\n" for line in (b"%d" % len(lines), *lines))

    return block(given) + b"%d\n" % len(replies) + b"".join(map(block, replies))


def _predict(player: Player, message: bytes, seconds: float, where: str) -> bytes:
    try:
        reply = player.ask(Request(message, seconds, _end_of_prediction)).data
    except BotFailure as failure:
        player.leave()
        advice = " It must end each prediction with a line END." * (failure.status == "timeout")
        words = player.log.last_words()
        raise UserError(
            f"The simulator failed on {where}: {failure}.{advice}\n{words}".strip()
        ) from None
    return reply[: reply.rindex(b"END")]


def _end_of_prediction(buffer: bytearray) -> int:
    end = _END.search(buffer)
    return end.end() if end else 0


def _lines(data: bytes) -> list[_Line]:
    lines = (tuple(line.split()) for line in data.decode(errors="replace").splitlines())
    return [line for line in lines if line]


def matches(predicted: Sequence[_Line], actual: Sequence[_Line], *, any_order: bool) -> bool:
    if predicted == actual:
        return True
    if any_order:
        known = [line for line in predicted if line != (ANY_MORE,)]
        fits = len(known) < len(predicted) or len(known) == len(actual)
        return fits and _each_has_a_partner(known, actual)
    reached = {0}  # The numbers of actual lines that the prediction so far can stand for.
    for line in predicted:
        if line == (ANY_MORE,) and reached:
            reached = set(range(min(reached), len(actual) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(actual) and _fits(line, actual[n])}
    return len(actual) in reached


def _fits(predicted: _Line, actual: _Line) -> bool:
    if predicted[-1] == ANY_MORE:
        predicted, actual = predicted[:-1], actual[: len(predicted) - 1]
    return len(predicted) == len(actual) and all(
        word in (ANY_WORD, other) for word, other in zip(predicted, actual, strict=True)
    )


def _each_has_a_partner(predicted: Sequence[_Line], actual: Sequence[_Line]) -> bool:
    """Equal lines pair off. The rest is bipartite matching, by augmenting paths."""
    open_lines = list((Counter(predicted) - Counter(actual)).elements())
    free = list((Counter(actual) - Counter(predicted)).elements())
    partners: dict[int, _Line] = {}

    def place(line: _Line, tried: set[int]) -> bool:
        fitting = [index for index, other in enumerate(free) if _fits(line, other)]
        for index in sorted(fitting, key=partners.__contains__):
            if index not in tried:
                tried.add(index)
                if index not in partners or place(partners[index], tried):
                    partners[index] = line
                    return True
        return False

    return all(place(line, set()) for line in open_lines)


def _diff(predicted: bytes, actual: bytes, any_order: bool) -> list[str]:
    ours, theirs = _lines(predicted), _lines(actual)
    unclaimed = [line for line in theirs if line not in ours]
    for index, line in enumerate(ours):  # A line that is right but for its wildcards is no news.
        is_open = line not in theirs and line != (ANY_MORE,)
        if is_open and (same := next((o for o in unclaimed if _fits(line, o)), None)):
            ours[index] = same
            unclaimed.remove(same)
    ours = [line for line in (ours if any_order else _filled(ours, theirs)) if line != (ANY_MORE,)]
    old, new = (list(map(" ".join, sorted(s) if any_order else s)) for s in (ours, theirs))
    lines = list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]
    return lines[:_DIFF_LINES] + ["[...]"] * (len(lines) > _DIFF_LINES)


def _filled(ours: list[_Line], theirs: list[_Line]) -> Iterator[_Line]:
    """Our lines, with the referee's in place of each `??` that lies between right ones."""
    for _, start, end, their_start, their_end in difflib.SequenceMatcher(
        None, ours, theirs
    ).get_opcodes():
        yield from (
            theirs[their_start:their_end] if ours[start:end] == [(ANY_MORE,)] else ours[start:end]
        )
