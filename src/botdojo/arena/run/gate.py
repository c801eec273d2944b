"""When a game may start: within the run's share of the cores, or alone."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator

import psutil

from botdojo.arena.run.cores import allowed_cpus

CALM_SECONDS = 2.0
"""How long a game that is to be played alone waits for other programs to leave it a core."""

_RECOUNT_SECONDS = 0.5
_SAMPLE_SECONDS = 0.1
_CALM_PERCENT = 50
_GIVE_UP_SECONDS = 30.0
"""After waiting in vain, games do not wait for this long."""


class Gate:
    """For the threads of one process. `share` says how many games may be played at once."""

    def __init__(self, share: Callable[[], float] = lambda: math.inf) -> None:
        self._share, self._limit, self._counted = share, 1.0, -math.inf
        self._changed = threading.Condition()
        self._playing = self._want_to_be_alone = 0
        self._gave_up = -math.inf

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        with self._changed:
            while self._want_to_be_alone or self._playing >= self._recount():
                self._changed.wait(_RECOUNT_SECONDS)
            self._playing += 1
        try:
            yield
        finally:
            self._leave(alone=False)

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Lets the games in progress end, and starts no other until this one has."""
        with self._changed:
            self._want_to_be_alone += 1
            self._changed.wait_for(lambda: not self._playing)
            self._playing += 1
        try:
            yield
        finally:
            self._leave(alone=True)

    def await_calm(self, stop: threading.Event) -> None:
        """Give other programs a moment to leave a core idle."""
        began, ours = time.monotonic(), set(allowed_cpus())
        while began > self._gave_up + _GIVE_UP_SECONDS and not stop.is_set():
            loads = psutil.cpu_percent(_SAMPLE_SECONDS, percpu=True)
            if any(load < _CALM_PERCENT for cpu, load in enumerate(loads) if cpu in ours):
                return
            if time.monotonic() > began + CALM_SECONDS:
                self._gave_up = time.monotonic()

    def _leave(self, *, alone: bool) -> None:
        with self._changed:
            self._playing -= 1
            self._want_to_be_alone -= alone
            self._changed.notify_all()

    def _recount(self) -> float:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._limit, self._counted = self._share(), time.monotonic()
        return self._limit
