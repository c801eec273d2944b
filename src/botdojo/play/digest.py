"""A digest of what was played, by which repeated games are told.

It leaves out what differs between two plays of one game: times, a seed that is echoed in the
input, and the chat that bots print after a move.
"""

import hashlib
import itertools
import re
from collections.abc import Iterable, Sequence

from botdojo.core.replay import Move

_BYTES = 12
_LEAST_SEED_DIGITS = 5
"""A shorter seed cannot be told from the game's own numbers."""
_LEAST_TURNS = 3
_NAMED_TIME = re.compile(rb"time[a-z_]*+[\"']?\s*+[\s:=]\s*+\d[\d.e+-]*+")
_TIME_WITH_UNIT = re.compile(rb"[\d.]++ ?(?:ms|us|ns|s)\b")
_FIRST_WORD = re.compile(rb"^[ \t]*+(\S++)", re.MULTILINE)


class GameDigest:
    """For an engine of ours, whose next input shows what a reply did, and never a time."""

    def __init__(self) -> None:
        self._hash = hashlib.blake2b(digest_size=_BYTES)

    def add(self, seat: int, sent: bytes, reply: bytes | None) -> None:
        self._hash.update(b"%d %d %r" % (seat, len(sent), reply and reply.split(None, 1)[:1]))
        self._hash.update(sent)

    def text(self) -> str:
        return self._hash.hexdigest()


def digest_streams(seats: Sequence[Sequence[Move]], seed: int) -> str:
    """For an outside referee. Where its streams were cut into turns is chance, and is ignored."""
    if not any(seats):
        return ""
    digest = hashlib.blake2b(digest_size=_BYTES)
    for moves in seats:
        sent = _without_noise(b"".join(move.input or b"" for move in moves), seed)
        replies = _TIME_WITH_UNIT.sub(b"", b"".join(move.reply or b"" for move in moves))
        for part in (sent, b"\n".join(_without_chat(_without_noise(replies, seed), sent))):
            digest.update(b"%d " % len(part) + part)
    return digest.hexdigest()


def _without_noise(stream: bytes, seed: int) -> bytes:
    if len(digits := b"%d" % seed) >= _LEAST_SEED_DIGITS:
        stream = stream.replace(digits, b"")
    pieces, end = [], 0
    for time in _NAMED_TIME.finditer(stream.lower()):  # Far quicker than ignoring case.
        pieces.append(stream[end : time.start()])
        end = time.end()
    return b"".join([*pieces, stream[end:]])


def _without_chat(replies: bytes, sent: bytes) -> Iterable[bytes]:
    """Where the input follows the game turn by turn, it shows the moves: first words are enough.

    Runs of one word count once, since a bot that never waits for its turn prints any number.
    """
    words = _FIRST_WORD.findall(replies)
    if len(words) < _LEAST_TURNS:
        return [replies]
    lines = words if len(set(sent.splitlines())) >= _LEAST_TURNS else [replies]
    return (line for line, _ in itertools.groupby(lines))
