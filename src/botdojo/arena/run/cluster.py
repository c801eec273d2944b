"""Playing on a Dask cluster. Workers need botdojo and the bots' compilers, but no shared folder."""

import functools
import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

import distributed

from botdojo.arena.run.gate import Gate
from botdojo.arena.run.pool import WorkerPool, void
from botdojo.core.errors import UserError
from botdojo.core.installed_code import installed_code
from botdojo.core.referee import Fixture, Outcome, Referee
from botdojo.play.bots import bundles

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""How long a run waits for a cluster that has no worker."""

_RECOUNT_SECONDS = 2

# These are a Dask worker's: our workers stay open, and warm, from one run to the next.
_workers = WorkerPool(Gate())
_received: set[str] = set()
_started_with = installed_code("")


class ClusterExecutor:
    def __init__(self, address: str, workers: int | None) -> None:
        self._address, self._limit = address, workers
        self._files: dict[str, Any] = {}
        self._pending: set[Any] = set()
        self._code = functools.cache(installed_code)
        self._threads, self._counted, self._staffed = 0, 0.0, time.monotonic()
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        # Its own warnings about a lost worker or scheduler are tracebacks; ours are sentences.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)

    @property
    def width(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._recount()
        return self._limit or max(1, self._threads)

    @property
    def backlog(self) -> int:
        width = self.width
        return self._limit or 2 * width

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        task = self._send(_prepare, referee, fixture)
        while True:
            try:
                task.result(timeout=_RECOUNT_SECONDS)
                return
            except TimeoutError:
                self._recount()
            except UserError:
                raise
            except Exception as error:
                raise self._lost(error) from None

    @property
    def share(self) -> int:
        return self.width

    def call[T](
        self, function: Callable[..., T], referee: Referee, *arguments: object
    ) -> Future[T]:
        return self._follow(self._send(_Call(function, arguments), referee, Fixture((), 0)))

    def submit(self, referee: Referee, fixture: Fixture) -> Future[Outcome]:
        if_killed = void(referee, fixture, "Every worker that played it died.")
        return self._follow(self._send(_play, referee, fixture), if_killed)

    def _follow(self, task: Any, if_killed: Any = None) -> Future[Any]:
        future: Future[Any] = Future()

        def finish(task: Any) -> None:
            try:
                future.set_result(task.result())
            except UserError as error:
                future.set_exception(error)
            except Exception as error:
                if if_killed and isinstance(error, distributed.KilledWorker):
                    future.set_result(if_killed)
                else:
                    future.set_exception(self._lost(error))
            self._pending.discard(task)

        self._pending.add(task)
        task.add_done_callback(finish)
        return future

    def close(self) -> None:
        self._client.close()

    def _send[T](self, function: Callable[..., T], referee: Referee, fixture: Fixture) -> Any:
        digests = {getattr(referee, "bundle", ""), *(d for s in fixture.seats for d in s.digests)}
        digests -= {""}
        try:
            for digest in digests - self._files.keys():
                # A task, unlike scattered data, outlives the workers that hold its result.
                self._files[digest] = self._client.submit(bytes, bundles.export(digest), pure=False)
            files = {digest: self._files[digest] for digest in digests}
            order = _Order(referee, fixture, self._client.id, self._code(referee.name))
            return self._client.submit(function, order, files, pure=False)
        except UserError:
            raise
        except Exception as error:
            raise self._lost(error) from None

    def _recount(self) -> None:
        self._counted = time.monotonic()
        try:
            self._threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost(error) from None
        if self._threads:
            self._staffed = self._counted
        elif self._counted > self._staffed + WORKER_SECONDS:
            raise UserError(
                f"The cluster at {self._address} has had no worker for {WORKER_SECONDS} s."
            )

    def _lost(self, error: Exception) -> UserError:
        return UserError(f"The cluster at {self._address} failed: {type(error).__name__}: {error}")


class _Order:
    """A game to play. Being no tuple or dataclass, it is not searched by Dask for keys."""

    def __init__(self, referee: Referee, fixture: Fixture, run: str, code: dict[str, str]) -> None:
        self.referee, self.fixture, self.run, self.code = referee, fixture, run, code


class _Call:
    """A function of the referee, with its further arguments."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self, order: _Order, files: Mapping[str, bytes]) -> Any:
        _accept(order, files)
        return self.function(order.referee, *self.arguments)


def _prepare(order: _Order, files: Mapping[str, bytes]) -> None:
    _accept(order, files)
    _workers.prepare(order.referee, order.fixture)


def _play(order: _Order, files: Mapping[str, bytes]) -> Outcome:
    _accept(order, files)
    return _workers.play(order.referee, order.fixture)


def _accept(order: _Order, files: Mapping[str, bytes]) -> None:
    on_disk = _code_during(order.run, order.referee.name)
    for package, digest in order.code.items():
        if on_disk.get(package) != digest or _started_with.setdefault(package, digest) != digest:
            raise UserError(
                f"A worker runs other code of {package} than this machine does. "
                "Install the same files on every worker, and restart it."
            )
    for digest in files.keys() - _received:
        bundles.receive(digest, files[digest])
        _received.add(digest)


@functools.lru_cache(maxsize=16)
def _code_during(run: str, game: str) -> dict[str, str]:
    """A worker's code, read again for each run."""
    return installed_code(game)
