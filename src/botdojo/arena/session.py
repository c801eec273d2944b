"""Taking a run from its plan, or from where it stopped, to its report."""

import contextlib
from collections.abc import Iterator

import msgspec

from botdojo.arena.ablation import Ablation
from botdojo.arena.executors import Executor, open_executor
from botdojo.arena.experiment import Experiment
from botdojo.arena.kit import Kit, Machines, Progress
from botdojo.arena.league import League
from botdojo.arena.match import Match
from botdojo.arena.records import Plan, Run
from botdojo.arena.reports import report
from botdojo.arena.runner import Runner
from botdojo.arena.sequential import SequentialTest
from botdojo.arena.store import Store, StoreError
from botdojo.arena.summary import Report
from botdojo.core.errors import UserError

_EXPERIMENTS: dict[str, type[Experiment]] = {
    "match": Match,
    "test": SequentialTest,
    "league": League,
    "ablate": Ablation,
}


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


class Session:
    """The store and the machines, for as long as a command plays."""

    def __init__(self, store: Store, executor: Executor, machines: Machines) -> None:
        self.store, self.executor = store, executor
        self._on_progress = machines.get("progress") or (lambda _: None)

    def start(self, plan: Plan, kit: Kit) -> Report:
        """Nothing is stored unless every bot and variant can be played."""
        self._prepare(plan, kit)
        run = self.store.create(plan, kit)
        with self.store.claim(run.id):
            self._play(run, kit)
        return self._conclude(run)

    def resume(self, name: int | str) -> Report:
        number = self.store.run(name).id
        with self.store.claim(number):
            run = self.store.run(number)  # Until the claim, another process could add to it.
            if not run.finished:
                kit = self._stored_kit(run)
                self._prepare(run.plan, kit)
                self._play(run, kit)
        return self._conclude(run)

    def _prepare(self, plan: Plan, kit: Kit) -> None:
        self._on_progress(Progress(f"Compiling and building what {plan.game} and the bots need"))
        playing = [e for e, bot in zip(kit.entrants, plan.bots, strict=True) if not bot.retired]
        kit.check_unchanged(playing)
        for fixture in kit.trials(plan, playing):
            self.executor.prepare(kit.referee, fixture)

    def _play(self, run: Run, kit: Kit) -> None:
        try:
            if run.plan.kind == "tune":
                from botdojo.arena.tuning.course import tune_and_confirm  # Imports NumPy.

                tune_and_confirm(self.store, run, kit, self._play_through)
            else:
                self._play_through(_EXPERIMENTS[run.plan.kind](run, kit))
        except KeyboardInterrupt:
            if run.plan.kind != "league" or run.plan.games or run.plan.seconds:
                raise Interrupted(run.id) from None
        except (UserError, OSError) as error:
            raise Stopped(run, error) from None

    def _play_through(self, experiment: Experiment) -> None:
        Runner(self.store, experiment, self.executor, self._on_progress).play()

    def _conclude(self, run: Run) -> Report:
        self.executor.close()
        return report(run.id, folder=self.store.folder)

    def _stored_kit(self, run: Run) -> Kit:
        try:
            return msgspec.json.decode(self.store.kit(run.id), type=Kit)
        except msgspec.DecodeError as error:
            raise StoreError(
                f"Run {run.id} cannot be resumed, as it is damaged: {error}."
            ) from None


@contextlib.contextmanager
def open_session(machines: Machines) -> Iterator[Session]:
    executor = open_executor(machines.get("workers"), machines.get("cluster"))
    with contextlib.closing(executor), Store(write=True) as store:
        yield Session(store, executor, machines)
