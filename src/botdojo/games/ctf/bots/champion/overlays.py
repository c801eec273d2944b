"""What the champion thinks, as layers for the viewer."""

from collections.abc import Sequence

import numpy as np

from botdojo.core.jit import Array
from botdojo.core.overlay import Canvas
from botdojo.core.shapes import Arrow, Cone, Dots, Text, Tiles
from botdojo.games.ctf.bots.champion.roles import Sentry, Soldier, Staff
from botdojo.games.ctf.constants import WIDE_CONE

_SHADES = ".1234"
_HALF_RISK = 2.0
"""The risk that is drawn at half strength."""
_SPOT_CONE = 3.0
_ROUTE_POINTS = 5
_EXPOSURE_SECONDS = 10.0
"""Exposure never changes, and a whole match of it would not fit in a replay's room for overlays."""
_PARTICLE_STRIDE = 3
_LIKELY_CAMP = 0.02


def draw(canvas: Canvas, staff: Staff, soldiers: Sequence[Soldier], plans: Array) -> None:
    _draw_maps(canvas, staff)
    for soldier, plan in zip(soldiers, plans, strict=True):
        if role := soldier.role:
            x, y = np.round(soldier.bot.position, 1).tolist()
            canvas("roles", Text(x, round(y - 1.5, 1), role.label, 0.9, id=str(soldier.index)))
            if ahead := plan["points"][plan["next"] : plan["count"]].round(1).tolist():
                canvas("routes", Arrow([(x, y), *ahead[:_ROUTE_POINTS]], color="good"))
            if isinstance(role, Sentry):
                cone = _SPOT_CONE, round(role.spot.heading, 1), round(WIDE_CONE, 2)
                canvas("(ambush spots)", Cone(*role.spot.at, *cone, 0.1, color="good"))


def _draw_maps(canvas: Canvas, staff: Staff) -> None:
    atlas, intel = staff.atlas, staff.intel
    risk, zones = staff.risk.standing(), staff.risk.firing_zones()
    canvas("(risk map)", _shaded(staff, risk / (risk + _HALF_RISK), "ffd166"))
    canvas("enemy firing zones", _shaded(staff, zones / (zones + 4 * _HALF_RISK), "ff5a5f"))
    if intel.seen.time < _EXPOSURE_SECONDS:
        canvas("(exposure)", _shaded(staff, atlas.exposure, "7cc4ff"))
    hidden = [enemy.alive and not enemy.in_view for enemy in intel.seen.enemies]
    cells = np.unique(intel.particles["cell"][hidden, ::_PARTICLE_STRIDE]).tolist()
    canvas("(hidden enemies)", Dots(list(map(atlas.centre, cells)), 0.25, color="danger"))
    camps = intel.camps[intel.camps["odds"] > _LIKELY_CAMP]
    canvas("(ambush spots)", Dots(np.c_[camps["x"], camps["y"]].round(1).tolist(), color="danger"))


def _shaded(staff: Staff, shares: Array, rgb: str) -> Tiles:
    """A map of numbers from 0 to 1. As tiles it is a quarter of a heat map's size."""
    levels = np.rint(shares * staff.atlas.walkable * (len(_SHADES) - 1)).astype(int)
    letters = staff.atlas.grid(np.frombuffer(_SHADES.encode(), np.uint8)[levels])
    colors = {shade: f"#{rgb}{30 * level:02x}" for level, shade in enumerate(_SHADES) if level}
    return Tiles([row.tobytes().decode().rstrip(".") for row in letters], colors)
