"""The chance of a kill, where none can be forced: expectimax over the lines of the trap search.

The victim is taken to be careful but short-sighted, as most bots are. Of the steps that no single
bomb can punish, it takes any. The hunter chooses the move with the best chance.
"""

from botdojo.core.jit import Array, Record, inlined, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.traps import FORCED, ILLEGAL, MOST_LINES
from botdojo.games.hypersonic.forecast import step_back
from botdojo.games.hypersonic.rules import open_cells
from botdojo.games.hypersonic.state import CELLS, DIAMONDS, MOVES, NEIGHBOURS, spread
from botdojo.search.bitboard import (
    BITBOARD,
    EMPTY,
    Bits,
    count,
    first,
    has,
    load,
    only,
    rest,
    store,
)

PATIENCE = 0.9
"""What a kill keeps of its worth for each turn's wait, or the hunter would wait for ever."""

_LINE_ODDS = record(
    risky=BITBOARD,  # the cells on which the victim is dead, or has a chance of dying
    chance=("f4", CELLS),  # on those where it is not dead yet
)
ODDS = record(
    openings=("f8", (MOVES, MOVES)),  # of a kill, by the victim's first move and the hunter's
    lines=(_LINE_ODDS, MOST_LINES),
)


@kernel
def weigh_chances(hunt: Record, odds: Record) -> None:
    """After `find_traps`, fill in the odds of the legal `openings`."""
    lines, root = hunt["lines"], hunt["lines"][0]["world"]
    start = root["cell"][hunt["victim"]]
    for index in range(hunt["size"] - 1, 0, -1):
        reach = load(DIAMONDS[start, lines[index]["world"]["turn"] - root["turn"]])
        _weigh_line(lines, odds["lines"], index, reach)
    for flight in range(MOVES):
        for attack in range(MOVES):
            if hunt["caught_in"][FORCED, flight, attack] != ILLEGAL:
                opening, cell = hunt["openings"][flight, attack], NEIGHBOURS[start, flight >> 1]
                chance = _chance(lines[opening], odds["lines"][opening], cell)
                odds["openings"][flight, attack] = chance


@inlined
def _chance(line: Record, odds: Record, cell: int) -> float:
    if not has(load(line["quiet"]), cell):
        return 1.0
    return float(odds["chance"][cell]) if has(load(odds["risky"]), cell) else 0.0


@kernel
def _weigh_line(lines: Array, odds: Array, index: int, reach: Bits) -> None:
    line = lines[index]
    walkable, quiet = open_cells(line["world"]), load(line["quiet"])
    careful, possible, risky = ~EMPTY, EMPTY, EMPTY
    for branch in range(line["branches"]):
        child = line["children"][branch]
        careful &= load(lines[child]["quiet"])
        possible |= load(lines[child]["quiet"])
        risky |= load(odds[child]["risky"])
    cells, risky = step_back(risky, walkable) & quiet & reach, ~quiet
    while cells:
        cell, cells = first(cells), rest(cells)
        steps = only(cell) | spread(only(cell)) & walkable
        chance = _best_attack(lines, odds, line, steps & (careful if steps & careful else possible))
        if chance > 0:
            odds[index]["chance"][cell] = PATIENCE * chance
            risky |= only(cell)
    store(odds[index]["risky"], risky)


@inlined
def _best_attack(lines: Array, odds: Array, line: Record, steps: Bits) -> float:
    best = 0.0
    for branch in range(line["branches"]):
        child = line["children"][branch]
        total, cells = 0.0, steps & load(odds[child]["risky"])
        while cells:
            total += _chance(lines[child], odds[child], first(cells))
            cells = rest(cells)
        best = max(best, total)
    return best / max(count(steps), 1)
