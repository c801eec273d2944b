"""What a bot thought, as lines on its stderr. Python bots write them through a `Canvas`.

    [DRAW] {"shape": "arrow", "layer": "plan", "points": [[0.5, 0.5], [3.5, 0.5]]}
    [TERM] boxes = 12.5

A bot should print them only when the environment has `BOTDOJO_DRAW=1`.
"""

import math
from dataclasses import dataclass, field

import msgspec

from botdojo.core.shapes import Shape, encode_json

DRAW = b"[DRAW]"
TERM = b"[TERM]"
DRAW_VARIABLE = "BOTDOJO_DRAW"

_decode_shape = msgspec.json.Decoder(Shape).decode


class Canvas:
    """A bot's `self.draw`. It is false while drawing is off, so guard costly work with it:

    if self.draw:
        self.draw("plan", Arrow(path, color="good"))
        self.draw.terms(boxes=12.5, danger=-3)
    """

    def __init__(self, *, on: bool) -> None:
        self._on = on
        self._lines: list[bytes] = []

    def __bool__(self) -> bool:
        return self._on

    def __call__(self, layer: str, *shapes: Shape) -> None:
        """Draw shapes on a named layer, for this turn."""
        if self._on:
            for shape in shapes:
                placed = msgspec.structs.replace(shape, layer=layer)
                self._lines.append(b"%s %s\n" % (DRAW, encode_json(placed)))

    def terms(self, **numbers: float) -> None:
        """Report named numbers. The viewer shows them as the terms of one score."""
        if self._on:
            for name, number in numbers.items():
                self._lines.append(b"%s %s = %r\n" % (TERM, name.encode(), float(number)))

    def take(self) -> bytes:
        """The lines drawn since the last call."""
        lines, self._lines = self._lines, []
        return b"".join(lines)


@dataclass
class Overlay:
    """One bot's drawing for one turn."""

    shapes: list[Shape] = field(default_factory=list)
    terms: dict[str, float] = field(default_factory=dict)
    skipped: int = 0
    """How many lines were malformed."""


def parse_overlay(lines: bytes) -> Overlay:
    overlay = Overlay()
    for line in map(bytes.strip, lines.splitlines()):
        try:
            if line.startswith(DRAW):
                overlay.shapes.append(_decode_shape(line.removeprefix(DRAW)))
            elif line:
                name, value = _parse_term(line)
                overlay.terms[name] = value
        except ValueError, RecursionError:
            overlay.skipped += 1
    return overlay


def _parse_term(line: bytes) -> tuple[str, float]:
    name, _, number = line.removeprefix(TERM).rpartition(b"=")
    if not (line.startswith(TERM) and name.strip() and math.isfinite(float(number))):
        raise ValueError(line)
    return name.strip().decode(), float(number)
