"""Drawing an outside engine's game with the user's own function, from what the bots were sent."""

import functools
import inspect
import runpy
import textwrap
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec

from botdojo.core.errors import UserError, suggestion
from botdojo.core.playback import Stage
from botdojo.core.shapes import Box, Circle, Cone, Fog, Heat, Shape, Text, Tiles, encode_json

MAX_SHAPES = 100_000
"""In one turn."""

_Turn = tuple[int, str]
"""The index of a frame, and a seat's input in it."""


class _EndOfInput(EOFError):
    pass


class Picture:
    """`name` is `FILE.py:FUNCTION`. Its mistakes become `error`, and end the scenes there."""

    def __init__(self, folder: Path, name: str, turns: Sequence[_Turn]) -> None:
        file, _, function = name.strip().rpartition(":")
        self._path, self._turns = folder / file, turns
        self.scenes: dict[int, list[Shape]] = {}
        self.error, self._index = "", turns[0][0] if turns else 0
        try:
            for shapes in self._draw(self._load(function)):
                self.scenes[self._index] = _checked(shapes)
        except _EndOfInput:
            pass
        except (Exception, SystemExit) as error:
            self.error = f"The picture failed on turn {self._index}. {self._explain(error)}"

    def scene(self, index: int, stage: Stage) -> list[Shape]:
        shapes = self.scenes.get(max((i for i in self.scenes if i <= index), default=-1), [])
        if not self.error or index < self._index:
            return shapes
        size, lines = stage.width / 40, textwrap.wrap(self.error, 70)[:8]
        return [
            Text(stage.width / 2, size * (2 + 1.5 * row), line, size, color="danger")
            for row, line in enumerate(lines)
        ]

    @functools.cached_property
    def stage(self) -> Stage:
        """Large enough for all its scenes."""
        corners = [
            corner for s in self.scenes.values() for shape in s for corner in _corners(shape)
        ]
        width, height = (max((corner[axis] for corner in corners), default=0) for axis in (0, 1))
        return Stage(width if width > 0 else 16, height if height > 0 else 9, [], fog=True)

    def _load(self, function: str) -> Callable[..., Any]:
        if not self._path.is_file():
            raise UserError(f"`picture` is FILE.py:FUNCTION, and there is no file {self._path}.")
        names = runpy.run_path(str(self._path))
        if not callable(found := names.get(function)):
            own = [name for name, value in names.items() if inspect.isfunction(value)]
            raise UserError(f"{self._path.name} has no {function}. {suggestion(function, own)}")
        return found  # type: ignore[no-any-return]

    def _draw(self, function: Callable[..., Any]) -> Iterator[object]:
        """A generator reads lines as a bot would; any other function gets each turn's text."""
        if not inspect.isgeneratorfunction(function):
            for self._index, text in self._turns:  # noqa: B020
                yield function(text)
            return
        lines = ((index, line) for index, text in self._turns for line in text.splitlines())
        fresh = False

        def read() -> str:
            nonlocal fresh
            if (found := next(lines, None)) is None:
                raise _EndOfInput
            (self._index, line), fresh = found, True
            return line

        for shapes in function(read):
            if not fresh:
                raise UserError("It yields again without having read anything.")
            fresh = False
            yield shapes

    def _explain(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        where = f"{self._path.name}, line {lines[-1]}: " if lines else ""
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        return f"{where}{kind}{error}"


def _checked(shapes: Any) -> list[Shape]:
    if not isinstance(shapes, list | tuple) or not all(
        isinstance(shape, get_args(Shape)) for shape in shapes
    ):
        raise UserError(f"It must give a list of shapes, not {shapes!r:.100}.")
    if len(shapes) > MAX_SHAPES:
        raise UserError(f"It gives over {MAX_SHAPES:,} shapes.")
    return msgspec.json.decode(encode_json(shapes), type=list[Shape])  # This checks each field.


def _corners(shape: Shape) -> Sequence[tuple[float, float]]:
    match shape:
        case Box():
            return [(shape.x + shape.width, shape.y + shape.height)]
        case Circle() | Cone():
            return [(shape.x + shape.radius, shape.y + shape.radius)]
        case Text():
            return [(shape.x, shape.y)]
        case Tiles():
            return [(len(row), len(shape.rows)) for row in shape.rows]
        case Heat():
            return [(len(row), len(shape.values)) for row in shape.values]
        case Fog():
            return []
    return shape.points
