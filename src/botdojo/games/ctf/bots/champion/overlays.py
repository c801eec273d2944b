"""What the champion thinks, as layers for the viewer."""

from collections.abc import Sequence

import numpy as np

from botdojo.core.jit import Array
from botdojo.core.overlay import Canvas
from botdojo.core.shapes import Arrow, Circle, Cone, Dots, Text, Tiles
from botdojo.games.ctf.bots.champion.roles import Sentry, Soldier, Staff
from botdojo.games.ctf.constants import WIDE_CONE

_SHADES = ".123456"
_HALF_RISK = 2.0
"""The risk that is drawn at half strength."""
_SPOT_CONE = 3.0


def draw(canvas: Canvas, staff: Staff, soldiers: Sequence[Soldier], plans: Array) -> None:
    atlas, intel = staff.atlas, staff.intel
    risk, zones = staff.risk.standing(), staff.risk.firing_zones()
    canvas("risk map", _shaded(staff, risk / (risk + _HALF_RISK), "ffd166"))
    canvas("exposure", _shaded(staff, atlas.exposure, "7cc4ff"))
    canvas("enemy firing zones", _shaded(staff, zones / (zones + _HALF_RISK), "ff5a5f"))
    hidden = [enemy.alive and not enemy.in_view for enemy in intel.seen.enemies]
    cells = np.unique(intel.particles["cell"][hidden])
    canvas("hidden enemies", Dots(list(map(atlas.centre, cells.tolist())), 0.2, color="danger"))
    for camp in intel.camps[intel.camps["habit"] > 0]:
        at, tip = (round(camp["x"], 1), round(camp["y"], 1)), f"manned: {camp['odds']:.0%}"
        canvas("ambush spots", Circle(*at, 0.8, 0.12, color="danger", tip=tip))
    for soldier, plan in zip(soldiers, plans, strict=True):
        if soldier.role is None:
            continue
        x, y = np.round(soldier.bot.position, 1).tolist()
        canvas(
            "roles", Text(x, round(y - 1.4, 1), soldier.role.label, 0.8, id=f"role{soldier.index}")
        )
        if ahead := plan["points"][plan["next"] : plan["count"]].round(1).tolist():
            canvas("routes", Arrow([(x, y), *ahead], 0.12, color="good", alpha=0.7))
        if isinstance(soldier.role, Sentry):
            spot = soldier.role.spot
            canvas(
                "ambush spots",
                Cone(*spot.at, _SPOT_CONE, round(spot.heading, 2), WIDE_CONE, 0.12, color="good"),
            )


def _shaded(staff: Staff, shares: Array, rgb: str) -> Tiles:
    """A map of numbers from 0 to 1. As tiles it is a quarter of a heat map's size."""
    levels = np.rint(shares * staff.atlas.walkable * (len(_SHADES) - 1)).astype(int)
    letters = staff.atlas.grid(np.frombuffer(_SHADES.encode(), np.uint8)[levels])
    colors = {shade: f"#{rgb}{24 * level:02x}" for level, shade in enumerate(_SHADES) if level}
    return Tiles([row.tobytes().decode() for row in letters], colors)
