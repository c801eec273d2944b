"""Where games are played: at tables on this machine, or on a cluster."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

import psutil

from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture, Outcome, Referee
from botdojo.core.result import Result
from botdojo.play.table import Table, TableLost

MAX_WORKERS = 1024
ATTEMPTS = 3
"""How often a game is started before the death of its process makes it void."""


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many games it can play at once."""

    @property
    def backlog(self) -> int:
        """How many games to submit so that no worker waits."""

    def prepare(self, referee: Referee, fixture: Fixture) -> None: ...

    def submit(self, referee: Referee, fixture: Fixture) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon the games in progress."""


def open_executor(workers: int | None, cluster: str | None) -> Executor:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise UserError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")
    if cluster is None:
        return LocalExecutor(workers or cores())
    try:
        from botdojo.arena.cluster import ClusterExecutor
    except ModuleNotFoundError:
        raise UserError("--cluster needs Dask: pip install distributed") from None
    return ClusterExecutor(cluster, workers)


def cores() -> int:
    """How many cores this process may use."""
    process = psutil.Process()
    allowed = process.cpu_affinity() if hasattr(process, "cpu_affinity") else None
    return len(allowed) if allowed else psutil.cpu_count() or 1


def void(referee: Referee, fixture: Fixture, reason: str) -> Outcome:
    name = fixture.map.name if fixture.map else ""
    return Outcome(Result(game=referee.name, seed=fixture.seed, map=name, void=reason))


class Tables:
    """Tables for any number of threads, each opened when all the others are busy."""

    def __init__(self) -> None:
        self._idle: queue.LifoQueue[Table] = queue.LifoQueue()
        self._opened: list[Table] = []
        self._closed = threading.Event()

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        with self._borrow() as table:
            try:
                table.prepare(referee, fixture)
            except TableLost as error:
                raise UserError(f"The process that prepares games died: {error}") from None
            except OSError as error:
                raise UserError(f"Cannot prepare the game: {error}.") from None

    def play(self, referee: Referee, fixture: Fixture) -> Outcome:
        reason = ""
        with self._borrow() as table:
            for _ in range(ATTEMPTS):
                if self._closed.is_set():
                    break
                try:
                    return table.play(referee, fixture)
                except TableLost as error:
                    reason = str(error)
                except RuntimeError as error:  # An engine has raised an exception.
                    return void(referee, fixture, str(error))
        return void(referee, fixture, f"Its process died {ATTEMPTS} times. {reason}")

    def close(self) -> None:
        self._closed.set()
        for table in list(self._opened):
            table.close()

    @contextlib.contextmanager
    def _borrow(self) -> Iterator[Table]:
        try:
            table = self._idle.get_nowait()
        except queue.Empty:
            self._opened.append(table := Table())
        try:
            yield table
        finally:
            self._idle.put(table)


class LocalExecutor:
    """Threads that each wait on a table, which is a process of its own."""

    def __init__(self, workers: int) -> None:
        self.width = workers
        self.backlog = 2 * workers
        self._tables = Tables()
        self._threads = ThreadPoolExecutor(workers, "table")

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        self._tables.prepare(referee, fixture)

    def submit(self, referee: Referee, fixture: Fixture) -> Future[Outcome]:
        return self._threads.submit(self._tables.play, referee, fixture)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._tables.close()
        self._threads.shutdown()
        self._tables.close()  # A thread may have opened one in the meantime.
