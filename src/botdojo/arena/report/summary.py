"""What a report holds. `msgspec.json.encode` of a `Report` is what `--json` prints."""

from pathlib import Path
from typing import Any

import msgspec

from botdojo.arena.records import Effect, Kind, Milestone, Rating, Step, Verdict
from botdojo.arena.stats.intervals import Score
from botdojo.core.game import load
from botdojo.core.params import Value, show


class BotSummary(Score, kw_only=True):
    bot: str
    version: str
    retired: bool
    games: int
    elo: float
    """The lead over its opponents at which its share is expected."""
    faults: int
    statuses: dict[str, int]
    """Its faults by kind."""
    fault_losses: int
    """Those of its losses that came in games in which it had a fault."""
    score: float | None
    """The game's own score, on average."""
    margin: float | None
    """In games of more than two, its score less the mean of its opponents'."""
    margin_error: float | None
    """Half the width of the margin's interval."""
    mean_rank: float | None
    """In games of more than two. The winner's rank is 1, and equals share the better rank."""
    mean_rank_error: float | None
    median_ms: float | None
    worst_ms: float | None
    peak_mb: float | None
    facts: dict[str, float]
    """The mean of each number that it reported."""


class Row(Score, kw_only=True):
    label: str
    where: str
    """The condition that selects its games."""
    stands_out: bool
    """Whether its interval, widened for the size of the table, leaves out the overall share."""


class Breakdown(msgspec.Struct):
    """The subject's results by map, seat, players, opponent, a setting or a fact."""

    by: str
    rows: list[Row]


class Example(msgspec.Struct, kw_only=True):
    """A game worth a look."""

    game: str
    """Its id within the run."""
    seed: int
    map: str
    bot: str = ""
    status: str = ""
    reason: str = ""
    stderr: str = ""
    replay: str | None
    """Its file, if the store has it."""
    command: str
    """Plays it again."""


class Technique(msgspec.Struct):
    """What a switch is worth: the share that the bot scores with it on against with it off."""

    name: str
    bot: int
    """The bot that had it flipped."""
    games: int
    share: float
    low: float
    high: float
    on: bool
    """How the bot has it now."""
    better_on: bool | None = None
    """None unless a finished run shows which is better."""

    @property
    def advice(self) -> str:
        if self.better_on is None:
            return "not shown"
        return f"{'keep' if self.better_on == self.on else 'switch'} {show(self.better_on)}"


class Report(msgspec.Struct, kw_only=True):
    run: int
    kind: Kind
    game: str
    seed: int
    note: str
    finished: bool
    running: bool
    seconds: float
    games: int
    void: int
    distinct: int
    """How many of the games differ."""
    faulty: int
    """How many of them had a fault."""
    replayed: int
    """How many were played again, as a bot had failed while it waited for a core."""
    faults_decided: bool
    """Whether the games without a fault would not bear the headline out."""
    paired: bool
    """False if the referee ignored seeds, so that each game counts alone."""
    imported: bool = False
    """Whether the games were played elsewhere. `seed`, `seconds` and `paired` then say nothing."""
    headline: str
    """The conclusion of the whole run, in a sentence."""
    bots: list[BotSummary]
    subject: int
    """The bot whose results the breakdowns and lost seeds describe."""
    where: list[str]
    breakdowns: list[Breakdown]
    lost_seeds: int
    """How many seeds the subject lost from every seat."""
    lost: list[Example]
    faults: list[Example]
    voids: list[Example]
    """These three lists hold the first few."""
    facts: dict[str, float]
    verdict: Verdict | None = None
    llr: float | None = None
    llr_bounds: tuple[float, float] | None = None
    curve: list[tuple[int, float]] = []
    ratings: list[Rating] = []
    """Best first."""
    cross: list[list[Score]] = []
    """`cross[a][b]` is how bot `a` did against bot `b`."""
    techniques: list[Technique] = []
    """Most valuable first."""
    params: dict[str, Value] | None = None
    """What tuning advises: the candidate if its test passed, else the values it began with."""
    candidate: dict[str, Value] | None = None
    tuned: str = ""
    """The BOT that has those parameters, if the test passed; or the switches advised, if any."""
    written: list[str] = []
    """The source files that those parameters were written into."""
    confirmation: int | None = None
    steps: list[Step] = []
    effects: list[Effect] = []
    milestones: list[Milestone] = []
    losses: list[tuple[float, float, float]] = []
    output: str = ""
    """A training run's network. Its `games` are those that it learnt from."""

    def __str__(self) -> str:
        return self.headline

    def to_dataframe(self, folder: Path | None = None) -> Any:
        """Its games in pandas: a row for each seat of each, with the columns of `report --csv`."""
        return load("botdojo.arena.rows:dataframe")(self, folder)

    def _repr_html_(self) -> str:
        return str(load("botdojo.viewer.notebook:report_html")(self))
