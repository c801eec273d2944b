"""A snapshot as shapes: the whole truth, or what one commander knew."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from botdojo.core.playback import Stage
from botdojo.core.shapes import (
    Box,
    Circle,
    Fog,
    Line,
    Polygon,
    Shape,
    Sight,
    Text,
    Tiles,
    seat_color,
)
from botdojo.games.ctf.constants import (
    FIRING_RANGE,
    FLAG_REACH,
    LOW,
    NARROW_CONE,
    RAISED_FLAG_REACH,
    TICK,
    WIDE_CONE,
    EventType,
    State,
)
from botdojo.games.ctf.level import Level, Point
from botdojo.games.ctf.snapshot import UNIT, Snapshot, TeamRow, seconds, team_of
from botdojo.games.ctf.state import NOBODY

_SHADOW = 0.3
_BODY = 0.75
"""Bots are drawn larger than they are."""
_GHOST_SECONDS = 10.0
_CENTIMETRE = UNIT // 100
_CONES, _ORDERS = "view cones", "(orders)"
_LOOKS = (round(WIDE_CONE, 3), 0.07), (round(NARROW_CONE, 3), 0.14)
"""A cone's spread and opacity, wide and narrow."""
_STATE_NAMES = {state: state.name.lower().replace("_", " ") for state in State}
_KEPT_FIGURES = 512
"""Bots stand still, and each view of a frame shows the same ones."""

_Pose = tuple[int, int, int, int, State, int]
"""A bot's place and facing in a snapshot's units, its state, and whether its cone is narrow."""


class _Figure(NamedTuple):
    eye: tuple[float, float, float, float]
    cone: Shape
    body: list[Shape]


class Painter:
    """Teams go by their seats' names and colours, not as Red and Blue. `Red3` is its "bot 3"."""

    def __init__(self, level: Level, seat_names: Sequence[str]) -> None:
        self.level = level
        self._owners = [seat_names[team_of(team)] for team in (0, 1)]
        self._teams = [team for team, side in enumerate(level.sides) for _ in range(side.bots)]
        self.names = [f"bot {number}" for side in level.sides for number in range(side.bots)]
        self.full_names = [f"{self._owners[self.team(i)]}'s {n}" for i, n in enumerate(self.names)]
        self._figure = functools.lru_cache(_KEPT_FIGURES)(self._draw_figure)

    def stage(self) -> Stage:
        level = self.level
        shapes: list[Shape] = [
            *self._shadows(),
            Tiles(level.rows, {"1": "block/dark", "2": "block", "4": "wall"}),
            *(
                Box(x + 0.1, y + 0.1, 0.8, 0.8, 0.08, color="wall", tip="Low: stops feet, not fire")
                for y, x in np.argwhere(level.heights == LOW).tolist()
            ),
        ]
        for team, (name, side) in enumerate(zip(self._owners, level.sides, strict=True)):
            (left, top), (right, bottom) = side.base
            area, color = (left, top, right - left, bottom - top), _color(team)
            shapes += [
                Box(*area, corner=0.5, color=color, alpha=0.13, tip=f"{name}'s base"),
                Box(*area, 0.1, 0.5, color=color, alpha=0.5),
                Circle(*side.flag, FLAG_REACH, 0.12, color=color, alpha=0.6),
                Circle(*side.score, RAISED_FLAG_REACH, color=color, alpha=0.25),
                Text(*side.score, "+1", 1.5, color=color, tip=f"{name} scores here"),
            ]
        return Stage(
            *(level.width, level.height, shapes),
            turns_per_second=1 / TICK,
            fog=True,
            opaque=["".join(row) for row in np.where(level.heights > LOW, "#", " ").tolist()],
            layers=[_CONES, _ORDERS],
        )

    def scene(self, recent: Sequence[Snapshot], viewer: int | None) -> list[Shape]:
        """The last of some snapshots, with the shots of them all. `viewer` is a team."""
        now = recent[-1]
        figures, ghosts, eyes = [], [], []
        for index, bot in enumerate(now.bots):
            if bot.state == State.DEAD:
                continue
            if viewer is None or viewer == self._teams[index]:
                pose = bot.x, bot.y, bot.face_x, bot.face_y, bot.state, bot.narrow
                figures.append(self._figure(index, pose, now.labels[index]))
                eyes.append(figures[-1].eye)
            elif bot.known_frame == now.frame:
                known = bot.known_x, bot.known_y, bot.known_face_x, bot.known_face_y
                narrow = bot.known_state == State.DEFENDING
                figures.append(self._figure(index, (*known, bot.known_state, narrow), ""))
            else:
                ghosts.append(self._ghost(now, index))
        shapes = [*self._aims(now)] if viewer is None else [Fog(eyes, color="fog"), *ghosts]
        shapes += [figure.cone for figure in figures]
        for age, snapshot in enumerate(reversed(recent)):
            if snapshot.events:
                shapes += self._shots(snapshot, viewer, alpha=1 - age / len(recent))
        for figure in figures:
            shapes += figure.body
        for team, row in enumerate(now.teams):
            shapes += _flag(row, team, self._owners[team])
        return shapes

    def _shadows(self) -> Iterator[Shape]:
        for y, row in enumerate(self.level.rows):
            for wall in re.finditer("[24]+", row):
                width = min(len(wall[0]), self.level.width - wall.start() - _SHADOW)
                depth = min(1, self.level.height - y - _SHADOW)
                yield Box(wall.start() + _SHADOW, y + _SHADOW, width, depth, color="floor/dark")

    def team(self, index: int) -> int:
        return self._teams[index]

    def _place(self, now: Snapshot, index: int, viewer: int | None) -> Point:
        """Where a bot is, as far as the viewer knows."""
        bot = now.bots[index]
        known = viewer in (None, self._teams[index])
        return _at(bot.x, bot.y) if known else _at(bot.known_x, bot.known_y)

    def _draw_figure(self, index: int, pose: _Pose, order: str) -> _Figure:
        (x, y), (state, narrow) = _at(pose[0], pose[1]), pose[4:]
        heading, color = round(math.atan2(pose[3], pose[2]), 2), _color(self._teams[index])
        muzzle = round(x + 1.1 * math.cos(heading), 2), round(y + 1.1 * math.sin(heading), 2)
        tip = f"{self.full_names[index]}: {_STATE_NAMES[state]}" + (order and f"\norder: {order}")
        body: list[Shape] = [
            Line([(x, y), muzzle], 0.28, color=f"{color}/light", id=f"g{index}"),
            Circle(x, y, _BODY, color=color, id=f"b{index}", tip=tip),
        ]
        if state in (State.TAKING_ORDERS, State.HOLDING):
            body.append(Circle(x, y, _BODY / 2, color="floor", id=f"f{index}"))
        if order:
            below, light = round(y + 1.4, 2), f"{color}/light"
            body.append(Text(x, below, order, 0.8, color=light, layer=_ORDERS, id=f"o{index}"))
        spread, alpha = _LOOKS[bool(narrow)]
        view = x, y, FIRING_RANGE, heading, spread
        cone = Sight(*view, color=color, alpha=alpha, layer=_CONES, id=f"c{index}")
        return _Figure((x, y, heading, spread), cone, body)

    def _aims(self, now: Snapshot) -> Iterator[Shape]:
        for index, bot in enumerate(now.bots):
            if bot.state == State.SHOOTING and bot.target != NOBODY:
                aim = [self._place(now, index, None), self._place(now, bot.target, None)]
                yield Line(aim, 0.06, color=_color(self._teams[index]), alpha=0.7, id=f"a{index}")

    def _ghost(self, now: Snapshot, index: int) -> Shape:
        bot = now.bots[index]
        age = seconds(now.frame - bot.known_frame)
        return Circle(
            *_at(bot.known_x, bot.known_y),
            _BODY,
            0.12,
            color=_color(self.team(index)),
            alpha=round(min(max(1 - age / _GHOST_SECONDS, 0.2), 1), 2),
            tip=f"{self.full_names[index]}, seen {age:.1f} s ago",
        )

    def _shots(self, then: Snapshot, viewer: int | None, alpha: float) -> Iterator[Shape]:
        for event in then.events:
            if event.type == EventType.KILLED:
                gun, body = (
                    self._place(then, i, viewer) for i in (event.instigator, event.subject)
                )
                color = _color(self.team(event.instigator))
                yield Line([gun, body], 0.18, color=f"{color}/light", alpha=alpha)
                yield Circle(*body, 2 - alpha, 0.2, color="danger", alpha=alpha)


def _flag(row: TeamRow, team: int, owner: str) -> list[Shape]:
    x, y = _at(row.flag_x, row.flag_y)
    cloth = [(x, y - 2.4), (x + 1.7, y - 1.8), (x, y - 1.2)]
    tip = f"{owner}'s flag"
    if row.carrier == NOBODY and row.flag_timer:
        tip += f"\ngoes home in {seconds(row.flag_timer):.0f} s"
    return [
        Line([(x, y), cloth[0]], 0.16, id=f"pole{team}"),
        Polygon(cloth, color=_color(team), id=f"flag{team}", tip=tip),
    ]


@functools.cache
def _color(team: int) -> str:
    return seat_color(team_of(team))


def _at(x: int, y: int) -> Point:
    """To the centimetre, which keeps scenes small."""
    return (x + _CENTIMETRE // 2) // _CENTIMETRE / 100, (y + _CENTIMETRE // 2) // _CENTIMETRE / 100
