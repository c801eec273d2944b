"""The seat colours, as people with each kind of colour blindness see them."""

import re

import numpy as np
import pytest

from botdojo.core import shapes
from botdojo.viewer.pages import STATIC

THEME = dict(re.findall(r"--(\w+): #(\w{6})", (STATIC / "theme.css").read_text()))
SEATS = [THEME[f"seat{seat}"] for seat in range(10)]

# Okabe and Ito's palette, the usual advice for colour-blind readers, without its black.
OKABE_ITO = ["e69f00", "56b4e9", "009e73", "f0e442", "0072b2", "d55e00", "cc79a7"]

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# Ottosson's Oklab, in which distance is how different two colours look.
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def linear(colors):
    srgb = np.array([list(bytes.fromhex(color)) for color in colors]).T / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def closest_pair(colors, vision):
    seen = np.clip(vision @ linear(colors), 0, 1)
    points = (TO_OKLAB @ np.cbrt(TO_CONES @ seen)).T
    return min(np.linalg.norm(a - b) for i, a in enumerate(points) for b in points[:i])


@pytest.mark.parametrize("vision", VISIONS)
def test_the_ten_seats_are_further_apart_than_the_seven_of_okabe_and_ito(vision):
    assert closest_pair(SEATS, VISIONS[vision]) > closest_pair(OKABE_ITO, VISIONS[vision])


def test_every_seat_stands_out_from_the_floor_as_wcag_asks_of_graphics():
    floor, *seats = [0.2126, 0.7152, 0.0722] @ linear([THEME["floor"], *SEATS]) + 0.05
    assert min(seats) / floor >= 3


def test_the_theme_has_every_colour_that_shapes_are_promised():
    promised = set(re.findall(r"`([a-z]+\d?)`", shapes.__doc__))
    assert "water" in promised
    assert promised <= THEME.keys()
