"""Kernels that use each part of the subset. Each takes a `CASE` and fills in its `out`."""

import math
from typing import NamedTuple

import numpy as np

from botdojo.core.jit import bytes_of, char_at, generic
from botdojo.rules import copy_record, inlined, kernel, local, record, tabulate
from botdojo.search import bitboard
from botdojo.search.bitboard import BITBOARD, EMPTY, Constant, has, load, only, store

POINT = record(x="i1", y="i4")  # It has a gap.
CASE = record(
    n="i8",
    real="f8",
    grid=("i2", (3, 4)),
    points=(POINT, 4),
    boards=(BITBOARD, 2),
    union="u1",  # A keyword of C++.
    used="i8",
    out=("f8", 200),
)
STEPS = ((0, 1), (1, 0), (-1, -1))
ODD = (1, 3, 5)
LISTED = np.arange(12, dtype=np.int16).reshape(3, 4) - 5
CORNERS = Constant(1 | 1 << 100 | 1 << 191)
_rng = np.random.default_rng(0)
WEIGHTS = _rng.normal(0, 20, (50, 40)).astype(np.int8)
FLOATS = _rng.normal(0, 1, 1100).astype(np.float32)
WORDS = _rng.integers(0, 2**64, 1100, np.uint64)
RECORDS = np.array([(n - 20, n * n) for n in range(40)], POINT)


class Pair(NamedTuple):
    row: object
    point: object
    scale: float = 1.5


@kernel
def put(case, value):
    case["out"][case["used"]] = value
    case["used"] += 1
    return case["used"]


@kernel
def _product(one, other):
    return one * other - 3


PRODUCTS = tabulate(_product, "i2", 5, 6)


@kernel
def arrays(case):
    grid, n = case["grid"], case["n"]
    put(case, grid[-1, n % 4] + grid[n % 3][-2] + LISTED[n % 3, -1] + PRODUCTS[n % 5, n % 6])
    row = grid[0]
    if n > 0:
        row = grid[2]
    for item in row[n % 3 : -1]:
        put(case, item)
    for index, item in enumerate(row):
        put(case, index * item)
    for one, other in zip(row, ODD):  # noqa: B905
        put(case, one - other)
    height, width = grid.shape
    put(case, height * 10 + width + grid.size + len(row[n:]) + len(row[:n]) + len(grid[1:]))
    grid[1, 1:] = n
    grid[0][:] = 2.5
    if n == 3:
        grid[:] = 7


@kernel
def constants(case):
    total = 0.0
    for row in range(len(WEIGHTS)):
        for weight in WEIGHTS[row]:
            total = total * 0.99 + weight
    for index in range(len(FLOATS)):
        total += FLOATS[index] + WORDS[index] % np.uint64(1001)
    put(case, total + RECORDS[case["n"]]["x"] + RECORDS[-1]["y"])
    for dx, dy in STEPS:
        put(case, 3 * dx + dy + STEPS[case["n"] % 3][1])
    put(case, (case["n"] in ODD) + 2 * (case["n"] not in (0, -2)) + ord("a") + char_at('\\"?', 1))


@inlined
def _farther(one, other):
    return one if one["y"] > other["y"] else other


@kernel
def _climb(point, points):
    for other in points:
        if other["x"] > point["x"]:
            point = other
    return point["y"]


@kernel
def records(case):
    points = case["points"]
    _farther(points[0], points[1])["x"] += 100
    put(case, _climb(points[2], points))
    for index in range(3):
        spare = local(POINT)
        put(case, spare["y"])
        copy_record(spare, points[index])
        spare.y += 1
        points[index + 1] = spare
    for byte in range(8):
        put(case, bytes_of(points[3])[byte])
    case["union"] -= 9


@kernel
def _sum(pair, extra=2):
    return pair.row[0] * pair.scale + pair.point["x"] + extra


@kernel
def _split(n):
    if n > 2:
        return 0, (n, 1)
    return n / 2, (2, n)


@kernel
def tuples(case):
    pair = Pair(case["grid"][1], point=case["points"][1], scale=0.5)
    put(case, _sum(pair) + _sum(extra=5, pair=pair))
    half, (one, other) = _split(case["n"])
    one, other = other, one + other
    both = one, other
    for item in both:
        both = item, item
        put(case, item)
    quotient, left = divmod(case["n"], -3)
    put(case, half + quotient + 10 * left + both[-1])
    row = case["grid"][0]
    row[0], row[1], row[2] = row[2], row[0], row[1]
    first = row[3] = case["n"] = case["n"] + 1
    put(case, first)


@kernel
def order(case):
    put(case, put(case, 1) - 2 * put(case, 2) + case["used"])
    case["used"] += put(case, 3) % 2
    case["out"][put(case, 4) + 100] += put(case, 5)
    case["out"][put(case, 6) + 100] = case["used"]
    put(case, max(case["used"], put(case, 7)) + (case["used"] < put(case, 8) < 99))
    for index in range(case["used"], put(case, 9) + 1):
        put(case, index)


@kernel
def _fibonacci(n):
    if n < 2:
        return n
    return _fibonacci(n - 1) + _fibonacci(n - 2)


@generic
def _twice(function, value, hook):
    if hook is not None:
        value = hook(value)
    return function(function(value))


@kernel
def _try(count):
    return count + 1


@kernel
def control(case):
    n = limit = case["n"]
    put(case, _twice(_try, n, None) + _twice(_try, n, _fibonacci))
    index = -1
    for index in range(limit):
        limit -= 1
        index += 1
    put(case, index)
    for turn in range(4):
        if turn % 2 == 0:
            kept = turn + n
        put(case, kept)
    while True:
        n += 2
        if n % 5 == 0:
            break
        if n % 3 == 0:
            continue
        put(case, n)
    n = n / 4
    double, range_ = n * 2, _try(1)
    assert range_ == 2
    put(case, double)


@kernel
def bitboards(case):
    board, cell = load(case["boards"][0]), (case["n"] * 37) % 192
    board ^= only(cell) | CORNERS
    other = board << cell & ~load(case["boards"][1]) | board >> cell
    store(case["boards"][1], other)
    put(case, has(board, cell) + 2 * (other == EMPTY) + 4 * bool(other) + 8 * (board != other))
    put(case, bitboard.last(board) + 1000 * bitboard.count(other))
    while board and case["used"] < 150:
        put(case, bitboard.first(board))
        board = bitboard.rest(board)


@kernel
def maths(case):
    x, n = case["real"], case["n"]
    put(case, round(n / 2) + math.trunc(x) + math.floor(n) + np.floor(x) + np.rint(n / 2))
    put(case, math.exp(x) + math.tanh(x) + math.erf(x) + math.log(abs(x) + 1) + abs(x) ** 0.3)
    put(case, math.atan2(x, n) + math.hypot(x, 2.0) + np.sqrt(abs(n)) + math.pi)
    put(case, math.isnan(x / n * 0) + 2 * math.isinf(x / n) + 4 * math.isfinite(x) + (x < np.inf))


@kernel
def everything(case):
    arrays(case)
    constants(case)
    records(case)
    tuples(case)
    order(case)
    control(case)
    maths(case)
    bitboards(case)
