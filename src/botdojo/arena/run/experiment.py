"""What the kinds of run have in common: they plan rounds, and learn from them in that order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from botdojo.arena.records import Findings, GameRecord, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.run.executors import Executor
from botdojo.arena.run.planning import RunInputs
from botdojo.arena.run.schedule import Lineup
from botdojo.arena.stats.repeats import Repeats
from botdojo.core.referee import Entrant


@dataclass(frozen=True)
class RoundPlan:
    """A round's line-ups. Each is played in all its rotations."""

    lineups: Sequence[Lineup]
    entrants: Sequence[Entrant]
    """Whom the line-ups' numbers stand for."""


class Experiment(ABC):
    """A kind of run. It keeps nothing of its own: on resuming, it is told every round again."""

    lookahead = 2000
    """How many rounds may be planned and not yet learnt from."""
    decided = False
    """Set once later rounds are of no use, played or not."""

    def __init__(self, run: Run, inputs: RunInputs) -> None:
        self.run, self.plan, self.inputs = run, run.plan, inputs
        self.repeats = Repeats()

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
        """Called about once a second. Returns whether it changed the plan or the inputs."""
        return False
