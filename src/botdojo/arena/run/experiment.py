"""What the kinds of run have in common: they plan rounds, and learn from them in that order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from botdojo.arena.records import Contender, Findings, GameRecord, Kind, Plan, Retention, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.executors import Executor
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.options import Progress
from botdojo.arena.run.schedule import Lineup
from botdojo.arena.stats.repeats import Repeats
from botdojo.arena.store import Store
from botdojo.core.referee import Entrant, Referee
from botdojo.play.referees import fitting_seats


@dataclass(frozen=True)
class RoundPlan:
    """A round's line-ups. Each is played in all its rotations."""

    lineups: Sequence[Lineup]
    entrants: Sequence[Entrant]
    """Whom the line-ups' numbers stand for."""


class Experiment(ABC):
    """A kind of run. It keeps nothing of its own: on resuming, it is told every round again."""

    name: ClassVar[Kind]
    keep: ClassVar[Retention] = "sample"
    """The replays to keep, unless the user chooses."""
    ends_run = True
    """Whether its last round finishes the run."""
    imported = False
    """Whether its games were played elsewhere, by bots of which we have only the names."""
    quiet = False
    """Whether its games leave the progress bar to the run that they are part of."""
    lookahead = 2000
    """How many rounds may be planned and not yet learnt from."""
    decided = False
    """Set once later rounds are of no use, played or not."""

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        self.run, self.plan, self.inputs = run, run.plan, inputs
        self.repeats = Repeats()

    @classmethod
    def seats(cls, referee: Referee, bots: int) -> int:
        """How many play each game when so many bots are named, unless the user chooses."""
        return fitting_seats(referee, 2)

    @classmethod
    def named_bots(cls, plan: Plan) -> list[Contender]:
        """The bots that the user named, without any copies that it made."""
        return plan.bots

    @classmethod
    def carry_out(cls, store: Store, run: Run, inputs: RunInputs, playing: Playing) -> None:
        """Take a run from wherever it is to its end."""
        playing.play(cls(run, inputs))

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        """Fill in what only this kind of run reports."""
        return

    @property
    def endless(self) -> bool:
        """Whether Ctrl-C is its ordinary end."""
        return False

    @abstractmethod
    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan | None:
        """The next round, or None to end. `played` has its games from before an interruption."""

    def learn(self, games: Sequence[GameRecord]) -> None:
        """Take in the next round, whole. Some of its games may be void."""
        if not self.plan.exact:
            self.repeats.add_round(games)
            self.decided = self.repeats.exhausted

    @abstractmethod
    def findings(self) -> Findings:
        """How it stands, while games are being played."""

    @abstractmethod
    def conclude(self, counts: Counts) -> Findings:
        """What all its games show. The caveats are added afterwards."""

    def games_left(self) -> float | None:
        """An estimate, if it has a better one than the plan's count."""
        return None

    def refresh(self, executor: Executor) -> bool:
        """Called about once a second. Returns whether it changed the plan."""
        return False


class Playing(Protocol):
    """What a run is carried out with."""

    @property
    def executor(self) -> Executor: ...

    def play(self, experiment: Experiment) -> None:
        """Play an experiment's rounds."""

    def show(self, progress: Progress) -> None: ...
