"""What the champion shows the viewer, a layer for each idea."""

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.core.overlay import Canvas
from botdojo.core.shapes import Arrow, Box, Circle, Cone, Dots, Line, Point, Tiles
from botdojo.games.codeside.bots.champion.goals import Goal
from botdojo.games.codeside.bots.champion.gunner import Shot
from botdojo.games.codeside.bots.champion.outlook import EXPECTED, MOVES, TERMS
from botdojo.games.codeside.bots.champion.paths import PHASES, Atlas
from botdojo.games.codeside.bots.champion.stakes import kit
from botdojo.games.codeside.protocol import Observation, Unit
from botdojo.search.grid import NONE

_GOAL_COLORS = {"pack": "good", "weapon": "warn", "mine": "info"}
_DODGE_TICKS = 25
_GRAPH_RADIUS = 2
"""The whole graph in every tick would fill the replay, so only the part around a unit is drawn."""


def draw_terms(draw: Canvas, unit: Unit, weighted: Array) -> None:
    terms = zip(TERMS, weighted.round(2).tolist(), strict=True)
    draw.terms(**{f"unit {unit.id} {name}": value for name, value in terms if value})


def draw_tracks(draw: Canvas, outlook: Record, seen: Observation) -> None:
    """Plans, dodge tracks, bullet tracks, and how far each mine carrier's blast would reach."""
    tracks, middle = outlook["tracks"][: outlook["depth"] + 1], seen.properties.unit_height / 2
    for index, unit in enumerate(seen.units):
        ours = unit.player == seen.me
        if ours:
            draw("plan", Arrow(_points(tracks[::2, EXPECTED, index], middle), color="ink"))
        else:
            for track in range(MOVES):
                points = _points(tracks[:_DODGE_TICKS:6, track, index], middle)
                draw("(dodge tracks)", Line(points, 0.05, color="warn", alpha=0.5))
        reaches = [kit(unit, other, seen) for other in seen.units if other.player != unit.player]
        if (reach := max(reaches)).worth > 0:
            left, bottom = round(unit.x - reach.across, 2), round(unit.y + middle - reach.below, 2)
            size = (2 * reach.across, reach.above + reach.below)
            color = "good" if ours else "danger"
            tip = f"a blast is worth {reach.worth:.0f}"
            draw("blast reach", Box(left, bottom, *size, 0.04, color=color, alpha=0.6, tip=tip))
    for hazard in outlook["hazards"][: outlook["hazard_count"]]:
        time, radius = min(hazard["end"], outlook["depth"]), hazard["blast_radius"]
        x, y = hazard["x"] + hazard["dx"] * time, hazard["y"] + hazard["dy"] * time
        way = np.round([(hazard["x"], hazard["y"]), (x, y)], 2).tolist()
        draw("(bullet tracks)", Line(way, 0.04, color="danger", alpha=0.6))
        if radius:
            blast = Box(x - radius, y - radius, 2 * radius, 2 * radius, color="danger", alpha=0.12)
            draw("(bullet tracks)", blast)


def draw_way(draw: Canvas, atlas: Atlas, goal: Goal, node: int) -> None:
    """The path to a unit's goal, and the waypoints around it with their links."""
    if len(path := atlas.path(goal.field, node)) > 1:
        color = _GOAL_COLORS.get(goal.kind, "danger")
        draw("(path)", Arrow([atlas.centre(cell) for cell in path], color=color, tip=goal.kind))
    x, y = atlas.centre(node // PHASES)
    near = [
        cell
        for cell in np.flatnonzero(atlas.waypoints).tolist()
        if max(abs(atlas.centre(cell)[0] - x), abs(atlas.centre(cell)[1] - y)) <= _GRAPH_RADIUS
    ]
    draw("(waypoints)", Dots([atlas.centre(cell) for cell in near], 0.12, color="#b69cff"))
    for cell in near:
        links = atlas.links[cell * PHASES : cell * PHASES + 3]
        ends = np.unique(links[links != NONE] // PHASES).tolist()
        star = [atlas.centre(each) for end in ends if end != cell for each in (cell, end)]
        draw("(waypoints)", Line(star, 0.02, color="#b69cff", alpha=0.5))


def draw_gun(
    draw: Canvas, unit: Unit, shot: Shot | None, in_sight: Array, seen: Observation
) -> None:
    """What a unit sees, and its spread cone: green if all of it covers the enemy, red if none."""
    rows = np.where(in_sight.reshape(seen.level.width, -1).T, "x", " ")
    lit = ["".join(row).rstrip() for row in rows.tolist()]
    draw("(visibility)", Tiles(lit, {"x": "good"}, alpha=0.06))
    if shot:
        x, y = round(unit.x, 2), round(unit.y + seen.properties.unit_height / 2, 2)
        color = "good" if shot.coverage > 0.99 else "warn" if shot.coverage else "danger"
        length = round(float(np.hypot(shot.target[0] - x, shot.target[1] - y)), 2)
        tip = f"coverage {shot.coverage:.0%}"
        cone = Cone(x, y, length, shot.angle, 2 * shot.spread, color=color, alpha=0.12, tip=tip)
        draw("coverage", cone, Circle(*shot.target, 0.15, color=color))


def _points(track: Array, lift: float) -> list[Point]:
    return [(round(x, 2), round(y + lift, 2)) for x, y, _, _ in track.tolist()]
