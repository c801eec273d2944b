"""A snapshot as shapes: the whole truth, or what one commander knew."""

import functools
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from botdojo.core.playback import Stage
from botdojo.core.shapes import Box, Circle, Line, Polygon, Shape, Text, Tiles, seat_color
from botdojo.games.ctf.cones import Cones
from botdojo.games.ctf.constants import (
    FLAG_REACH,
    LOW,
    RAISED_FLAG_REACH,
    TEAMS,
    TICK,
    EventType,
    State,
)
from botdojo.games.ctf.level import Level, Point
from botdojo.games.ctf.snapshot import UNIT, BotRow, Snapshot, seconds, team_of
from botdojo.games.ctf.state import NOBODY
from botdojo.games.ctf.wire import bot_names

_SHADOW = 0.3
_BODY = 0.65
"""Bots are drawn larger than they are."""
_GHOST_SECONDS = 10.0
_CENTIMETRE = UNIT // 100


class Painter:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.names = bot_names(level)
        self._cones = Cones(level)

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
        for team, (name, side) in enumerate(zip(TEAMS, level.sides, strict=True)):
            (left, top), (right, bottom) = side.base
            area, color = (left, top, right - left, bottom - top), _color(team)
            shapes += [
                Box(*area, corner=0.5, color=color, alpha=0.13, tip=f"{name}'s base"),
                Box(*area, 0.1, 0.5, color=color, alpha=0.5),
                Circle(*side.flag, FLAG_REACH, 0.12, color=color, alpha=0.6),
                Circle(*side.score, RAISED_FLAG_REACH, color=color, alpha=0.25),
                Text(*side.score, "+1", 1.5, color=color, tip=f"{name} scores here"),
            ]
        return Stage(level.width, level.height, shapes, turns_per_second=1 / TICK, fog=True)

    def scene(self, recent: Sequence[Snapshot], viewer: int | None) -> list[Shape]:
        """The last of some snapshots, with the shots of them all. `viewer` is a team."""
        now = recent[-1]
        living = [index for index, bot in enumerate(now.bots) if bot.state != State.DEAD]
        friends = [index for index in living if viewer in (None, self._team(index))]
        shown = [i for i in living if i in friends or now.bots[i].known_frame == now.frame]
        shapes: list[Shape] = []
        if viewer is not None:
            shapes.append(self._fog([now.bots[index] for index in friends]))
            shapes += (self._ghost(now, index) for index in living if index not in shown)
        shapes += (self._cone(now, index, viewer) for index in shown)
        for age, snapshot in enumerate(reversed(recent)):
            shapes += self._shots(snapshot, viewer, alpha=1 - age / len(recent))
        for index in shown:
            shapes += self._body(now, index, viewer)
        for team in 0, 1:
            shapes += _flag(now, team)
        shapes += (self._label(now, index) for index in friends if now.labels[index])
        return shapes

    def _shadows(self) -> Iterator[Shape]:
        for y, row in enumerate(self.level.rows):
            for wall in re.finditer("[24]+", row):
                width = min(len(wall[0]), self.level.width - wall.start() - _SHADOW)
                depth = min(1, self.level.height - y - _SHADOW)
                yield Box(wall.start() + _SHADOW, y + _SHADOW, width, depth, color="floor/dark")

    def _team(self, index: int) -> int:
        return int(index >= self.level.sides[0].bots)

    def _pose(self, now: Snapshot, index: int, viewer: int | None) -> tuple[Point, float, State]:
        """A bot's place, heading and state, as far as the viewer knows them."""
        bot = now.bots[index]
        if viewer in (None, self._team(index)):
            return _at(bot.x, bot.y), math.atan2(bot.face_y, bot.face_x), bot.state
        heading = math.atan2(bot.known_face_y, bot.known_face_x)
        return _at(bot.known_x, bot.known_y), heading, bot.known_state

    def _cone(self, now: Snapshot, index: int, viewer: int | None) -> Shape:
        at, heading, state = self._pose(now, index, viewer)
        friend = viewer in (None, self._team(index))
        narrow = bool(now.bots[index].narrow) if friend else state == State.DEFENDING
        points = self._cones.outline(at, heading, narrow)
        color, alpha = _color(self._team(index)), 0.14 if narrow else 0.07
        return Polygon(points, color=color, alpha=alpha, layer="view cones", id=f"cone{index}")

    def _fog(self, friends: Sequence[BotRow]) -> Shape:
        poses = [(b.position, math.atan2(b.face_y, b.face_x), bool(b.narrow)) for b in friends]
        cells = np.where(self._cones.unseen(poses), b"#", b".")
        return Tiles([row.tobytes().decode() for row in cells], {"#": "fog"}, layer="fog")

    def _ghost(self, now: Snapshot, index: int) -> Shape:
        bot = now.bots[index]
        age = seconds(now.frame - bot.known_frame)
        return Circle(
            *_at(bot.known_x, bot.known_y),
            _BODY,
            0.12,
            color=_color(self._team(index)),
            alpha=round(min(max(1 - age / _GHOST_SECONDS, 0.2), 1), 2),
            tip=f"{self.names[index]}, seen {age:.1f} s ago",
        )

    def _shots(self, then: Snapshot, viewer: int | None, alpha: float) -> Iterator[Shape]:
        for event in then.events:
            if event.type == EventType.KILLED:
                gun, body = (
                    self._pose(then, i, viewer)[0] for i in (event.instigator, event.subject)
                )
                color = _color(self._team(event.instigator))
                yield Line([gun, body], 0.18, color=f"{color}/light", alpha=alpha)
                yield Circle(*body, 2 - alpha, 0.2, color="danger", alpha=alpha)

    def _body(self, now: Snapshot, index: int, viewer: int | None) -> Iterator[Shape]:
        (x, y), heading, state = self._pose(now, index, viewer)
        color, target = _color(self._team(index)), now.bots[index].target
        if viewer is None and state == State.SHOOTING and target != NOBODY:
            aim = [(x, y), self._pose(now, target, viewer)[0]]
            yield Line(aim, 0.06, color=color, alpha=0.7, id=f"aim{index}")
        muzzle = round(x + 1.1 * math.cos(heading), 2), round(y + 1.1 * math.sin(heading), 2)
        yield Line([(x, y), muzzle], 0.28, color=f"{color}/light", id=f"gun{index}")
        tip = f"{self.names[index]}: {state.name.lower().replace('_', ' ')}"
        frozen = state in (State.TAKING_ORDERS, State.HOLDING)
        if viewer in (None, self._team(index)) and now.labels[index]:
            tip += f"\norder: {now.labels[index]}"
        yield Circle(x, y, _BODY + 0.15, color=f"{color}/dark", id=f"rim{index}")
        yield Circle(x, y, _BODY, color=color, id=f"bot{index}", tip=tip)
        if frozen:
            yield Circle(x, y, _BODY / 2, color="floor", id=f"frozen{index}", tip=tip)

    def _label(self, now: Snapshot, index: int) -> Shape:
        x, y = _at(now.bots[index].x, now.bots[index].y)
        color = f"{_color(self._team(index))}/light"
        y = round(y + 1.4, 2)
        return Text(x, y, now.labels[index], 0.8, color=color, layer="(orders)", id=f"label{index}")


def _flag(now: Snapshot, team: int) -> list[Shape]:
    row = now.teams[team]
    x, y = _at(row.flag_x, row.flag_y)
    cloth = [(x, y - 2.4), (x + 1.7, y - 1.8), (x, y - 1.2)]
    tip = f"{TEAMS[team]}'s flag"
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
