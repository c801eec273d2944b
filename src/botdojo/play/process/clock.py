"""A bot's clock.

The fair clock charges a bot for the time that it computes or sleeps, but not for the time that it
waits for a core, which Linux reports for each thread in `/proc`. Elsewhere, and when strict, the
clock is plain wall time.
"""

import contextlib
import os
import time
from pathlib import Path

from botdojo.play.process import process_tree

CAP_FACTOR = 10
CAP_SECONDS = 2.0
"""However busy the machine, a turn lasts no longer than factor x limit + these seconds."""

_MAX_THREADS = 200
_WORTH_A_LOOK = 0.001
"""Seconds. A quicker reply is charged its wall time, which saves reading `/proc`."""
_WORTH_A_SEARCH = 0.01
"""Seconds. After this long, look for threads and children that have appeared."""
_CPU_TICK = 0.015
"""Seconds. CPU times may advance in steps of nearly this size."""
_BUSY_SHARE = 0.25
_CORES = os.cpu_count() or 1


class _Thread:
    """The scheduler's account of one thread, in nanoseconds since the turn began."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._file = os.open(f"{folder}/schedstat", os.O_RDONLY)
        self._totals = self._at_start = (0, 0)

    def read(self) -> bool:
        """False once the thread has gone; its last account then stands."""
        try:
            ran, waited, _ = os.pread(self._file, 80, 0).split()
        except OSError, ValueError:
            return False
        self._totals = (int(ran), int(waited))
        return True

    def restart(self) -> bool:
        alive = self.read()
        self._at_start = self._totals
        return alive

    @property
    def ran(self) -> int:
        return self._totals[0] - self._at_start[0]

    @property
    def waited(self) -> int:
        return self._totals[1] - self._at_start[1]

    def runnable(self) -> bool:
        try:
            return Path(self._folder, "stat").read_bytes().rpartition(b") ")[2].startswith(b"R")
        except OSError:
            return False

    def close(self) -> None:
        os.close(self._file)


class Clock:
    def __init__(self, pid: int, *, strict: bool) -> None:
        self._pid = pid
        self._strict = strict
        self._threads: dict[str, _Thread] = {}
        self._began = time.monotonic()
        self._last_look: tuple[float, float] | None = None
        self._seemed_busy = True
        self._find_threads()
        # A bot that is blocked on a pipe while the referee waits for a core is not to blame either.
        self._referee: list[_Thread] = []
        with contextlib.suppress(OSError):
            self._referee.append(_Thread("/proc/thread-self"))

    def start(self) -> None:
        for folder in [folder for folder, thread in self._threads.items() if not thread.restart()]:
            self._threads.pop(folder).close()
        for thread in self._referee:
            thread.restart()
        self._last_look, self._seemed_busy = None, True
        self._began = time.monotonic()

    def charged(self) -> float:
        """Seconds charged since `start`."""
        wall = time.monotonic() - self._began
        if self._strict or wall < _WORTH_A_LOOK:
            return wall
        if wall > _WORTH_A_SEARCH:
            self._find_threads()
        everyone = [*self._threads.values(), *self._referee]
        for thread in everyone:
            thread.read()
        waited = sum(thread.waited for thread in everyone) / 1e9
        return min(wall, max(wall - waited, self._computed()))

    def _computed(self) -> float:
        """How long the bot's work would take with the machine to itself.

        This floor keeps a bot from earning credit by crowding the cores with its own threads.
        """
        ran = [thread.ran for thread in self._threads.values()]
        return max(*ran, sum(ran) / _CORES, 0) / 1e9

    def computed(self) -> float:
        """Seconds that the bot has computed since `start`, where the scheduler tells."""
        for thread in self._threads.values():
            thread.read()
        return self._computed()

    def busy(self) -> bool:
        """Whether any thread of the bot is computing, or wants to."""
        self._find_threads()
        if not self._threads:
            return self._uses_cpu()
        return any(thread.runnable() for thread in self._threads.values())

    def _uses_cpu(self) -> bool:
        """Without `/proc`, as on macOS: whether its CPU time grew between the last two looks."""
        now = time.monotonic()
        if self._last_look is None:
            self._last_look = (now, self.cpu_seconds())
        elif (passed := now - self._last_look[0]) >= _CPU_TICK:
            used = self.cpu_seconds()
            self._seemed_busy = used - self._last_look[1] > _BUSY_SHARE * passed
            self._last_look = (now, used)
        return self._seemed_busy

    def may_be_owed_time(self, limit: float) -> bool:
        """Whether a bot that seems out of time may be waiting for a core at this very moment.

        The scheduler reports a wait only once it has ended.
        """
        measured = bool(self._threads) and not self._strict
        return measured and self._computed() < limit and self.busy()

    def past_cap(self, limit: float) -> bool:
        return time.monotonic() - self._began > limit * CAP_FACTOR + CAP_SECONDS

    def cpu_seconds(self) -> float:
        """All the CPU time that the bot and its children have used."""
        import psutil

        total = 0.0
        for pid in process_tree.tree(self._pid):
            with contextlib.suppress(psutil.Error):
                used = psutil.Process(pid).cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
        return total

    def close(self) -> None:
        for thread in (*self._threads.values(), *self._referee):
            thread.close()
        self._threads, self._referee = {}, []

    def _find_threads(self) -> None:
        for pid in process_tree.tree(self._pid):
            for folder in process_tree.threads(pid):
                if folder not in self._threads and len(self._threads) < _MAX_THREADS:
                    with contextlib.suppress(OSError):
                        self._threads[folder] = _Thread(folder)
