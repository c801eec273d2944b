"""The one vocabulary of drawing: games make scenes of these shapes, and bots overlays.

Lengths are in the game's own units. On a grid, cell (x, y) is the unit square whose corner is
(x, y), so its centre is (x + 0.5, y + 0.5). Angles are radians from +x towards +y.

A colour is `seat0` to `seat9`, a CSS colour name or `#rrggbb`, or one of the theme's: `floor`,
`ground`, `wall`, `block`, `water`, `wood`, `ink`, `muted`, `good`, `warn`, `danger`, `info`, `fog`.
Any of them may be shaded, as in `seat0/dark` and `wall/light`.
"""

from collections.abc import Sequence

import msgspec

Point = tuple[float, float]


class _Shape(
    msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="shape", tag=str.lower, gc=False
):
    color: str = "ink"
    alpha: float = 1.0
    layer: str = ""
    """Shapes on a named layer get a checkbox. It starts off if the name is in parentheses."""
    id: str = ""
    """A shape glides between turns from the shape that had its id before."""
    tip: str = ""
    """Shown on hover."""


class Box(_Shape):
    x: float
    y: float
    width: float = 1.0
    height: float = 1.0
    stroke: float = 0.0
    """The width of the outline; 0 fills the shape."""
    corner: float = 0.0
    """The radius of rounded corners."""


class Circle(_Shape):
    x: float
    y: float
    radius: float = 0.5
    stroke: float = 0.0


class Cone(_Shape):
    x: float
    y: float
    radius: float
    heading: float
    spread: float
    """The whole angle."""
    stroke: float = 0.0


class Sight(Cone):
    """A cone that ends at the stage's `opaque` cells."""


class Fog(_Shape):
    """Covers the world, but for what these eyes see: each is (x, y, heading, spread)."""

    eyes: Sequence[tuple[float, float, float, float]]


class Line(_Shape):
    points: Sequence[Point]
    stroke: float = 0.08


class Arrow(Line):
    """A line with a head on its last point."""


class Polygon(_Shape):
    points: Sequence[Point]
    stroke: float = 0.0


class Text(_Shape):
    """Text centred on a point."""

    x: float
    y: float
    text: str
    size: float = 0.5


class Dots(_Shape):
    """Many discs of one colour: far cheaper than as many circles."""

    points: Sequence[Point]
    radius: float = 0.5
    origins: Sequence[Point] = ()
    """Where each was a turn before, if they should glide."""


class Tiles(_Shape):
    """Unit cells from (0, 0): `rows[y][x]` is a key of `colors`, or else transparent."""

    rows: Sequence[str]
    colors: dict[str, str]


class Heat(_Shape):
    """A heat map on unit cells from (0, 0): `values[y][x]`, with null or NaN for no value.

    It is drawn on a colour ramp or, if `color` is given, in that colour by opacity.
    """

    values: Sequence[Sequence[float | None]]


Shape = Box | Circle | Cone | Sight | Fog | Line | Arrow | Polygon | Text | Dots | Tiles | Heat


def seat_color(seat: int) -> str:
    return f"seat{seat}"


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):  # NumPy arrays and scalars
        return value.tolist()
    raise TypeError(f"cannot draw a {type(value).__name__}")


encode_json = msgspec.json.Encoder(enc_hook=_plain).encode
"""Shapes, or anything made of them, as JSON. NumPy values are welcome inside."""
