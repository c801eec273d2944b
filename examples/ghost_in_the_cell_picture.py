"""A picture for Ghost in the Cell: `picture = "ghost_in_the_cell_picture.py:scenes"`."""

import cmath
from collections.abc import Callable, Iterator

from botdojo.core.shapes import Circle, Shape, Text

COLORS = {"1": "seat0", "-1": "seat1", "0": "muted"}


def scenes(read: Callable[[], str]) -> Iterator[list[Shape]]:
    """Reads the input as a bot does, and yields once a turn. The game has no coordinates."""
    count = int(read())
    places = [10 + 10j + cmath.rect(8, cmath.tau * n / count) for n in range(count)]
    distances = {}
    for _ in range(int(read())):
        a, b, distance = map(int, read().split())
        distances[a, b] = distances[b, a] = distance
    while True:
        shapes: list[Shape] = []
        for _ in range(int(read())):
            number, kind, owner, *rest = read().split()
            values, color = list(map(int, rest)), COLORS[owner]
            if kind == "FACTORY":
                at = places[int(number)]
                shapes.append(Circle(at.real, at.imag, 1.2, color=color, tip=f"factory {number}"))
                shapes.append(Text(at.real, at.imag, f"{values[0]} +{values[1]}", 0.7))
            elif kind == "TROOP":
                start, goal, cyborgs, turns_left = values[:4]
                left = turns_left / (distances[start, goal] + 1)
                at = places[goal] + (places[start] - places[goal]) * left
                shapes.append(Text(at.real, at.imag, str(cyborgs), 0.6, color=color, id=number))
        yield shapes
