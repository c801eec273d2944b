"""A quick estimate of a fight of any size, from how many ants of each side can reach each cell."""

from botdojo.core.jit import Array, Record, entry, inlined, kernel
from botdojo.core.records import record
from botdojo.games.ants.bots.champion.units import EVEN, LOSING, MOVES, WINNING, distance2
from botdojo.games.ants.geometry import STAY
from botdojo.games.ants.rules import shifted
from botdojo.search.grid import NONE

NEIGHBOURHOOD2 = 50
"""The squared radius within which an ant counts its friends and foes."""

INFLUENCE = record(
    reach="i4",  # how many of a side's ants can have this cell in range after their move
    last="i4",  # one more than the index of the last ant counted
    open="?",  # whether one of them can stand on it
    covered="?",  # whether one has it in range without moving
)


@entry
def project(board: Record, disc: Array, units: Array, influence: Array) -> None:
    """Add one side's ants to an empty `INFLUENCE` array."""
    for index in range(len(units)):
        for move in range(MOVES):
            cell = units[index]["to"][move]
            if cell == NONE:
                continue
            influence[cell]["open"] = True
            row, col = divmod(cell, board["cols"])
            for k in range(len(disc)):
                near = influence[_beside(board, row, col, disc, k)]
                near["reach"] += near["last"] != index + 1
                near["last"] = index + 1
                near["covered"] |= move == STAY


@entry
def assess(
    board: Record, disc: Array, units: Array, others: Array, own: Array, theirs: Array
) -> None:
    """Fill in the `outlook` of each move of one side, and the numbers around each ant."""
    for unit in units:
        for move in range(MOVES):
            cell = unit["to"][move]
            if cell != NONE and theirs[cell]["reach"] > 0:
                unit["fighting"] = True
                unit["outlook"][move] = _outlook(board, disc, cell, own, theirs)
        unit["foes"] = _count_near(board, unit, others)
        unit["friends"] = _count_near(board, unit, units) if unit["foes"] else 1


@kernel
def _outlook(board: Record, disc: Array, cell: int, own: Array, theirs: Array) -> int:
    """An ant survives if every enemy in range has more foes than it has."""
    row, col = divmod(cell, board["cols"])
    fewest = len(own)
    for k in range(len(disc)):
        near = _beside(board, row, col, disc, k)
        if theirs[near]["open"]:
            fewest = min(fewest, own[near]["reach"])
    if fewest == theirs[cell]["reach"]:
        return EVEN
    return WINNING if fewest > theirs[cell]["reach"] else LOSING


@kernel
def _count_near(board: Record, unit: Record, units: Array) -> int:
    count = 0
    for other in units:
        count += distance2(board, unit["cell"], other["cell"]) <= NEIGHBOURHOOD2
    return count


@inlined
def _beside(board: Record, row: int, col: int, disc: Array, k: int) -> int:
    row, col = shifted(row, disc[k, 0], board["rows"]), shifted(col, disc[k, 1], board["cols"])
    return int(row * board["cols"] + col)
