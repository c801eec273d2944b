"""The champion's overlays."""

import numpy as np

from botdojo.core.overlay import Canvas
from botdojo.core.shapes import Arrow, Circle, Dots, Heat, Line, Point
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.roaming import priority_field
from botdojo.games.ants.bots.champion.units import DEFEND, ESCORT, FOOD, FRONT, JOBS, RAID, SCOUT
from botdojo.games.ants.geometry import DOWN, RIGHT, STAY, Grid
from botdojo.games.ants.scene import tiles
from botdojo.search.grid import NONE, UNREACHED, path_to

FIELD_PERIOD = 10
"""The field is a number for each cell, so drawing it every turn would swell a replay."""
LONGEST_PATH = 40
MOST_PATHS = 60

_COLORS = {
    FOOD: "good",
    ESCORT: "good",
    DEFEND: "warn",
    RAID: "danger",
    SCOUT: "info",
    FRONT: "muted",
}


def draw_thoughts(draw: Canvas, colony: Colony) -> None:
    ants = colony.ants
    _targets(draw, colony)
    _battles(draw, colony)
    _symmetry(draw, colony)
    if colony.memory.turn % FIELD_PERIOD == 0:
        field = priority_field(colony) if colony.field is None else colony.field
        level = np.where(
            colony.memory.explored & ~colony.memory.water, np.log10(field + 1e-4), np.nan
        )
        draw(
            "(priority field)",
            Heat(level.round(1).reshape(-1, colony.info.cols).tolist(), alpha=0.45),
        )
    counts = np.bincount(ants["job"], minlength=len(JOBS)).tolist()
    draw.terms(**{f"{job} ants": count for job, count in zip(JOBS, counts, strict=True) if count})


def _targets(draw: Canvas, colony: Colony) -> None:
    ants = colony.ants[colony.having(*_COLORS)]
    for ant in ants[np.argsort(ants["job"], kind="stable")][:MOST_PATHS]:
        if colony.spread(ant["target"][None], LONGEST_PATH)[ant["cell"]] == UNREACHED:
            continue
        path = np.array(path_to(colony.wave.parent, ant["cell"])[::-1])
        # A path is cut where it crosses an edge of the board, and keeps only its corners.
        row, col = np.divmod(path, colony.info.cols)
        for part in np.split(path, np.flatnonzero(abs(np.diff(row)) + abs(np.diff(col)) > 1) + 1):
            if len(part) > 1:
                corners = part[np.r_[True, np.diff(part, 2) != 0, True]]
                shape = Arrow if part[-1] == ant["target"] else Line
                color, tip = _COLORS[ant["job"]], JOBS[ant["job"]]
                draw(
                    "targets",
                    shape(_centres(colony, corners), 0.12, color=color, alpha=0.7, tip=tip),
                )


def _battles(draw: Canvas, colony: Colony) -> None:
    ants = colony.ants[colony.ants["group"] != NONE]
    for group in np.unique(ants["group"]):
        members = ants[ants["group"] == group]
        tip = f"{len(members)} ants searched together, at a price of {members['price'].mean():.2f}"
        draw(
            "battles",
            Dots(_centres(colony, members["cell"]), 1.1, color="warn", alpha=0.25, tip=tip),
        )
    for ant, (x, y) in zip(ants, _centres(colony, ants["cell"]), strict=True):
        if ant["move"] != STAY:
            ahead = x + RIGHT[ant["move"]], y + DOWN[ant["move"]]
            draw("battles", Arrow([(x, y), ahead], 0.15, color="warn"))
    if len(foes := colony.enemies["cell"][colony.enemies["fighting"]]):
        tip = "an enemy that can join a fight"
        draw("battles", Dots(_centres(colony, foes), 0.8, color="muted", alpha=0.3, tip=tip))


def _symmetry(draw: Canvas, colony: Colony) -> None:
    mirrors = colony.mirrors
    if mirrors.water.any():
        draw("symmetry", tiles(mirrors.water.reshape(-1, colony.info.cols), "info", 0.3))
    for x, y in _centres(colony, np.flatnonzero(mirrors.hills)):
        draw("symmetry", Circle(x, y, 2.2, 0.25, color="info", tip="a hill, by symmetry"))


def _centres(colony: Colony, cells: Grid) -> list[Point]:
    row, col = np.divmod(cells, colony.info.cols)
    return list(zip((col + 0.5).tolist(), (row + 0.5).tolist(), strict=True))
