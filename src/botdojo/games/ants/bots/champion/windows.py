"""Fights of any size: the calculator, slid along the front.

A window is a few neighbouring fighters of ours. They are solved together against every enemy that
can reach them, while our other ants keep to their plan. Each sweep uses wider windows than the one
before and starts from its plan, so the search can stop at any time.
"""

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, entry, kernel, spend
from botdojo.games.ants.bots.champion.calculator import solve
from botdojo.games.ants.bots.champion.fight import EMPTY, MOST_ANTS, SPOTS, bit, link
from botdojo.games.ants.bots.champion.units import MOVES, distance2
from botdojo.search.grid import NONE

WINDOW_RADIUS2 = 144
SETUP_NODES = 20
"""What setting up a window is charged."""

_IN_WINDOW = -2
"""The `group` of an ant while its window is set up."""

WAITING, COVERED, SOLVED = range(3)
"""A fighter's progress: in this sweep, or for good, having been in a whole fight solved exactly."""


@entry
def sweep(
    board: Record,
    fight: Record,
    ants: Array,
    enemies: Array,
    samples: Array,
    progress: Array,
    size: int,
    slide: bool,
    meter: Meter,
) -> float:
    """Improve the `move` of every fighter; without `slide`, only in fights that fit one window.

    Returns the sum of the windows' values.
    """
    us, total = fight["us"], 0.0
    for seed in range(len(ants)):
        if progress[seed] != WAITING or ants[seed]["unborn"]:
            continue
        if not spend(meter, SETUP_NODES):
            break
        count = _choose_window(board, ants, progress, seed, size, us["unit"])
        while not _set_up(board, fight, ants, enemies, count) and count > 1:
            count -= 1
        whole = us["fixed"] == EMPTY
        if fight["them"]["ants"] == 0 or not (whole or slide):
            continue
        link(board, fight, samples)
        total += solve(fight, meter)
        for i in range(count):
            index = us["unit"][i]
            ants[index]["move"], ants[index]["group"] = us["move"][i, fight["plan"][i]], seed
            if whole and fight["exact"]:
                progress[index] = SOLVED
            elif (whole or 3 * i < 2 * count) and progress[index] == WAITING:
                progress[index] = COVERED  # The outer third gets a window of its own.
    return total


@kernel
def _choose_window(
    board: Record, ants: Array, progress: Array, seed: int, size: int, window: Array
) -> int:
    """The fighters nearest to one, nearest first."""
    count, centre = 0, ants[seed]["cell"]
    for index in range(len(ants)):
        apart = distance2(board, centre, ants[index]["cell"])
        if apart <= WINDOW_RADIUS2 and progress[index] != SOLVED and not ants[index]["unborn"]:
            at = count
            while at > 0 and distance2(board, centre, ants[window[at - 1]]["cell"]) > apart:
                window[at] = window[at - 1]
                at -= 1
            window[at] = index
            count = min(count + 1, size)
    return count


@kernel
def _set_up(board: Record, fight: Record, ants: Array, enemies: Array, count: int) -> bool:
    """Give both sides their ants and spots. Returns whether all that matters has found room."""
    us, them = fight["us"], fight["them"]
    for side in (us, them):
        side["spots"] = side["ants"] = 0
        side["prized"] = side["fixed"] = side["unborn"] = EMPTY
    us["ants"] = count
    for i in range(count):
        ants[us["unit"][i]]["group"] = _IN_WINDOW
    for i in range(count):
        _add_own_options(board, fight, ants, i)
    fits = True
    reach2 = (np.sqrt(WINDOW_RADIUS2) + 2 * np.sqrt(board["attackradius2"]) + 5) ** 2
    centre, moving = ants[us["unit"][0]]["cell"], us["spots"]
    for index in range(len(enemies)):
        enemy = enemies[index]
        if distance2(board, centre, enemy["cell"]) <= reach2 and _threatens(
            board, enemy, us, moving
        ):
            fits &= them["ants"] < MOST_ANTS
            if them["ants"] < MOST_ANTS:
                them["unit"][them["ants"]] = index
                them["ants"] += 1
    for ant in ants:
        if ant["group"] != _IN_WINDOW and distance2(board, centre, ant["cell"]) <= reach2:
            fits &= _add_if_engaged(board, fight, ant, enemies)
    for i in range(count):
        ants[us["unit"][i]]["group"] = NONE
    return fits & _add_enemy_options(board, fight, enemies)


@kernel
def _add_own_options(board: Record, fight: Record, ants: Array, i: int) -> None:
    """The moves of an ant in the window, most wished first, but for those that others plan on."""
    us = fight["us"]
    ant, count = ants[us["unit"][i]], 0
    for move in range(MOVES):
        if ant["to"][move] == NONE or _is_planned(ants, ant["to"][move]):
            continue
        wish, at = ant["wish"][move] + ant["prize"][move], count
        while at > 0 and us["wish"][i, at - 1] < wish:
            us["wish"][i, at], us["move"][i, at] = us["wish"][i, at - 1], us["move"][i, at - 1]
            at -= 1
        us["wish"][i, at], us["move"][i, at] = wish, move
        count += 1
    us["options"][i] = count
    for option in range(count):
        us["spot"][i, option] = _spot(us, ant, us["move"][i, option])
        if us["move"][i, option] == ant["move"]:
            fight["plan"][i] = option


@kernel
def _is_planned(ants: Array, cell: int) -> bool:
    planned = False
    for ant in ants:
        if ant["to"][ant["move"]] == cell:
            planned |= ant["group"] != _IN_WINDOW and not ant["unborn"]
    return planned


@kernel
def _add_if_engaged(board: Record, fight: Record, ant: Record, enemies: Array) -> bool:
    """Count an ant outside the window if its plan is in reach of the window's enemies."""
    us, them, cell = fight["us"], fight["them"], ant["to"][ant["move"]]
    for i in range(them["ants"]):
        for to in enemies[them["unit"][i]]["to"]:
            if to != NONE and distance2(board, to, cell) <= board["attackradius2"]:
                spot = _spot(us, ant, ant["move"])
                if ant["unborn"]:
                    us["unborn"] |= spot
                else:
                    us["fixed"] |= spot
                return bool(spot != EMPTY)
    return True


@kernel
def _add_enemy_options(board: Record, fight: Record, enemies: Array) -> bool:
    """Hot spots are numbered first. A cold one with no number merely cannot be collided on."""
    us, them, fits = fight["us"], fight["them"], True
    for i in range(them["ants"]):
        enemy = enemies[them["unit"][i]]
        for move in range(MOVES):
            cell = enemy["to"][move]
            if cell != NONE and (enemy["prize"][move] or _in_range(board, cell, us, us["spots"])):
                fits &= _spot(them, enemy, move) != EMPTY
    for i in range(them["ants"]):
        enemy, count = enemies[them["unit"][i]], 0
        for move in range(MOVES):
            if enemy["to"][move] != NONE:
                them["move"][i, count], them["spot"][i, count] = move, _spot(them, enemy, move)
                count += 1
        them["options"][i] = count
    return fits


@kernel
def _threatens(board: Record, enemy: Record, us: Record, spots: int) -> bool:
    found = False
    for cell in enemy["to"]:
        found = found or (cell != NONE and _in_range(board, cell, us, spots))
    return found


@kernel
def _in_range(board: Record, cell: int, side: Record, spots: int) -> bool:
    spot = 0
    while spot < spots and distance2(board, cell, side["cell"][spot]) > board["attackradius2"]:
        spot += 1
    return spot < spots


@kernel
def _spot(side: Record, unit: Record, move: int) -> np.uint64:
    """The bit of the cell that a move leads to, numbered now if it is new; none if all are used."""
    cell = unit["to"][move]
    for spot in range(side["spots"]):
        if side["cell"][spot] == cell:
            return bit(spot)
    spot = side["spots"]
    if spot == SPOTS:
        return EMPTY
    side["spots"] += 1
    side["cell"][spot], side["prize"][spot] = cell, unit["prize"][move]
    side["stake"][spot] = unit["price"] + unit["prize"][move]
    side["prized"] |= bit(spot) if unit["prize"][move] else EMPTY
    return bit(spot)
