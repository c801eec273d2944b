"""How a game ended."""

import msgspec

from botdojo.core.engine import Status

Fact = float | str


class Standing(msgspec.Struct, kw_only=True):
    """How one seat did."""

    bot: str
    rank: int
    """1 is best; tied seats share the better rank."""
    score: float
    status: Status = "ok"
    reason: str = ""
    """What went wrong, and when, if the status is not `ok`."""
    stderr: str = ""
    """The last that a failed bot wrote there."""
    median_ms: float | None = None
    worst_ms: float | None = None
    """Thinking time a turn, leaving out turn 0 unless it timed out. None if unknown."""
    peak_mb: float | None = None
    """The most memory that its processes held. None if unknown."""
    facts: dict[str, Fact] = {}
    """What the bot printed with `[PDATA]`."""


class Result(msgspec.Struct, kw_only=True):
    game: str
    seed: int
    map: str = ""
    turns: int = 0
    players: list[Standing] = []
    """In seat order; empty in a void game."""
    facts: dict[str, Fact] = {}
    """What bots printed with `[TDATA]`, and what an outside referee reported."""
    void: str = ""
    """Why the game has no result, if the referee failed. A void game is never a draw."""
    seeded: bool = True
    """False if an outside referee is known to have ignored the seed."""
    digest: str = ""
    """Of what was played: each seat's input and replies, in seat order, and not the seed, the
    bots' names or the times. Games that share it and end alike are repeats. Empty if unknown."""
    starved: bool = False
    """Whether a bot failed while it was measured waiting for a core. Never on a strict clock."""
    replayed: bool = False
    """Whether this is the game's second play, after a first that was starved."""

    @property
    def seed_text(self) -> str:
        return f"seed {self.seed}" if self.seeded else "its own seed"

    @property
    def faulty(self) -> bool:
        return any(player.status != "ok" for player in self.players)
