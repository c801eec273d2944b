"""The workers of one machine, for a local run or for Dask."""

import contextlib
import queue
import threading
from collections.abc import Iterator

from botdojo.arena.run.gate import Gate
from botdojo.core.errors import UserError
from botdojo.core.referee import Fixture, Outcome, Referee
from botdojo.core.result import Result
from botdojo.play.process.worker import Worker, WorkerLost

ATTEMPTS = 3
"""How often a game is started before the death of its process makes it void."""


def void(referee: Referee, fixture: Fixture, reason: str) -> Outcome:
    name = fixture.map.name if fixture.map else ""
    return Outcome(Result(game=referee.name, seed=fixture.seed, map=name, void=reason))


class WorkerPool:
    """Workers for any number of threads, each opened when all the others are busy."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._opened: list[Worker] = []
        self._closed = threading.Event()

    def prepare(self, referee: Referee, fixture: Fixture) -> None:
        with self._borrow() as worker:
            try:
                worker.prepare(referee, fixture)
            except WorkerLost as error:
                raise UserError(f"The process that prepares games died: {error}") from None
            except OSError as error:
                raise UserError(f"Cannot prepare the game: {error}.") from None

    def play(self, referee: Referee, fixture: Fixture) -> Outcome:
        """A game in which a bot failed while it waited for a core is played once more, alone."""
        with self._gate.together():
            outcome = self._play(referee, fixture)
        if outcome.result.starved:
            with self._gate.alone():
                self._gate.await_calm(self._closed)
                outcome = self._play(referee, fixture)
            outcome.result.replayed = True
        return outcome

    def _play(self, referee: Referee, fixture: Fixture) -> Outcome:
        reason = ""
        with self._borrow() as worker:
            for _ in range(ATTEMPTS):
                if self._closed.is_set():
                    break
                try:
                    return worker.play(referee, fixture)
                except WorkerLost as error:
                    reason = str(error)
                except RuntimeError as error:  # An engine has raised an exception.
                    return void(referee, fixture, str(error))
        return void(referee, fixture, f"Its process died {ATTEMPTS} times. {reason}")

    def close(self) -> None:
        self._closed.set()
        for worker in list(self._opened):
            worker.close()

    @contextlib.contextmanager
    def _borrow(self) -> Iterator[Worker]:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            self._opened.append(worker := Worker())
        try:
            yield worker
        finally:
            self._idle.put(worker)
