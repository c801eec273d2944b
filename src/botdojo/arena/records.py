"""What the store holds about a run. These are stored as JSON: add fields only with defaults."""

from typing import Literal, Self

import msgspec

from botdojo.core.params import Value
from botdojo.core.referee import Entrant
from botdojo.core.result import Result

Kind = Literal["match", "test", "league", "tune", "ablate", "import", "train"]
Verdict = Literal["better", "not better", "undecided"]
Retention = Literal["all", "sample", "faults", "none"]
Method = Literal["spsa", "sweep"]


_NOT_STORED = Entrant("")


class Contender(msgspec.Struct):
    """A bot of a run. Games name it by its index in `Plan.bots`."""

    name: str
    version: str = ""
    """The digest of the files that were frozen; empty for a bare command."""
    retired: bool = False
    entrant: Entrant = _NOT_STORED
    """All that it takes to play it. Format 1 keeps this among the run's inputs instead."""

    @classmethod
    def of(cls, entrant: Entrant, suffix: str = "") -> Self:
        return cls(entrant.name + suffix, "+".join(entrant.digests), entrant=entrant)


class Variant(msgspec.Struct):
    """One combination of the maps, player counts and settings that a run goes through."""

    players: int
    settings: dict[str, Value] = {}
    map: int | None = None
    """An index into the run's maps."""
    map_word: str = ""
    """What to give `--map` to play it again."""


class Question(msgspec.Struct):
    """What a sequential test asks."""

    gain: float = 5.0
    no_worse: bool = False
    normalized: bool = False


class Search(msgspec.Struct):
    """What a tuning run looks for, and how."""

    names: list[str]
    method: Method
    lag: int
    """A round's candidates depend on no result of this many rounds before it."""
    test_games: int | None = None
    """The most games of the confirming test."""
    write: bool = False
    """Whether confirmed values go back into the bot's source."""


class Lesson(msgspec.Struct):
    """What a training run learns from, and where its network goes."""

    sources: list[int]
    """Runs whose games it learns first."""
    nodes: int | None
    """Simulations a move, unless they grow as the network learns."""
    width: int | None
    output: str
    folder: str
    """Where the command was given, which `output` is a path from."""
    test_games: int
    net: str = ""
    """A network to go on from, as a path from `folder`."""


class Conditions(msgspec.Struct, kw_only=True):
    """How games are played, whoever plays them."""

    game: str
    seed: int
    variants: list[Variant]
    seeded: bool = True
    """False if the referee takes no seed."""
    strict_clock: bool = False
    draw: bool = False
    keep: Retention = "sample"


class Plan(Conditions, kw_only=True):
    """All that decides which games a run plays."""

    kind: Kind
    bots: list[Contender]
    games: int | None = None
    seconds: float | None = None
    """No round starts once this many games have, or this much time has been spent playing."""
    exact: bool = True
    """Whether the user chose the number of games, so that even repeats are played to the end."""
    note: str = ""
    question: Question | None = None
    search: Search | None = None
    lesson: Lesson | None = None
    switches: dict[str, bool] = {}
    """In an ablation, the first bot's switches. Each later bot has one flipped, in this order."""
    added: list[str] = []
    """In a league, the game's added bots when it last looked."""
    parent: int | None = None
    """The tuning or training run that a test confirms."""

    @property
    def entrants(self) -> list[Entrant]:
        return [bot.entrant for bot in self.bots]


class Effect(msgspec.Struct):
    """How the score depends on one parameter while the others stay at their best."""

    name: str
    start: Value
    best: Value
    values: list[Value]
    gains: list[float]
    """For each value, the share of the score that it gains over `start`."""
    margins: list[float]
    """Half the width of each gain's 95% interval."""

    @property
    def gain_text(self) -> str:
        """What `best` is estimated to gain, in points; empty if it is where the search began."""
        place = self.values.index(self.best)
        gain = f"{self.gains[place] * 100:+.1f} ± {self.margins[place] * 100:.1f}"
        return gain if self.best != self.start else ""


class Step(msgspec.Struct):
    """The tuner's best guess after some games."""

    games: int
    params: dict[str, Value]


class Milestone(msgspec.Struct):
    """How a network did against plain `mcts`, so many seconds into its training."""

    seconds: float
    first_round: int
    games: int = 0
    share: float = 0.5


class Rating(msgspec.Struct):
    """A bot's strength in Elo, where the mean of the league is 0."""

    index: int
    """Its place in `Plan.bots`."""
    bot: str
    rating: float
    low: float
    high: float


class Findings(msgspec.Struct, kw_only=True):
    """What a run has concluded so far. The coordinator rewrites it about once a second."""

    headline: str = ""
    caveats: str = ""
    """The end of the headline, on faults, void games and repeats."""
    verdict: Verdict | None = None
    faults_decided: bool = False
    """Whether the games without a fault would not bear the headline out."""
    distinct: int | None = None
    faulty: int | None = None
    """How many games differed, and how many had a fault, once the run has ended."""
    llr: float | None = None
    curve: list[tuple[int, float]] = []
    """Games and LLR, thinned to a few hundred points."""
    ratings: list[Rating] = []
    rated: int = 0
    """How many games `ratings` come from."""
    steps: list[Step] = []
    effects: list[Effect] = []
    confirmation: int | None = None
    """The run that tests a tuning run's candidate."""
    written: list[str] = []
    tuned: str = ""
    """The BOT that has the candidate's parameters, once that test has passed."""
    learnt_games: int = 0
    milestones: list[Milestone] = []
    losses: list[tuple[float, float, float]] = []
    """Seconds of training, and the losses of the value and the policy then."""
    output: str = ""
    """The network's file, once it is written."""


class GameRecord(msgspec.Struct, gc=False):
    """A finished game. A round is one seed, and its legs are the seatings of that seed."""

    round: int
    leg: int
    variant: int
    bots: tuple[int, ...]
    """By seat, an index into `Plan.bots`."""
    result: Result
    replay: bool = False
    """Whether its replay was kept. It may have been pruned since."""
    opening: str = ""

    @property
    def id(self) -> str:
        return f"{self.round}-{self.leg}"

    @property
    def paired(self) -> bool:
        """Whether it began as the other games of its round did."""
        return self.result.seeded or bool(self.opening)


class Run(msgspec.Struct, kw_only=True):
    id: int
    started: str
    """ISO 8601, in UTC."""
    plan: Plan
    findings: Findings
    games: int = 0
    """Those with a result; void games are counted apart."""
    void: int = 0
    seconds: float = 0.0
    finished: bool = False
