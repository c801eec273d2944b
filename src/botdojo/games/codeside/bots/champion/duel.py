"""The mine duel, searched from both sides.

Along our plan, and on each of an enemy's tracks, whoever can first make a sure blast wins that
track. The enemy chooses its track, so one lost track costs most of the stake, while the won ones
count only as their share.
"""

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.bots.champion.outlook import (
    CROWDING,
    EXPECTED,
    MINE_MARGIN,
    MINE_THREAT,
    MOVES,
    STRIKE,
)
from botdojo.games.codeside.rules.geometry import NEVER
from botdojo.games.codeside.rules.movement import on_firm_ground
from botdojo.games.codeside.state import NOTHING

ALL_TRACKS = (1 << MOVES) - 1
_TIE = 0.5
_WORST_CASE = 0.7
"""The part of the stake that the first lost track costs."""
_MARGIN = 4.0
"""Tiles beyond a mine carrier's reach within which it is unwise to stand defenceless."""
_NEARLY = 2
"""A unit whose gun is ready at most so many ticks after the enemy's is not defenceless."""
_CROWDING_RANGE = 8.0


@inlined
def depth_in_blast(kit: Record, across: float, rise: float) -> float:
    """How far within a blast a victim is, given its place as seen from the bomber."""
    return float(min(kit["across"] - abs(across), kit["above"] - rise, kit["below"] + rise))


@inlined
def _delay(kit: Record, ready: float) -> float:
    """Ticks to the blast if planting starts now, with a gun that is `ready` in so many."""
    if kit["worth"] == 0 or ready >= kit["planting"] + 1:
        return NEVER
    return float(max(kit["planting"], ready) + kit["fuse"])


@kernel
def weigh_duel(outlook: Record, arena: Record, rollout: Record, which: int, time: int) -> None:
    """Add the terms for one foe at the start of tick `time`."""
    foe, unit = outlook["foes"][which], rollout["unit"]
    attack, threat = foe["attack"], foe["threat"]
    wait = unit["fire_timer"] / arena["tick_seconds"]
    ours = _delay(attack, wait)
    theirs = _delay(threat, foe["ready"] - time)
    if threat["worth"] > 0:
        as_ready = attack["worth"] > 0 and wait <= foe["ready"] - time + _NEARLY
        _weigh_nearness(outlook, rollout, foe, time, ours < NEVER or as_ready)
    if not on_firm_ground(unit, arena) or _reaches_mate(outlook, unit, attack, time):
        ours = NEVER
    if ours == NEVER and theirs == NEVER:
        return
    # A blast is sure if the victim is deeper within it than it can run before it comes.
    speed = arena["unit_max_horizontal_speed"] * arena["tick_seconds"]
    our_depth, their_depth = ours * speed, theirs * speed - outlook["caution"]
    for track in range(MOVES):
        point = outlook["tracks"][time, track, foe["index"]]
        across, rise = point["x"] - unit["x"], point["y"] - unit["y"]
        we_can = depth_in_blast(attack, across, rise) > our_depth
        they_can = point["firm"] & (depth_in_blast(threat, across, -rise) > their_depth)
        if (we_can | they_can) and rollout["undecided"][which] >> track & 1:
            rollout["undecided"][which] ^= 1 << track
            won = 1.0 if we_can else 0.0
            if we_can and they_can:
                won = 1.0 if ours < theirs else _TIE if ours == theirs else 0.0
            discount = outlook["duel_discount"][time]
            rollout["terms"][STRIKE] += won * attack["worth"] * discount / MOVES
            both = _reaches_mate(outlook, point, threat, time)
            stake = threat["worth"] + arena["kill_score"] * both
            rollout["terms"][MINE_THREAT] -= _share_lost(rollout, which, won) * stake * discount


@inlined
def _share_lost(rollout: Record, which: int, won: float) -> float:
    """How much of the stake a track's result costs."""
    if won > 0:
        return (1 - won) / MOVES
    first = not rollout["threatened"][which]
    rollout["threatened"][which] = 1
    return (1 - _WORST_CASE) / MOVES + _WORST_CASE * first


@inlined
def _reaches_mate(outlook: Record, bomber: Record, kit: Record, time: int) -> bool:
    if outlook["mate"] == NOTHING:
        return False
    mate = outlook["tracks"][time, EXPECTED, outlook["mate"]]
    return depth_in_blast(kit, mate["x"] - bomber["x"], mate["y"] - bomber["y"]) > 0


@inlined
def _weigh_nearness(outlook: Record, rollout: Record, foe: Record, time: int, armed: bool) -> None:
    """The tracks are few and straight, so plain nearness to a mine carrier counts as well."""
    unit, threat, expected = rollout["unit"], foe["threat"], outlook["tracks"][time, EXPECTED]
    point, share = expected[foe["index"]], 1 / outlook["depth"]
    outside = max(-depth_in_blast(threat, unit["x"] - point["x"], unit["y"] - point["y"]), 0.0)
    if not armed:
        rollout["terms"][MINE_MARGIN] -= threat["worth"] * max(1 - outside / _MARGIN, 0.0) * share
    if outlook["mate"] != NOTHING and outside < _CROWDING_RANGE:
        mate = expected[outlook["mate"]]
        together = min(
            2 * threat["across"] - abs(mate["x"] - unit["x"]),
            threat["above"] + threat["below"] - abs(mate["y"] - unit["y"]),
        )
        nearness = 1 - outside / _CROWDING_RANGE
        rollout["terms"][CROWDING] -= max(together / threat["across"], 0.0) * nearness * share
