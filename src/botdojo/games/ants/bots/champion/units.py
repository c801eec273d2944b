"""The record of an ant, ours or the enemy's, as the champion's kernels see it."""

import numpy as np

from botdojo.core.jit import Record, inlined
from botdojo.core.records import record, wide
from botdojo.games.ants.geometry import STAY

MOVES = STAY + 1

JOBS = ("free", "food", "escort", "defend", "raid", "scout", "front", "siege", "roam", "reserve")
FREE, FOOD, ESCORT, DEFEND, RAID, SCOUT, FRONT, SIEGE, ROAM, RESERVE = range(len(JOBS))

OUT_OF_REACH, WINNING, EVEN, LOSING = range(4)
"""The outlook of a move, if everyone who can reach its cell does."""

UNIT = record(
    cell="i4",
    to=("i4", MOVES),  # where each move leads, or NONE
    wish=("f8", MOVES),  # what its job gains by each move, in ants
    move="i8",  # the plan so far
    job="i8",
    target="i4",  # the cell that its job leads to
    # In a fight:
    fighting="?",  # whether any of its moves can meet an enemy's
    unborn="?",  # it will spawn here after this turn's battle, if the cell is free
    outlook=("i1", MOVES),
    friends="i4",  # nearby, itself included
    foes="i4",
    price="f8",  # what its death costs its side
    prize=("f8", MOVES),  # for surviving each move: that of a hill razed
    group="i4",  # the last battle window that it was in
)

BOARD = np.dtype([("rows", "i8"), ("cols", "i8"), ("attackradius2", "i8")])


@inlined
def distance2(board: Record, one: int, other: int) -> int:
    row, col = divmod(np.uint32(one), np.uint32(board["cols"]))
    other_row, other_col = divmod(np.uint32(other), np.uint32(board["cols"]))
    return apart2(board, wide(row) - wide(other_row), wide(col) - wide(other_col))


@inlined
def apart2(board: Record, down: int, right: int) -> int:
    """The squared length of a difference of rows and columns, the short way round."""
    down = min(abs(down), board["rows"] - abs(down))
    right = min(abs(right), board["cols"] - abs(right))
    return down * down + right * right
