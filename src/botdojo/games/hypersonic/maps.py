"""The contest's map generator: a seed gives the map that it gave on CodinGame."""

from botdojo.games.hypersonic.protocol import BOXES, FLOOR, WALL
from botdojo.games.hypersonic.settings import (
    EXTRA_BOMB,
    EXTRA_RANGE,
    HEIGHT,
    WIDTH,
    WOOD1,
    WOOD3,
)

STARTS = ((0, 0), (WIDTH - 1, HEIGHT - 1), (WIDTH - 1, 0), (0, HEIGHT - 1))
"""By player id."""

_FEWEST_BOXES, _BOX_COUNTS = 30, 36
_ATTEMPTS = 1000


class JavaRandom:
    """`java.util.Random`, as far as `nextInt` with a bound that is no power of two."""

    _MULTIPLIER, _INCREMENT, _MODULUS = 0x5DEECE66D, 0xB, 2**48

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) % self._MODULUS

    def below(self, bound: int) -> int:
        while True:
            self._state = (self._state * self._MULTIPLIER + self._INCREMENT) % self._MODULUS
            bits = self._state >> 17
            if bits - bits % bound + bound <= 2**31:  # Else the top values would be favoured.
                return bits % bound


def is_wall(x: int, y: int, league: int) -> bool:
    return league >= WOOD1 and x % 2 == y % 2 == 1


def generate(seed: int, league: int) -> list[str]:
    """The rows of the grid at the start of a game."""
    random = JavaRandom(seed)
    sparse = league < WOOD1
    extra = random.below(_BOX_COUNTS)
    wanted = _FEWEST_BOXES + (0 if sparse else extra)
    quotas = dict.fromkeys((EXTRA_RANGE, EXTRA_BOMB), 0 if league == WOOD3 else wanted // 3)
    boxes: dict[tuple[int, int], int] = {}
    for _ in range(_ATTEMPTS):
        if len(boxes) >= wanted:
            break
        x, y = random.below(WIDTH), random.below(HEIGHT)
        crowded = sparse and any(abs(x - bx) <= 1 and abs(y - by) <= 1 for bx, by in boxes)
        by_a_start = any(abs(x - sx) + abs(y - sy) <= 1 for sx, sy in STARTS)
        if (x, y) in boxes or is_wall(x, y, league) or crowded or by_a_start:
            continue
        mirrored = {(mx, my) for mx in (x, WIDTH - 1 - x) for my in (y, HEIGHT - 1 - y)}
        content = next((kind for kind, left in quotas.items() if left > 0), 0)
        boxes.update(dict.fromkeys(mirrored, content))
        if content:
            quotas[content] -= len(mirrored)
    return [
        "".join(
            BOXES[boxes[x, y]] if (x, y) in boxes else WALL if is_wall(x, y, league) else FLOOR
            for x in range(WIDTH)
        )
        for y in range(HEIGHT)
    ]
