"""The game as a bot meets it: what it observes, what it answers, and the text of both."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import BinaryIO

import numpy as np

from botdojo.core.bot import Client
from botdojo.core.errors import ProtocolError, UserError
from botdojo.games.ants.geometry import DIRECTIONS, Cell, Direction, Grid, Torus
from botdojo.games.ants.settings import MAX_PLAYERS, MAX_SIDE, Settings

ME = 0
"""A bot's own owner number. The others count up from 1 in the order that it meets them."""

Action = Mapping[Cell, Direction]
"""For each ant that moves, its cell and its direction."""


@dataclass(frozen=True)
class Info(Torus):
    """The setup block, with the geometry of the board: `step`, `distance2`, `offset`."""

    loadtime: int = Settings.loadtime
    turntime: int = Settings.turntime
    turns: int = Settings.turns
    viewradius2: int = Settings.viewradius2
    attackradius2: int = Settings.attackradius2
    spawnradius2: int = Settings.spawnradius2
    player_seed: int = 0

    def indices(self, cells: Iterable[Cell]) -> Grid:
        """`row * cols + col` for each cell, as `botdojo.search.grid` takes them."""
        return np.array([row * self.cols + col for row, col in cells], np.int32)


@dataclass(frozen=True)
class Observation:
    """What a bot's ants can see. Only water is remembered from earlier turns."""

    info: Info
    turn: int
    water: Grid
    """By row and column, whether water has ever been seen there."""
    my_ants: list[Cell]
    my_hills: list[Cell]
    enemy_ants: dict[Cell, int]
    """Each with its owner."""
    enemy_hills: dict[Cell, int]
    food: list[Cell]
    dead: list[tuple[Cell, int]]
    """The ants that died in the last turn, with their owners."""

    @functools.cached_property
    def visible(self) -> Grid:
        """By row and column, whether a cell is in sight."""
        return self.info.within(self.info.indices(self.my_ants), self.info.viewradius2)

    def moves(self, ant: Cell) -> dict[Direction, Cell]:
        """The steps from a cell that neither water nor food blocks, and where each leads."""
        steps = ((direction, self.info.step(ant, direction)) for direction in DIRECTIONS)
        return {way: to for way, to in steps if not self.water[to] and to not in self._food}

    @functools.cached_property
    def _food(self) -> set[Cell]:
        return set(self.food)


class AntsClient(Client):
    _info: Info | None = None
    _water: Grid

    def answer(self, stream: BinaryIO) -> bytes | None:
        lines = _read_block(stream)
        first = next(lines, [b"end"])
        if first == [b"end"]:
            for _ in lines:
                pass
            return None
        if len(first) != 2 or first[0] != b"turn":
            raise _unexpected(first)
        turn = _integer(first)
        if turn == 0:
            self._info = _parse_setup(lines)
            self._water = np.zeros((self._info.rows, self._info.cols), bool)
            self.mind.prepare(self._info, self._info.loadtime / 1000)
            return b"go\n"
        if self._info is None:
            raise ProtocolError(f"turn {turn} came before the setup block")
        observation = parse_view(self._info, turn, self._water, lines)
        self._water = observation.water
        return encode_action(self.mind.act(observation, self._info.turntime / 1000))


def encode_action(action: Action) -> bytes:
    if not isinstance(action, Mapping):
        raise TypeError(f"act must return a dict of (row, col) to 'n', 'e', 's' or 'w': {action!r}")
    return "".join(
        [*(f"o {row} {col} {way}\n" for (row, col), way in action.items()), "go\n"]
    ).encode()


def parse_view(info: Info, turn: int, water: Grid, lines: Iterable[list[bytes]]) -> Observation:
    """From the words of a view's lines, and the water that was known before."""
    seen = Observation(info, turn, water.copy(), [], [], {}, {}, [], [])
    owned = {b"a": (seen.my_ants, seen.enemy_ants), b"h": (seen.my_hills, seen.enemy_hills)}
    for words in lines:
        kind = words[0]
        try:
            row, col = int(words[1]), int(words[2])
            owner = ME if kind in (b"w", b"f") else int(words[3])
        except IndexError, ValueError:
            raise _unexpected(words) from None
        if not (0 <= row < info.rows and 0 <= col < info.cols and 0 <= owner < MAX_PLAYERS):
            raise _unexpected(words)
        if kind in owned:
            if owner == ME:
                owned[kind][0].append((row, col))
            else:
                owned[kind][1][row, col] = owner
        elif kind == b"f":
            seen.food.append((row, col))
        elif kind == b"w":
            seen.water[row, col] = True
        elif kind == b"d":
            seen.dead.append(((row, col), owner))
        else:
            raise _unexpected(words)
    if len(set(seen.my_ants)) < len(seen.my_ants):
        raise ProtocolError(f"turn {turn} has two of our ants on one cell")
    return seen


def _read_block(stream: BinaryIO) -> Iterator[list[bytes]]:
    """The words of each line, up to `go` or `ready`."""
    for line in stream:
        words = line.lower().split()
        if words in ([b"go"], [b"ready"]):
            return
        if words:
            yield words


def _parse_setup(lines: Iterable[list[bytes]]) -> Info:
    names = {field.name.encode(): field.name for field in fields(Info)}
    told = {names[words[0]]: _integer(words) for words in lines if words[0] in names}
    rows, cols = told.pop("rows", 0), told.pop("cols", 0)
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise ProtocolError(f"rows and cols must be from 1 to {MAX_SIDE}, not {rows} and {cols}")
    try:
        Settings.parse(told, "setting")
    except UserError as error:
        raise ProtocolError(str(error)) from None
    return Info(rows, cols, **told)


def _integer(words: list[bytes]) -> int:
    try:
        return int(words[1])
    except IndexError, ValueError:
        raise _unexpected(words) from None


def _unexpected(words: list[bytes]) -> ProtocolError:
    return ProtocolError(f"unexpected line {b' '.join(words)[:80].decode(errors='replace')!r}")
