"""A supervised process that plays one game at a time and leaves nothing running."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from pty import STDERR_FILENO
from typing import Self

from botdojo.core.referee import Fixture, Outcome, Referee
from botdojo.play.home import HOME_VARIABLE, home


class WorkerLost(RuntimeError):
    """The worker's process died, or was closed, during a call. The next call starts another."""


class Worker:
    """One thread at a time may call a worker; any thread may close it.

    The process starts on first use and keeps its compiled code and warmed bots between games.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        """Compile and build what a fixture needs. Raises `UserError` if it cannot be played."""
        self.call(referee.prepare, fixture)

    def play(self, referee: Referee, fixture: Fixture) -> Outcome:
        return self.call(referee.play, fixture)

    def call[T](self, function: Callable[..., T], *arguments: object) -> T:
        """Run a function that can be pickled in the worker's process."""
        with self._lock:
            self._running = self._running or _start()
            calls = self._running[1]
        try:
            calls.send((function, arguments))
            answer: tuple[T, Exception | None] = calls.recv()
        except EOFError, OSError:
            self.close()
            raise WorkerLost("The process that was playing the game has died.") from None
        except BaseException:
            self.close()
            raise
        value, error = answer
        if error is not None:
            raise error
        return value

    def close(self) -> None:
        """End any game in progress. When this returns, all its processes are gone."""
        with self._lock:
            running, self._running = self._running, None
        if running is not None:
            # Closing its stdin is the signal. The connection closes with its last user.
            running[0].communicate(b"\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _start() -> tuple[subprocess.Popen[bytes], Connection]:
    ours, theirs = socket.socketpair()
    # A game gets one core, and BLAS threads would not survive the fork of a bot anyway.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, HOME_VARIABLE: str(home())}
    environment.setdefault("PYTHONHASHSEED", "0")  # Kaggle's games go by the order of sets.
    with theirs:
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "botdojo.play.process.supervisor", str(theirs.fileno())],
            stdin=subprocess.PIPE,
            stdout=STDERR_FILENO,
            pass_fds=[theirs.fileno()],
            env=environment,
            process_group=0,  # Ctrl-C is for the coordinator alone.
        )
    ours.setblocking(True)
    return supervisor, Connection(ours.detach())
