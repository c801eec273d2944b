"""Taking a run from its plan, or from where it stopped, to its report."""

import contextlib
from collections.abc import Iterator

import msgspec

from botdojo.arena.kinds import experiment_of
from botdojo.arena.records import Plan, Run
from botdojo.arena.report.summary import Report
from botdojo.arena.reports import report
from botdojo.arena.run.executors import Executor, open_executor
from botdojo.arena.run.experiment import Experiment
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.options import Machines, Progress
from botdojo.arena.run.runner import Runner
from botdojo.arena.store import Store, StoreError
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, in a run that can be resumed."""

    def __init__(self, run: int) -> None:
        super().__init__(f"botdojo.resume({run}) goes on with the run")
        self.run = run


class Stopped(UserError):
    """A run could not go on, or had no result at all."""

    def __init__(self, run: Run, reason: Exception) -> None:
        advice = f"\nIts finished games are stored. To go on: botdojo resume {run.id}"
        super().__init__(f"{reason}{'' if run.finished else advice}")
        self.run = run.id


class _Format1Inputs(msgspec.Struct):
    entrants: list[Entrant] = []


class Session:
    """The store and the machines, for as long as a command plays."""

    def __init__(self, store: Store, executor: Executor, machines: Machines) -> None:
        self.store, self.executor = store, executor
        self._on_progress = machines.get("progress") or (lambda _: None)

    def start(self, plan: Plan, inputs: RunInputs) -> Report:
        """Nothing is stored unless every bot and variant can be played."""
        self._prepare(plan, inputs)
        run = self.store.create(plan, inputs)
        with self.store.claim(run.id):
            self._play(run, inputs)
        return self._conclude(run)

    def resume(self, name: int | str) -> Report:
        number = self.store.run(name).id
        with self.store.claim(number):
            run = self.store.run(number)  # Until the claim, another process could add to it.
            if not run.finished:
                inputs = stored_inputs(self.store, run)
                self._prepare(run.plan, inputs)
                self._play(run, inputs)
        return self._conclude(run)

    def _prepare(self, plan: Plan, inputs: RunInputs) -> None:
        self._on_progress(Progress(f"Compiling and building what {plan.game} and the bots need"))
        playing = [bot.entrant for bot in plan.bots if not bot.retired]
        inputs.check_unchanged(playing)
        for fixture in inputs.trials(plan, playing):
            self.executor.prepare(inputs.referee, fixture)

    def _play(self, run: Run, inputs: RunInputs) -> None:
        try:
            experiment_of(run.plan.kind).carry_out(self.store, run, inputs, self)
        except KeyboardInterrupt:
            raise Interrupted(run.id) from None
        except (UserError, OSError) as error:
            raise Stopped(run, error) from None

    def show(self, progress: Progress) -> None:
        self._on_progress(progress)

    def play(self, experiment: Experiment) -> None:
        on_progress = (lambda _: None) if experiment.quiet else self._on_progress
        Runner(self.store, experiment, self.executor, on_progress).play()

    def _conclude(self, run: Run) -> Report:
        self.executor.close()
        return report(run.id, folder=self.store.folder)


def stored_inputs(store: Store, run: Run) -> RunInputs:
    """Also gives the bots of a format 1 run their entrants."""
    try:
        stored = store.inputs(run.id)
        old = msgspec.json.decode(stored, type=_Format1Inputs)
        for bot, entrant in zip(run.plan.bots, old.entrants, strict=False):
            bot.entrant = entrant
        return msgspec.json.decode(stored, type=RunInputs)
    except msgspec.DecodeError as error:
        raise StoreError(f"Run {run.id} cannot be resumed, as it is damaged: {error}.") from None


@contextlib.contextmanager
def open_session(machines: Machines) -> Iterator[Session]:
    executor = open_executor(machines.get("workers"), machines.get("cluster"))
    with contextlib.closing(executor), Store(write=True) as store:
        yield Session(store, executor, machines)
