"""What a shot is worth: a fan of trajectories, each flown against every dodge track.

The enemy sees a bullet before it arrives, so what it suffers on its best track is *sure*, and the
rest only *possible*. Our own units are taken to follow their plans, or else to flee a blast.
"""

import math

import numpy as np

from botdojo.core.jit import Array, Record, entry, inlined, kernel
from botdojo.core.records import record, wide
from botdojo.games.codeside.bots.champion.outlook import EXPECTED, MOVES
from botdojo.games.codeside.bots.champion.room import REACTION
from botdojo.games.codeside.bots.champion.tracks import flight_time, meeting, shifted
from botdojo.games.codeside.rules.geometry import Box, contact, mine_box, overlap, square, unit_box
from botdojo.games.codeside.state import NOTHING

VERDICT = record(sure="f8", possible="f8", sure_harm="f8", possible_harm="f8", reckless="?")
"""Points, with a death counting as the kill score, so it outweighs any damage. A trajectory is
`reckless` if it surely kills one of ours and only possibly one of theirs."""

Flight = tuple[Box, float, float, float]
"""A bullet's box, its way in a tick, and when it ends unless it meets a unit."""

_WEAR = 0.2
"""A wound of our own also costs this much of a death, times the share of life that it takes."""


@entry
def sweep(outlook: Record, world: Record, arena: Record, angles: Array, verdicts: Array) -> None:
    """Judge a shot by the outlook's unit along each of the angles."""
    shooter = world["units"][outlook["index"]]
    gun = arena["guns"][shooter["weapon"]]
    speed, height = gun["bullet_speed"] * arena["tick_seconds"], arena["unit_height"] / 2
    for ray in range(len(angles)):
        dx, dy = speed * math.cos(angles[ray]), speed * math.sin(angles[ray])
        box = square(shooter["x"], shooter["y"] + height, gun["bullet_size"])
        end, mined = flight_time(arena, box, dx, dy, outlook["depth"]), False
        for index in range(world["mine_count"]):
            mine = world["mines"][index]
            when = contact(box, dx, dy, mine_box(arena, mine["x"], mine["y"]), end)
            if when < end:
                end, mined = when, True
        _judge(outlook, world, arena, (box, dx, dy, end), mined, verdicts[ray])


@kernel
def _judge(
    outlook: Record, world: Record, arena: Record, flight: Flight, mined: bool, verdict: Record
) -> None:
    verdict["sure"] = verdict["sure_harm"] = np.inf
    verdict["possible"] = verdict["possible_harm"] = 0.0
    for track in range(MOVES):
        gain, sure_harm, possible_harm = _outcome(outlook, world, arena, flight, mined, track)
        verdict["sure"] = min(verdict["sure"], gain)
        verdict["possible"] += gain / MOVES
        verdict["sure_harm"] = min(verdict["sure_harm"], sure_harm)
        verdict["possible_harm"] += possible_harm / MOVES
    verdict["reckless"] = verdict["sure_harm"] > arena["kill_score"] >= verdict["sure"]


@kernel
def _outcome(
    outlook: Record, world: Record, arena: Record, flight: Flight, mined: bool, track: int
) -> tuple[float, float, float]:
    """With the enemies on one track: their loss, and ours if we flee and if we do not."""
    box, dx, dy, end = flight
    shooter = world["units"][outlook["index"]]
    gun = arena["guns"][shooter["weapon"]]
    end, victim = _first_victim(outlook, world, arena, flight, track)
    radius, blast_damage = gun["explosion_radius"], gun["explosion_damage"]
    if mined and victim == NOTHING:
        radius = max(radius, arena["mine_explosion_radius"])
        blast_damage += arena["mine_explosion_damage"]
    explodes = radius > 0 and end <= outlook["depth"]
    blast = square((box[0] + box[2]) / 2 + dx * end, (box[1] + box[3]) / 2 + dy * end, 2 * radius)
    gain = sure_harm = possible_harm = 0.0
    for index in range(world["unit_count"]):
        unit, direct = world["units"][index], gun["damage"] if index == victim else 0
        ours = unit["side"] == shooter["side"]
        caught = explodes and _is_in(outlook, arena, blast, index, EXPECTED if ours else track, end)
        loss = _loss(arena, unit, direct + blast_damage * (caught or (explodes and direct > 0)))
        if not ours:
            gain += loss
            continue
        if loss < unit["health"]:
            loss += _WEAR * arena["kill_score"] * loss / unit["health"]
        trapped = caught
        for escape in range(MOVES):
            trapped = trapped and _is_in(outlook, arena, blast, index, escape, end)
        possible_harm += loss
        sure_harm += loss if trapped or direct > 0 else 0.0
    return gain, sure_harm, possible_harm


@inlined
def _first_victim(
    outlook: Record, world: Record, arena: Record, flight: Flight, track: int
) -> tuple[float, int]:
    box, dx, dy, end = flight
    side, victim = world["units"][outlook["index"]]["side"], NOTHING
    for index in range(world["unit_count"]):
        if index == outlook["index"]:
            continue
        if world["units"][index]["side"] == side:
            when = meeting(outlook, arena, index, wide(EXPECTED), box, dx, dy, end)
        else:
            # Start the bullet ahead, by what it gains on the enemy before that can react.
            now, then = outlook["tracks"][0, EXPECTED, index], outlook["tracks"][1, EXPECTED, index]
            x, y = dx - then["x"] + now["x"], dy - then["y"] + now["y"]
            ahead = shifted(box, x * REACTION, y * REACTION)
            when = REACTION + meeting(outlook, arena, index, track, ahead, dx, dy, end - REACTION)
        if when < end:
            end, victim = when, index
    return end, victim


@inlined
def _is_in(outlook: Record, arena: Record, blast: Box, index: int, track: int, time: float) -> bool:
    point = outlook["tracks"][max(math.floor(time - REACTION / 2), 0), track, index]
    return overlap(blast, unit_box(arena, point["x"], point["y"]))


@inlined
def _loss(arena: Record, unit: Record, damage: int) -> float:
    return float(damage if damage < unit["health"] else unit["health"] + arena["kill_score"])
