"""The contest's `.map` files."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from botdojo.core.errors import UserError
from botdojo.core.game import Map
from botdojo.games.ants.geometry import Grid, Torus
from botdojo.games.ants.settings import MAX_HILLS, MAX_PLAYERS, MAX_SIDE

NOBODY = -1
MAX_MAP_BYTES = 1 << 20

_SIZES = {"rows": (1, MAX_SIDE), "cols": (1, MAX_SIDE), "players": (2, MAX_PLAYERS)}
_HILLS, _ANTS, _ANTS_ON_HILLS = "0123456789", "abcdefghij", "ABCDEFGHIJ"


@dataclass(frozen=True)
class Layout:
    """What a map shows, each by row and column. `hills` and `ants` hold an owner or `NOBODY`."""

    players: int
    water: Grid
    food: Grid
    hills: Grid
    ants: Grid

    @property
    def torus(self) -> Torus:
        return Torus(*self.water.shape)

    @classmethod
    def from_rows(cls, rows: list[str], players: int) -> Layout:
        """From rows of equal length in which `check_row` finds nothing wrong."""
        marks = np.array([list(row.encode()) for row in rows], np.int8)

        def owners(first: str) -> Grid:
            owner = marks - ord(first)
            return np.where((owner >= 0) & (owner < players), owner, NOBODY)

        both = owners(_ANTS_ON_HILLS[0])
        hills, ants = np.maximum(owners(_HILLS[0]), both), np.maximum(owners(_ANTS[0]), both)
        return cls(players, marks == ord("%"), marks == ord("*"), hills, ants)

    def to_rows(self) -> list[str]:
        marks = np.select(
            [self.water, self.food, (self.hills >= 0) & (self.ants >= 0), self.ants >= 0],
            [ord("%"), ord("*"), self.ants + ord("A"), self.ants + ord("a")],
            np.where(self.hills >= 0, self.hills + ord("0"), ord(".")),
        )
        return [row.tobytes().decode() for row in marks.astype(np.uint8)]

    def to_text(self) -> str:
        """As a `.map` file."""
        head = f"rows {self.torus.rows}\ncols {self.torus.cols}\nplayers {self.players}\n"
        return head + "".join(f"m {row}\n" for row in self.to_rows())


def read_map(path: Path) -> Map:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MAP_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_MAP_BYTES:
        raise UserError(f"{path} is larger than a map may be, {MAX_MAP_BYTES >> 20} MB.")
    layout = parse_map(data.decode("utf-8-sig", "replace"), str(path))
    return Map(path.stem, layout.to_text().encode(), layout.players)


def parse_map(text: str, name: str = "The map") -> Layout:
    sizes: dict[str, int] = {}
    rows: list[str] = []
    tallies: list[tuple[int, str, int]] = []
    for number, line in enumerate(text.splitlines(), 1):
        key, *words = line.split() or [""]
        key = key.lower()
        try:
            if key in _SIZES:
                if key != "rows" and rows:
                    raise ValueError(f"'{key}' must come before the first 'm' line")
                sizes[key] = _size(key, " ".join(words))
            elif key == "m":
                if not {"cols", "players"} <= sizes.keys():
                    raise ValueError("'cols' and 'players' must come before the first 'm' line")
                rows.append(check_row(" ".join(words), sizes["cols"], sizes["players"]))
            if key in ("rows", "score", "hive"):
                tallies.append((number, key, sizes[key] if key == "rows" else len(words)))
        except ValueError as error:
            raise UserError(f"{name}, line {number}: {error}.") from None
    if not rows or "rows" not in sizes:
        raise UserError(f"{name} is not an Ants map: it has no '{'rows' if rows else 'm'}' line.")
    for number, key, count in tallies:
        found, noun = (len(rows), "'m' lines") if key == "rows" else (sizes["players"], "players")
        if count != found:
            raise UserError(f"{name}, line {number}: '{key}' gives {count}, for {found} {noun}.")
    layout = Layout.from_rows(rows, sizes["players"])
    if np.count_nonzero(layout.hills != NOBODY) > MAX_HILLS:
        raise UserError(f"{name} has more than {MAX_HILLS} hills.")
    return layout


def check_row(row: str, cols: int, players: int) -> str:
    """Raises `ValueError` unless this is one row of a board."""
    allowed = _HILLS[:players] + _ANTS[:players] + _ANTS_ON_HILLS[:players]
    if wrong := re.search(f"[^.%*{allowed}]", row):
        where = f"{wrong[0]!r} in column {wrong.start()}"
        if wrong[0] in _HILLS + _ANTS + _ANTS_ON_HILLS:
            raise ValueError(f"{where} belongs to none of the {players} players")
        raise ValueError(f"{where} is none of . % * 0-9 a-j A-J")
    if len(row) != cols:
        raise ValueError(f"the row has {len(row)} cells, not {cols}")
    return row


def _size(key: str, value: str) -> int:
    low, high = _SIZES[key]
    if not (re.fullmatch(r"\+?[0-9]{1,9}", value) and low <= int(value) <= high):
        raise ValueError(f"'{key}' must be a whole number from {low} to {high}, not {value[:20]!r}")
    return int(value)
