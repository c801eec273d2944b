"""A bot's stderr, sorted into log, overlay, facts and notes, each within a cap."""

import re

from botdojo.core.overlay import DRAW, TERM
from botdojo.core.replay import Move
from botdojo.play.process.facts import Facts

MAX_LOG_BYTES = 8 << 10
"""A turn's log keeps this much of its end."""
MAX_OVERLAY_BYTES = 512 << 10
"""A turn's overlay keeps this much of its start."""
MAX_GAME_BYTES = 20 << 20
"""One bot's log and overlays in one game. Later turns keep neither."""
LAST_WORDS_BYTES = 2 << 10

# Notes from the code that runs a Python bot.
NODES = b"[NODES]"
COMPILING = b"[COMPILING]"
COMPILED = b"[COMPILED]"

_TAGS = b"|".join(map(re.escape, (DRAW, TERM, NODES, COMPILING, COMPILED)))
_ANY_TAG = re.compile(_TAGS)
_TAGGED_LINE = re.compile(rb"(%s)[^\n]*\n" % _TAGS)
_COUNT = re.compile(rb"\d{1,18}")


def nodes_note(counts: list[int]) -> bytes:
    return b"%s %s\n" % (NODES, " ".join(map(str, counts)).encode()) if counts else b""


class StderrLog:
    def __init__(self) -> None:
        self.facts = Facts()
        self.compiling = False
        self.compilations = 0
        self._unfinished_line = b""
        self._log = b""
        self._overlay = bytearray()
        self._nodes: tuple[int, ...] = ()
        self._tail = b""
        self.room = MAX_GAME_BYTES

    def write(self, chunk: bytes) -> None:
        lines, newline, self._unfinished_line = (self._unfinished_line + chunk).rpartition(b"\n")
        if newline:
            self._sort(lines + newline)
        if len(self._unfinished_line) > MAX_OVERLAY_BYTES:
            self._end_line()

    def close_turn(self, move: Move) -> Move:
        """Move all that was written since the last turn into this one's record."""
        if move.reply is None or not _ANY_TAG.match(self._unfinished_line):
            self._end_line()
        move.nodes, self._nodes = self._nodes, ()
        if self._log or self._overlay:
            if self.room > 0:
                move.log, move.overlay = self._log, bytes(self._overlay)
                self.room -= len(move.log) + len(move.overlay)
            self._log = b""
            self._overlay.clear()
        return move

    def last_words(self) -> str:
        self._end_line()
        return self._tail.decode(errors="replace").strip()

    def _end_line(self) -> None:
        if line := self._unfinished_line:
            self._unfinished_line = b""
            self._sort(line + b"\n")

    def _sort(self, lines: bytes) -> None:
        self.facts.read(lines)
        log = _TAGGED_LINE.sub(self._take_tagged, lines)
        self._log = (self._log + log)[-MAX_LOG_BYTES:]
        self._tail = (self._tail + log)[-LAST_WORDS_BYTES:]

    def _take_tagged(self, match: re.Match[bytes]) -> bytes:
        line, tag = match[0], match[1]
        if tag == NODES:
            self._nodes = tuple(map(int, _COUNT.findall(line[:MAX_LOG_BYTES])))
        elif tag in (COMPILING, COMPILED):
            self.compiling = tag == COMPILING
            self.compilations += self.compiling
        elif len(self._overlay) + len(line) <= MAX_OVERLAY_BYTES:
            self._overlay += line
        return b""
