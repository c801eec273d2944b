"""A bot in a process of its own, held to its clock."""

import math
import time

from botdojo.core.engine import MAX_REPLY_BYTES, Reply, Request
from botdojo.core.errors import ProtocolError
from botdojo.core.replay import Seat
from botdojo.play.loop import BotFailure, Player
from botdojo.play.process import process_tree
from botdojo.play.process.clock import Clock
from botdojo.play.process.link import Link

CONNECT_SECONDS = 15.0
COMPILE_SECONDS = 600.0
"""How long the clock stays stopped while a Python bot's code compiles."""
MAX_UNREAD_BYTES = 16 << 20

_SLICE = 0.025
"""Seconds between looks at the clock, so that short-lived threads get their credit too."""
_GLANCE = 0.002
"""Seconds between looks when the end hangs on the bot's going idle."""
_CPU_CHECK_SECONDS = 0.5
_LEAST_WINDOW_SHARE = 0.25
"""A quiet window stays open for this share of its tick, however far behind the game is."""
_MAX_LAG_SECONDS = 5.0
"""A game that is further behind real time does not try to catch up the rest."""


class ProcessPlayer(Player):
    def __init__(
        self, name: str, seat: Seat, link: Link, stderr: int, *, strict: bool, python: bool
    ) -> None:
        super().__init__(name, seat)
        self.pid = link.child.pid
        self.cpu_limit: float | None = None
        self._link = link
        self._link.log(stderr, self.log.write)
        self._clock = Clock(link.child.pid, strict=strict)
        self._python = python
        self._compilations = 0
        self._next_cpu_check = 0.0
        self._tick_due: float | None = None
        self._gone = False

    def ask(self, request: Request) -> Reply:
        if not self._link.connected:
            self._await_connection()
        self._check_limits()
        self._clock.start()
        self._link.send(request.data)
        try:
            return self._await_reply(request)
        except ProtocolError as error:
            raise BotFailure("invalid", str(error)) from None

    def leave(self, farewell: bytes = b"") -> None:
        if self._gone:
            return
        self._gone = True
        self.peak_mb = process_tree.peak_megabytes(self.pid)
        if farewell:
            self._link.send(farewell)
            self._link.exit_code()
        self._link.close()
        self._clock.close()

    def wind_down(self, seconds: float) -> None:
        """Close the bot's input and let it exit by itself, as a profiler needs; then `leave`."""
        self._link.exit_code(seconds)
        self.leave()

    def _await_reply(self, request: Request) -> Reply:
        link, limit = self._link, request.seconds
        quiet = math.inf if request.quiet is None else request.quiet
        closing = math.inf if request.quiet is None else self._close_of_window(limit)
        charged = last_heard = 0.0
        overdue = False
        length = request.end(link.received) if link.received else 0
        while not length:
            if link.ended:
                raise self._crash()
            if len(link.received) > MAX_REPLY_BYTES:
                raise ProtocolError(f"its reply had not ended after {MAX_REPLY_BYTES >> 20} MB")
            if time.monotonic() >= closing:
                link.pump(0)
                return self._what_has_arrived(request, last_heard)
            if charged >= limit or self._clock.past_cap(limit):
                overdue = True
                if self._clock.past_cap(limit) or not self._clock.may_be_owed_time(limit):
                    return self._out_of_time(request, last_heard, charged)
            elif charged - last_heard >= quiet and not self._clock.busy():
                return self._what_has_arrived(request, last_heard)
            wait = min(min(limit, last_heard + quiet) - charged, closing - time.monotonic())
            size = len(link.received)
            link.pump(min(wait, _SLICE) if wait > 0 else _GLANCE)
            self._sit_out_compilation()
            charged = self._clock.charged()
            if len(link.received) > size:
                last_heard, length = charged, request.end(link.received)
        # A reply that was there when we first looked past the limit gets the benefit of the doubt.
        if overdue and charged > limit and not request.optional:
            return self._out_of_time(request, last_heard, charged)
        if len(link.received) == length:
            link.pump(0)  # What it logged before replying belongs to this turn.
        return Reply(link.take(length), min(charged, limit))

    def _close_of_window(self, tick: float) -> float:
        """When a quiet window must close, for its game to keep up with real time.

        Time saved in earlier ticks may be spent on a bot that is waiting for a core.
        """
        now = time.monotonic()
        self._tick_due = max(self._tick_due or now, now - _MAX_LAG_SECONDS) + tick
        return max(self._tick_due, now + tick * _LEAST_WINDOW_SHARE)

    def _what_has_arrived(self, request: Request, last_heard: float) -> Reply:
        seconds = max(last_heard, self._clock.computed())  # It may think, and have nothing to say.
        return Reply(self._link.take(len(self._link.received)), min(seconds, request.seconds))

    def _out_of_time(self, request: Request, last_heard: float, charged: float) -> Reply:
        if request.optional:
            return self._what_has_arrived(request, last_heard)
        if self._link.child.poll() is not None:  # Something that it started holds its output open.
            raise self._crash()
        raise self._timeout(
            f"no reply within {request.seconds * 1000:,.0f} ms", request.seconds, charged
        )

    def _timeout(self, reason: str, limit: float, charged: float) -> BotFailure:
        owed = charged < limit or self._clock.may_be_owed_time(limit)
        self.starved = owed and self._clock.past_cap(limit)
        return BotFailure("timeout", reason, max(charged, limit))

    def _crash(self) -> BotFailure:
        code = self._link.exit_code()
        return BotFailure(
            "crash", "closed its output" if code is None else process_tree.describe_exit(code)
        )

    def _await_connection(self) -> None:
        self._clock.start()
        while not self._link.connected:
            exited = self._link.child.poll() is not None
            if not self._link.pump(_SLICE) and exited:
                raise self._crash()
            charged = self._clock.charged()
            if charged > CONNECT_SECONDS or self._clock.past_cap(CONNECT_SECONDS):
                reason = f"did not connect within {CONNECT_SECONDS:.0f} s"
                raise self._timeout(reason, CONNECT_SECONDS, charged)

    def _sit_out_compilation(self) -> None:
        if not self._python or self.log.compilations == self._compilations:
            return
        deadline = time.monotonic() + COMPILE_SECONDS
        while self.log.compiling and not self._link.ended and time.monotonic() < deadline:
            self._link.pump(_SLICE)
        self._compilations = self.log.compilations
        self._clock.start()

    def _check_limits(self) -> None:
        if len(self._link.unsent) > MAX_UNREAD_BYTES:
            raise BotFailure("timeout", "has stopped reading its input")
        if self.cpu_limit is not None and time.monotonic() > self._next_cpu_check:
            self._next_cpu_check = time.monotonic() + _CPU_CHECK_SECONDS
            if self._clock.cpu_seconds() > self.cpu_limit:
                raise BotFailure("timeout", f"used over {self.cpu_limit:g} s of CPU in the game")
