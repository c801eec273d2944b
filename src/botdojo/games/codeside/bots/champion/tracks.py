"""Tracks, made once a tick: where each unit can dodge to, and where each bullet will fly."""

import math

from botdojo.core.jit import Array, Record, entry, inlined, kernel
from botdojo.core.records import wide
from botdojo.games.codeside.bots.champion.outlook import (
    DROP,
    EXPECTED,
    JUMP,
    MAX_HAZARDS,
    MOVES,
    STAY,
)
from botdojo.games.codeside.bots.champion.room import measure
from botdojo.games.codeside.rules.geometry import (
    NEVER,
    Box,
    contact,
    gap,
    square,
    unit_box,
    wall_contact,
)
from botdojo.games.codeside.rules.movement import move, on_firm_ground
from botdojo.games.codeside.state import EXPLODED, FALL, NOTHING, TRIGGERED

HEADING_LASTS = 10
"""Ticks for which an enemy is expected to go on as it was going, at the least."""
LATE = 30
"""Ticks past the end of a plan for which a rocket is still followed."""
_EARLY_BLAST = 0.5
"""The chance that a rocket goes off on a unit that is expected in its way."""


@inlined
def steer(unit: Record, arena: Record, action: int) -> None:
    """Set a unit's action to a move.

    A falling unit does not hold `jump`. So it ends a tick on the ground where it lands, in the
    exact game as in the quick one, and can plant a mine there.
    """
    across = action % JUMP
    vertical = action % MOVES - across
    unit["velocity"] = (across - STAY) * arena["unit_max_horizontal_speed"]
    unit["jump"] = vertical == JUMP and unit["jump_state"] != FALL
    unit["jump_down"] = vertical == DROP


@kernel
def walk(unit: Record, action: int, crowd: Array, count: int, arena: Record, dt: float) -> None:
    """One step of the referee's own physics, as long as the caller likes."""
    steer(unit, arena, action)
    move(unit, crowd, count, arena, dt)


@inlined
def mark(point: Record, unit: Record, arena: Record) -> None:
    point["x"], point["y"], point["id"] = unit["x"], unit["y"], unit["id"]
    point["firm"] = on_firm_ground(unit, arena)


@entry
def lay_tracks(outlook: Record, world: Record, arena: Record, spare: Array) -> None:
    """`spare` is room for one unit."""
    tracks, unit = outlook["tracks"], spare[0]
    outlook["unit_count"] = world["unit_count"]
    for index in range(world["unit_count"]):
        for track in range(MOVES + 1):
            spare[0] = world["units"][index]
            mark(tracks[0, track, index], unit, arena)
            for time in range(outlook["depth"]):
                action = track
                if track == EXPECTED:
                    action = _expected_move(outlook, index, time)
                walk(unit, action, tracks[0, 0], wide(0), arena, arena["tick_seconds"])
                mark(tracks[time + 1, track, index], unit, arena)
                if track == EXPECTED:
                    measure(outlook["rooms"][time + 1, index], unit, arena)
    outlook["hazard_count"] = 0
    for index in range(world["mine_count"]):
        _add_mine(outlook, arena, world["mines"][index])
    for index in range(world["bullet_count"]):
        _add_bullet(outlook, arena, world["bullets"][index])


@inlined
def _expected_move(outlook: Record, index: int, time: int) -> int:
    heading: int = outlook["headings"][index]
    if time < HEADING_LASTS:
        return heading
    return heading % JUMP if time < outlook["heading_lasts"][index] else STAY


@kernel
def _add_mine(outlook: Record, arena: Record, mine: Record) -> None:
    """A mine that is not yet counting down is a hazard with no end."""
    if outlook["hazard_count"] < MAX_HAZARDS:
        counting = mine["state"] == TRIGGERED or mine["state"] == EXPLODED
        end = mine["timer"] / arena["tick_seconds"] if counting else NEVER
        hazard = _add(outlook, mine["x"], mine["y"] + arena["mine_height"] / 2, end)
        hazard["blast_radius"] = arena["mine_explosion_radius"]
        hazard["blast_damage"] = arena["mine_explosion_damage"]


@kernel
def _add_bullet(outlook: Record, arena: Record, bullet: Record) -> None:
    if outlook["hazard_count"] + 2 > MAX_HAZARDS:
        return
    gun, x, y = arena["guns"][bullet["weapon"]], bullet["x"], bullet["y"]
    dx, dy = bullet["vx"] * arena["tick_seconds"], bullet["vy"] * arena["tick_seconds"]
    box = square(x, y, gun["bullet_size"])
    end = flight_time(arena, box, dx, dy, outlook["depth"] + LATE * (gun["explosion_radius"] > 0))
    hazard = _add(outlook, x, y, end)
    hazard["dx"], hazard["dy"], hazard["size"] = dx, dy, gun["bullet_size"]
    hazard["owner"], hazard["damage"] = bullet["unit"], gun["damage"]
    if gun["explosion_radius"] == 0:
        return
    hazard["damage"] += gun["explosion_damage"]
    hazard["blast_radius"], hazard["blast_damage"] = (
        gun["explosion_radius"],
        gun["explosion_damage"],
    )
    early, victim = end, NOTHING
    for index in range(outlook["unit_count"]):
        point = outlook["tracks"][0, EXPECTED, index]
        if point["id"] != bullet["unit"]:
            when = meeting(outlook, arena, index, wide(EXPECTED), box, dx, dy, early)
            if when < early:
                early, victim = when, point["id"]
    if early < end:
        blast = _add(outlook, x + dx * early, y + dy * early, early)
        blast["blast_radius"], blast["victim"] = gun["explosion_radius"], victim
        blast["blast_damage"] = gun["explosion_damage"] * _EARLY_BLAST


@inlined
def _add(outlook: Record, x: float, y: float, end: float) -> Record:
    hazard = outlook["hazards"][outlook["hazard_count"]]
    outlook["hazard_count"] += 1
    hazard["x"], hazard["y"], hazard["end"] = x, y, end
    hazard["owner"] = hazard["victim"] = NOTHING
    hazard["dx"] = hazard["dy"] = hazard["size"] = hazard["damage"] = 0.0
    hazard["blast_radius"] = hazard["blast_damage"] = 0.0
    return hazard


@inlined
def shifted(box: Box, dx: float, dy: float) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


@kernel
def flight_time(arena: Record, box: Box, dx: float, dy: float, depth: int) -> float:
    """Exactly when a bullet meets a wall, or a time past the horizon."""
    for time in range(depth + 1):
        within = wall_contact(arena, shifted(box, dx * time, dy * time), dx, dy, 1.0)
        if within < NEVER:
            return time + within
    return depth + 1.0


@kernel
def meeting(
    outlook: Record,
    arena: Record,
    index: int,
    track: int,
    box: Box,
    dx: float,
    dy: float,
    end: float,
) -> float:
    """When a bullet meets a unit on one of its tracks; NEVER if not before `end`."""
    tracks = outlook["tracks"]
    closing = max(abs(dx), abs(dy)) + arena["top_speed"] * arena["tick_seconds"]
    time = 0
    while time < min(end, outlook["depth"]):
        now, then = tracks[time, track, index], tracks[time + 1, track, index]
        bullet, body = shifted(box, dx * time, dy * time), unit_box(arena, now["x"], now["y"])
        apart = math.floor(gap(bullet, body) / closing)
        if apart < 1:
            way_x, way_y = dx - (then["x"] - now["x"]), dy - (then["y"] - now["y"])
            within = contact(bullet, way_x, way_y, body, 1.0)
            if time + within < end:
                return time + within
        time += max(apart, 1)
    return NEVER
