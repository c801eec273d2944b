"""The battle calculator: our best joint move in a `FIGHT`, against all of the enemy's replies.

A joint move is worth its wishes, plus a blend of its worst outcome and its likely one. Most of our
moves fall to a reply that refuted an earlier one, so the enemy's replies are searched in full only
for a move that would be the best so far.
"""

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Record, inlined, kernel, lowest_bit, popcount, spend
from botdojo.games.ants.bots.champion.fight import (
    EMPTY,
    KEPT_REPLIES,
    MOST_ANTS,
    ONE,
    TABLE_BITS,
    likely_outcome,
    outcome,
)
from botdojo.games.ants.bots.champion.units import MOVES

REPLY_NODES = 64
"""What a search of the enemy's replies is charged, where one of our joint moves costs 1."""

STEPS_PER_REPLY = 100
"""A crowd has countless ways to keep out of range, so a walk to few replies can be long."""

_TIE = 1e-9
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_CHARGE = MOVES
"""Besides all making the same move, the enemy may open with each ant on its strongest spot."""


@kernel
def solve(fight: Record, meter: Meter) -> float:
    """Improve `plan`, which must hold a joint move, for as long as the meter allows.

    Returns the plan's value.
    """
    us, caution = fight["us"], fight["caution"]
    fight["reply_count"], fight["exact"] = 0, True
    best_spots, best_hope = us["fixed"], 0.0
    for ant in range(us["ants"]):
        best_spots |= us["spot"][ant, fight["plan"][ant]]
        best_hope += us["wish"][ant, fight["plan"][ant]]
    best_hope += (1 - caution) * likely_outcome(fight, best_spots)
    best_worst = _worst_reply(fight, best_spots, -np.inf)

    _start_walk(us, np.inf)
    while _next_joint_move(us, us["hot"], fight["skip_repeats"]):
        if not spend(meter, 1):
            fight["exact"] = False
            break
        spots = us["taken"][us["ants"]]
        hope = us["wished"][us["ants"]] + (1 - caution) * likely_outcome(fight, spots)
        needed = best_worst + (best_hope - hope) / caution + _TIE
        worst = _worst_kept_reply(fight, spots, needed)
        if worst <= needed:
            continue
        spend(meter, REPLY_NODES)
        worst = min(worst, _worst_reply(fight, spots, needed))
        if worst > needed:
            best_spots, best_hope, best_worst = spots, hope, worst
            for ant in range(us["ants"]):
                fight["plan"][ant] = us["choice"][ant]
        else:  # A guessed worst case may have missed the reply just found.
            best_worst = min(best_worst, outcome(fight, best_spots, fight["replies"][0]))
    return float(best_hope + caution * best_worst)


@kernel
def _start_walk(side: Record, steps: float) -> None:
    side["walk"], side["steps"] = side["walk"] + 1, steps
    side["depth"], side["choice"][0] = 0, -1
    side["taken"][0], side["wished"][0] = side["fixed"], 0.0
    later = EMPTY
    for ant in range(side["ants"] - 1, -1, -1):
        side["later"][ant] = later
        for option in range(side["options"][ant]):
            later |= side["spot"][ant, option]


@kernel
def _next_joint_move(side: Record, relevant: np.uint64, skip_repeats: bool) -> bool:
    """Walk on, depth first, to the next joint move in which no two ants collide."""
    ant = side["depth"]
    while ant >= 0 and side["steps"] > 0:
        side["steps"] -= 1
        side["choice"][ant] += 1
        option = side["choice"][ant]
        if option >= side["options"][ant]:
            ant -= 1
            continue
        if side["taken"][ant] & side["spot"][ant, option]:
            continue
        taken = side["taken"][ant + 1] = side["taken"][ant] | side["spot"][ant, option]
        wished = side["wished"][ant + 1] = side["wished"][ant] + side["wish"][ant, option]
        if skip_repeats and _is_repeat(side, ant, taken & (relevant | side["later"][ant]), wished):
            continue
        if ant + 1 == side["ants"]:
            side["depth"] = ant
            return True
        ant += 1
        side["choice"][ant] = -1
    return False


@inlined
def _is_repeat(side: Record, ant: int, spots: np.uint64, wished: float) -> bool:
    """Whether the same ants have already taken the same spots, of those that still matter.

    The table holds whole keys, so two that share a slot cost a repeat and never a wrong skip.
    """
    slot = ((spots + np.uint64(ant)) * _SCRAMBLE) >> np.uint64(64 - TABLE_BITS)
    when = side["walk"] * MOST_ANTS + ant
    same = side["seen_when"][slot] == when and side["seen_spots"][slot] == spots
    if same and side["seen_wish"][slot] >= wished:
        return True
    side["seen_when"][slot], side["seen_spots"][slot], side["seen_wish"][slot] = when, spots, wished
    return False


@inlined
def _worst_kept_reply(fight: Record, ours: np.uint64, enough: float) -> float:
    replies, worst = fight["replies"], np.inf
    for i in range(fight["reply_count"]):
        worst = min(worst, outcome(fight, ours, replies[i]))
        if worst <= enough:
            replies[0], replies[i] = replies[i], replies[0]
            break
    return worst


@kernel
def _worst_reply(fight: Record, ours: np.uint64, enough: float) -> float:
    """Find and keep the enemy's best reply, or any that holds us to `enough`."""
    them, relevant, left = fight["them"], fight["them"]["prized"], ours | fight["us"]["unborn"]
    while left:
        relevant |= fight["us"]["range"][lowest_bit(left)]
        left &= left - ONE
    worst, reply, few = np.inf, EMPTY, _count_replies(them, relevant) <= fight["reply_limit"]
    if few:
        worst, reply = _try_all_replies(fight, ours, relevant, enough)
    if not few or them["steps"] == 0:
        fight["exact"] = False
        for opening in range(_CHARGE, -1, -1):
            value, found = _climb(fight, ours, _open(them, ours, opening), relevant)
            if value < worst:
                worst, reply = value, found
            if worst <= enough:
                break
    fight["reply_count"] = min(fight["reply_count"] + 1, KEPT_REPLIES)
    for i in range(fight["reply_count"] - 1, 0, -1):
        fight["replies"][i] = fight["replies"][i - 1]
    fight["replies"][0] = reply
    return worst


@kernel
def _count_replies(them: Record, relevant: np.uint64) -> float:
    count = 1.0
    for ant in range(them["ants"]):
        options = 1
        for option in range(them["options"][ant]):
            options += them["spot"][ant, option] & relevant != EMPTY
        count *= options
    return count


@kernel
def _try_all_replies(
    fight: Record, ours: np.uint64, relevant: np.uint64, enough: float
) -> tuple[float, np.uint64]:
    them, worst, reply = fight["them"], np.inf, EMPTY
    _start_walk(them, STEPS_PER_REPLY * fight["reply_limit"])
    while worst > enough and _next_joint_move(them, relevant, fight["skip_repeats"]):
        value = outcome(fight, ours, them["taken"][them["ants"]])
        if value < worst:
            worst, reply = value, them["taken"][them["ants"]]
    return worst, reply


@kernel
def _open(them: Record, ours: np.uint64, opening: int) -> np.uint64:
    """A reply to start climbing from. `taken` gets each ant's own spot."""
    theirs = EMPTY
    for ant in range(them["ants"]):
        best, chosen = -np.inf, EMPTY
        for option in range(them["options"][ant]):
            spot = them["spot"][ant, option]
            if opening == _CHARGE:
                foes = popcount(them["range"][lowest_bit(spot)] & ours) if spot else 0
                merit = 1 / foes if foes else 0.0
            else:
                merit = them["move"][ant, option] + MOVES * (them["move"][ant, option] == opening)
            if merit > best and not spot & theirs:
                best, chosen = merit, spot
        them["taken"][ant] = chosen
        theirs |= chosen
    return theirs


@kernel
def _climb(
    fight: Record, ours: np.uint64, theirs: np.uint64, relevant: np.uint64
) -> tuple[float, np.uint64]:
    """Change one ant's move at a time for as long as that hurts us more."""
    them, worst, improved = fight["them"], outcome(fight, ours, theirs), True
    while improved:
        improved = False
        for ant in range(them["ants"]):
            for option in range(them["options"][ant]):
                old, new = them["taken"][ant], them["spot"][ant, option]
                if not new & theirs and (old | new) & relevant:
                    value = outcome(fight, ours, theirs ^ old | new)
                    if value < worst - _TIE:
                        worst, theirs, improved = value, theirs ^ old | new, True
                        them["taken"][ant] = new
    return worst, theirs
