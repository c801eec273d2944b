"""Where games are played: by workers on this machine, or on a cluster."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from botdojo.arena.run.cores import CoreClaim, cores
from botdojo.arena.run.gate import Gate
from botdojo.arena.run.pool import WorkerPool
from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture, Outcome, Referee

MAX_WORKERS = 1024


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many games it can play at once."""

    @property
    def backlog(self) -> int:
        """How many games to submit so that no worker waits."""

    @property
    def share(self) -> int:
        """How many cores it may use just now."""

    def call[T](
        self, function: Callable[..., T], referee: Referee, *arguments: object
    ) -> Future[T]:
        """Run `function(referee, *arguments)` on a thread, here or on the cluster."""

    def prepare(self, referee: Referee, fixture: Fixture) -> None: ...

    def submit(self, referee: Referee, fixture: Fixture) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon the games in progress."""


def open_executor(workers: int | None, cluster: str | None) -> Executor:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise UserError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}.")
    if cluster is None:
        return LocalExecutor(workers)
    try:
        from botdojo.arena.run.cluster import ClusterExecutor
    except ModuleNotFoundError:
        raise UserError("--cluster needs Dask: pip install distributed") from None
    return ClusterExecutor(cluster, workers)


class LocalExecutor:
    """Threads that each wait on a worker, which is a process of its own."""

    def __init__(self, workers: int | None) -> None:
        """Without `workers`, it shares the cores with the machine's other runs."""
        self.width = workers or cores()
        self.backlog = 2 * self.width
        self._claim = CoreClaim(workers)
        self._workers = WorkerPool(Gate(self._claim.share))
        self._threads = ThreadPoolExecutor(self.width, "worker")

    @property
    def share(self) -> int:
        return self._claim.share()

    def call[T](
        self, function: Callable[..., T], referee: Referee, *arguments: object
    ) -> Future[T]:
        return self._threads.submit(function, referee, *arguments)

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        self._workers.prepare(referee, fixture)

    def submit(self, referee: Referee, fixture: Fixture) -> Future[Outcome]:
        return self._threads.submit(self._workers.play, referee, fixture)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()
        self._workers.close()  # A thread may have opened one in the meantime.
        self._claim.close()
