"""The SDK's map files: `NAME.ini` for the places and clocks, and `NAME.png` for the blocks."""

import configparser
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from PIL import Image

from botdojo.core.errors import UserError
from botdojo.core.game import Map
from botdojo.games.ctf.constants import LOW, MAX_SIDE, TEAMS
from botdojo.games.ctf.level import Level, Side, rows_of

MAX_INI_BYTES = 64 << 10
_BLACK_BELOW, _WHITE_FROM = 64, 212
"""The SDK paints low blocks in the greys 128 and 167."""
_TALL, _TOWER = 2, 4


def read_map(path: Path) -> Map:
    """Read `NAME.ini` and the `NAME.png` beside it."""
    return Map(path.stem, msgspec.json.encode(read_level(path)), players=2)


def read_level(path: Path) -> Level:
    if path.suffix.lower() != ".ini":
        raise UserError(f"{path} is no Capture the Flag map: name the .ini file of a pair.")
    try:
        if path.stat().st_size > MAX_INI_BYTES:
            raise ValueError(f"it is larger than {MAX_INI_BYTES >> 10} KB")
        ini = _Ini(path.read_text("utf-8-sig"))
        red, blue = (ini.side(team.lower()) for team in TEAMS)
        clocks = {key: ini.numbers("game", key, 1)[0] for key in _CLOCKS}
        return Level(rows_of(_read_heights(_picture_of(path))), (red, blue), **clocks)
    except (OSError, ValueError, configparser.Error, Image.DecompressionBombError) as error:
        raise UserError(f"Cannot use the map {path}: {str(error).rstrip('.')}.") from None


_CLOCKS = ("duration", "respawn", "initialization")


class _Ini:
    def __init__(self, text: str) -> None:
        self._parser = configparser.ConfigParser(
            interpolation=None, inline_comment_prefixes=("#", ";")
        )
        # Indented lines would otherwise continue the value above them.
        self._parser.read_file((line.strip().lower() for line in text.splitlines()), "the file")

    def numbers(self, section: str, key: str, count: int) -> list[float]:
        text = self._parser.get(section, key)
        try:
            numbers = [float(word) for word in text.replace(",", " ").split()]
        except ValueError:
            numbers = []
        if len(numbers) != count:
            wanted = "a number" if count == 1 else f"{count} numbers"
            raise ValueError(f"`{key} = {text}` under [{section}] should be {wanted}")
        return numbers

    def side(self, team: str) -> Side:
        (bots,) = self.numbers(team, "bots", 1)
        if not bots.is_integer():
            raise ValueError(f"`bots` under [{team}] should be a whole number")
        flag_x, flag_y = self.numbers(team, "flag", 2)
        score_x, score_y = self.numbers(team, "score", 2)
        x0, y0, x1, y1 = self.numbers(team, "base", 4)
        base = (min(x0, x1), min(y0, y1)), (max(x0, x1), max(y0, y1))
        return Side(int(bots), (flag_x, flag_y), (score_x, score_y), base)


def _picture_of(ini: Path) -> Path:
    wanted = ini.with_suffix(".png")
    if wanted.exists():
        return wanted
    for neighbour in sorted(ini.parent.iterdir()):
        if neighbour.name.lower() == wanted.name.lower():
            return neighbour
    raise ValueError(f"{wanted.name} should lie beside it")


def _read_heights(picture: Path) -> Any:
    with Image.open(picture) as image:
        if max(image.size) > MAX_SIDE:
            raise ValueError(f"{picture.name} has more than {MAX_SIDE} pixels one way")
        paper = Image.new("RGBA", image.size, "white")
        grey = np.array(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))
    return raise_towers(np.select([grey < _BLACK_BELOW, grey < _WHITE_FROM], [_TALL, LOW], 0))


def raise_towers(heights: Any) -> Any:
    """Give height 4 to whole 4 by 4 squares of tall blocks, taken in reading order."""
    for y, x in np.argwhere(heights == _TALL):
        square = heights[y : y + _TOWER, x : x + _TOWER]
        if np.count_nonzero(square == _TALL) == _TOWER**2:
            square[:] = _TOWER
    return heights
