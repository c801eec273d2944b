"""What a game declares about itself. Reading a declaration imports none of the game's code."""

import hashlib
import pkgutil
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from botdojo.core.params import Params, Value, param

SEEDS = range(-(2**63), 2**64)


class BotParams(Params):
    """The parameters that every Python bot has."""

    nodes: int = param(0, 0, doc="nodes to search a turn; 0 searches by the clock", tune=False)
    clock: float = param(0.85, 0.01, 1, "share of the turn's time to think for", tune=False)


@dataclass(frozen=True)
class Builtin:
    """A bot that comes with a game."""

    path: str
    """`module:Class` of a `Bot`."""
    summary: str
    params: type[BotParams] = BotParams
    """The bot's `Params`, from a module that does not import Numba."""


@dataclass(frozen=True)
class Map:
    """A kind of generated map, or the contents of a map file."""

    name: str
    data: bytes | None = None
    """What the game's `read_map` made of the file; None for a kind."""
    players: int | None = None
    """The player count, if the map fixes it."""


@dataclass(frozen=True)
class Game:
    """A game, as its `botdojo.games` entry point names it.

    Code is given as `module:name` and imported on first use, so that listing games stays quick.
    """

    name: str
    summary: str
    players: tuple[int, int]
    """The fewest and the most."""
    engine: str
    """An `Engine`: the referee's side."""
    client: str
    """A `Client`: the bot's side of the protocol."""
    playback: str
    """A `Playback`: scenes and bot input from recorded states."""
    bots: Mapping[str, Builtin]
    settings: type[Params] = Params
    version: int = 1
    """The format of the states that the engine records."""
    short_game: Mapping[str, Value] = field(default_factory=dict)
    """Settings under which a game takes a second or less, for `doctor` and the test kit."""
    demo: tuple[str, ...] = ()
    """The bots of `botdojo demo`, which plays the first game that names any."""
    tcp_arguments: tuple[str, ...] = ()
    """What a command bot gets appended, such as `("{host}", "{port}")`. Empty means pipes."""
    dialect: type[Params] = Params
    """Protocol options that each bot may set for itself in `botdojo.toml`."""
    map_kinds: tuple[str, ...] = ()
    """Names of the generators. With no map given, the engine chooses."""
    map_suffix: str = ""
    """How map files are told from their neighbours in a folder."""
    read_map: str | None = None
    """`(Path) -> Map`. Raises `UserError`, with the line, for a bad file."""
    import_replay: str | None = None
    """`(Path) -> Replay | None` for the contest's own format; None if it is not that format."""
    export_replay: str | None = None
    """`(Replay) -> bytes` in the contest's own format."""
    starters: str | None = None
    """The package that holds `bot.py`, `standalone.py` and `test_bot.py` for `new bot`."""
    openings: str | None = None
    """`(given) -> list[str]`: the openings given, checked, or if there are none the game's own."""
    rules: str | None = None
    """Its `Rules`, if it offers the contract of a rules file."""
    kaggle: tuple[str, str] | None = None
    """The Kaggle environment that is this game, and the `Client` with which its bots play there."""


def load(path: str) -> Any:
    """The object named by `module:name`, or what `module:function WORD...` returns."""
    name, *words = shlex.split(path)
    found = pkgutil.resolve_name(name)
    return found(*words) if words else found


@dataclass(frozen=True)
class Setup:
    """All that fixes a game before the bots speak."""

    seed: int
    players: int
    settings: Any
    """An instance of the game's `settings`."""
    map: Map | None = None
    dialects: Mapping[int, Any] = field(default_factory=dict)
    """By seat, an instance of the game's `dialect`, for the bots that set one."""
    opening: str = ""
    """One that the game's `openings` returned, or none."""

    def token(self, seat: int) -> str:
        """The password of a seat, in games that ask for one."""
        return self._derive("token", seat).hex()

    def bot_seed(self, seat: int) -> int:
        """The seed of a Python bot's own random numbers. It tells nothing of the game's."""
        return int.from_bytes(self._derive("bot", seat)[:4])

    def _derive(self, purpose: str, seat: int) -> bytes:
        return hashlib.blake2b(f"{purpose} {self.seed} {seat}".encode(), digest_size=8).digest()
