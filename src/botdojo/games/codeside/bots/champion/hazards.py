"""What bullets and blasts do to a rollout. Dodging has no other code: it falls out of this."""

from botdojo.core.jit import Record, inlined, kernel
from botdojo.games.codeside.bots.champion.outlook import (
    DAMAGE,
    MINEFIELD,
)
from botdojo.games.codeside.bots.champion.room import measure, reach, run_in
from botdojo.games.codeside.bots.champion.tracks import LATE, shifted
from botdojo.games.codeside.rules.geometry import (
    NEVER,
    contact,
    gap,
    grown,
    square,
    unit_box,
)

_GRAZE = 0.15
"""The quick model can be a tick's way off, so passing a hazard this closely is not safe."""
_GRAZE_COST = 0.3
_BLAST_DOUBT = 0.06
"""Tiles further to keep from a blast for each tick until it, in which the way may be barred."""
_LATER_DAMAGE = 0.01
"""How much less a hit matters for each tick that is left to find a way round it."""


@kernel
def meet_hazards(outlook: Record, arena: Record, rollout: Record, time: int) -> None:
    unit = rollout["unit"]
    before = unit_box(arena, unit["x"] - unit["dx"], unit["y"] - unit["dy"])
    for index in range(outlook["hazard_count"]):
        hazard = outlook["hazards"][index]
        left = hazard["end"] - time
        if left < 0 or rollout["hit"] >> index & 1 or hazard["victim"] == unit["id"]:
            continue
        x, y = hazard["x"] + hazard["dx"] * time, hazard["y"] + hazard["dy"] * time
        if hazard["size"] > 0 and hazard["owner"] != unit["id"]:
            bullet, span = square(x, y, hazard["size"]), min(left, 1.0)
            dx, dy = hazard["dx"] - unit["dx"], hazard["dy"] - unit["dy"]
            if contact(bullet, dx, dy, grown(before, _GRAZE), span) < NEVER:
                struck = contact(bullet, dx, dy, before, span) < NEVER
                _suffer(arena, rollout, index, hazard["damage"], 1 if struck else _GRAZE_COST, time)
        if hazard["end"] == NEVER:
            if gap(square(x, y, 2 * hazard["blast_radius"]), before) < 0:
                rollout["terms"][MINEFIELD] -= 1 / outlook["depth"]
        elif left < 1 and hazard["blast_radius"] > 0 and not rollout["hit"] >> index & 1:
            x, y = x + hazard["dx"] * left, y + hazard["dy"] * left
            body = shifted(before, unit["dx"] * left, unit["dy"] * left)
            clear = gap(square(x, y, 2 * hazard["blast_radius"]), body)
            _meet_blast(arena, rollout, hazard, index, clear, time)


@kernel
def meet_late_blasts(outlook: Record, arena: Record, rollout: Record) -> None:
    """At the end of a plan, charge the blasts to come that the unit has no room to leave."""
    unit, room, depth = rollout["unit"], rollout["room"], outlook["depth"]
    for index in range(outlook["hazard_count"]):
        hazard = outlook["hazards"][index]
        end, radius = hazard["end"], hazard["blast_radius"]
        if radius > 0 and depth <= end <= depth + LATE and not rollout["hit"] >> index & 1:
            measure(room, unit, arena)
            x, y = hazard["x"] + hazard["dx"] * end, hazard["y"] + hazard["dy"] * end
            left, low, right, high = reach(room, run_in(arena, end - depth))
            blast, body = square(x, y, 2 * radius), unit_box(arena, unit["x"], unit["y"])
            clear = max(
                gap(blast, shifted(body, left, low)), gap(blast, shifted(body, right, high))
            )
            _meet_blast(arena, rollout, hazard, index, clear, depth)


@inlined
def _meet_blast(
    arena: Record, rollout: Record, hazard: Record, index: int, clear: float, time: int
) -> None:
    """The unit is so many tiles `clear` of the blast."""
    doubt = 1 - clear / (2 * _GRAZE + _BLAST_DOUBT * time)
    if doubt > 0:
        share = 1 if clear < 0 else _GRAZE_COST * doubt
        _suffer(arena, rollout, index, hazard["blast_damage"], share, time)


@kernel
def _suffer(
    arena: Record, rollout: Record, index: int, damage: float, share: float, time: int
) -> None:
    """Charge a `share` of a hazard's damage: all of it for a hit, and less for a near miss."""
    unit, bit = rollout["unit"], 1 << index
    cost = damage + (arena["kill_score"] if 0 < unit["health"] <= damage else 0)
    if share == 1:
        rollout["hit"] |= bit
        unit["health"] -= int(damage)
    if rollout["grazed"] & bit:
        share = max(share - _GRAZE_COST, 0.0)
    rollout["grazed"] |= bit
    rollout["terms"][DAMAGE] -= cost * share * (1 - _LATER_DAMAGE * time)
