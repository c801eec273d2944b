"""All that the arena knows of a game: a referee takes a fixture and returns its outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from botdojo.core.game import Game, Map
from botdojo.core.params import Field, Value
from botdojo.core.replay import Replay
from botdojo.core.result import Result

Keep = Literal["always", "faults", "never"]
"""When to return a replay."""


class BuiltinBot(NamedTuple):
    name: str


class ClassBot(NamedTuple):
    """A subclass of `Bot` in a user's file."""

    file: str
    name: str


class CommandBot(NamedTuple):
    words: tuple[str, ...]


@dataclass(frozen=True)
class Entrant:
    """A bot, resolved and checked: either a Python class or a command. Plain data."""

    name: str
    """As the user wrote it, with its parameters."""
    python: str = ""
    """The name of a built-in bot, or `file.py:Class` with the file in `folder`."""
    command: tuple[str, ...] = ()
    """The words of a command line, with `{placeholders}` for parameters still in them."""
    params: Mapping[str, Value] = field(default_factory=dict)
    """The values that differ from the defaults."""
    fields: Mapping[str, Field] = field(default_factory=dict)
    """The parameters that it declares."""
    dialect: Mapping[str, Value] = field(default_factory=dict)
    folder: str = ""
    """Where its files were found. Unless they are frozen, it runs there."""
    bundle: str = ""
    """The digest of its frozen files, if it is."""
    build: str = ""
    """A shell command, with `{placeholders}` still in it, run where frozen files are unpacked."""
    workdir: str = ""
    """Where, among its frozen files, a Python class runs."""
    watched: Mapping[str, str] = field(default_factory=dict)
    """If it runs in place: the digest of each file of its program, by its path from `folder`."""
    sources: tuple[str, ...] = ()
    """If it was named by a source file: that file, then the code that it includes or imports."""
    read_at_start: tuple[str, ...] = ()
    """The constants in `sources` that are read from the environment, so that one build serves all
    their values. The others are written in before the build."""
    attachments: Mapping[str, str] = field(default_factory=dict)
    """For each parameter that names a file: the digest of that file, frozen."""

    @property
    def digests(self) -> list[str]:
        """Of all its frozen files."""
        return [digest for digest in (self.bundle, *self.attachments.values()) if digest]

    @property
    def program(self) -> BuiltinBot | ClassBot | CommandBot:
        file, _, name = self.python.rpartition(":")
        if not name:
            return CommandBot(self.command)
        return ClassBot(file, name) if file else BuiltinBot(name)

    def values(self) -> dict[str, Value]:
        """Every parameter, defaults included."""
        return {name: field.default for name, field in self.fields.items()} | dict(self.params)


@dataclass(frozen=True)
class Fixture:
    """One game to play."""

    seats: tuple[Entrant, ...]
    seed: int
    settings: Mapping[str, Value] = field(default_factory=dict)
    map: Map | None = None
    strict_clock: bool = False
    draw: bool = False
    keep: Keep = "always"
    opening: str = ""
    """Where the game starts, in the referee's own words: one of its `openings`, or none."""

    def keeps(self, result: Result) -> bool:
        """Whether a game with this result should come with its replay."""
        return self.keep == "always" or (self.keep == "faults" and result.faulty)


@dataclass(frozen=True)
class Outcome:
    result: Result
    replay: bytes | None = None
    """The bytes of a replay file."""


class Referee(Protocol):
    """A built-in game or an outside program. Plain data, so it can be stored and sent."""

    @property
    def name(self) -> str: ...

    @property
    def game(self) -> Game | None:
        """The game whose Python bots can play under it, if any."""

    @property
    def locator(self) -> str:
        """What `find_game` finds that game by."""

    @property
    def players(self) -> tuple[int, int]:
        """The fewest and the most."""

    @property
    def bundle(self) -> str:
        """The digest of its own frozen files, if it has any."""

    @property
    def seeds(self) -> range:
        """The seeds that it honours. Empty if it takes none, so that its games are no pairs."""

    @property
    def short_game(self) -> Mapping[str, Value]:
        """Settings under which a game is quick, if it knows of any."""

    @property
    def seed_advice(self) -> str:
        """What to try if it ignores the seed. Empty if it cannot."""

    def import_game(self, path: Path) -> Replay:
        """A game that was downloaded from the contest's ladder. Raises `UserError`."""

    def check_unchanged(self) -> None:
        """Raise `UserError` if it runs in place, and its code is not what it was when named."""

    def settings(self, given: Mapping[str, object]) -> dict[str, Value]:
        """Check and convert the settings that a user gave."""

    def maps(self, word: str) -> list[Map]:
        """The maps that a kind, a file or a folder stands for."""

    def openings(self, given: Sequence[str]) -> list[str]:
        """The openings to play: those given, checked, or if there are none its own, if any."""

    def prepare(self, fixture: Fixture) -> None:
        """Compile and build what the fixture needs; raise `UserError` if it cannot be played."""

    def play(self, fixture: Fixture) -> Outcome: ...
