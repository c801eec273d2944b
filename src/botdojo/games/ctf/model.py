"""The forward model: a match that Python can give orders to, run and look at.

    world = World.from_observation(observation)     # enemies stand where they were last seen
    world.issue(Charge("Blue0", [(40, 25)]))
    deaths = [event for event in world.run(3.0) if event.type == EventType.KILLED]

Compiled code can call `rules.orders.issue` and `rules.frame.advance` on `world.match` itself.
"""

import copy
import functools
import itertools
import random
from typing import Any

import numpy as np

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.games.ctf import wire
from botdojo.games.ctf.briefing import Briefing
from botdojo.games.ctf.constants import (
    FIRST_FLAG_RETURN,
    FRAMES_PER_SECOND,
    FRAMES_PER_TICK,
    SPAWN_CLEARANCE,
    VIEW_DISTANCE,
    EventType,
    State,
)
from botdojo.games.ctf.level import Level, Point
from botdojo.games.ctf.protocol import Attack, Charge, Defend, Move, Observation, Order
from botdojo.games.ctf.rules.frame import advance, start
from botdojo.games.ctf.rules.ground import lay_ground
from botdojo.games.ctf.rules.orders import issue
from botdojo.games.ctf.rules.staging import put
from botdojo.games.ctf.snapshot import UNIT, BotRow, EventRow, Snapshot, TeamRow
from botdojo.games.ctf.state import MATCH, NOBODY

KINDS = {
    Move: State.MOVING,
    Charge: State.CHARGING,
    Attack: State.ATTACKING,
    Defend: State.DEFENDING,
}
"""The state that each order leads to."""
_SPAWN_TRIES = 100


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)


@functools.lru_cache(maxsize=1)
def _shared_ground(level: Level) -> Any:
    return lay_ground(level.heights)


class World:
    """A match at its start. `rng` draws the points where bots spawn."""

    def __init__(self, level: Level, rng: random.Random | None = None) -> None:
        self.level = level
        self.numbers = {name: index for index, name in enumerate(wire.bot_names(level))}
        self.ground = _shared_ground(level)
        self.match = np.zeros(1, MATCH)
        self._rng = rng or random.Random(0)
        self._events: list[EventRow] = []
        self._sheet = np.zeros((len(self.numbers), len(BotRow.__struct_fields__)), np.int64)
        self._team_sheet = np.zeros((2, len(TeamRow.__struct_fields__)), np.int64)
        self._set_up()
        start(self.match)
        self._collect_events()

    @classmethod
    def from_observation(cls, seen: Observation) -> World:
        """The match as a commander knows it. Orders and weapon timers are not among that, so
        defenders go on defending, and every other living bot is idle with its weapon ready."""
        world = cls(seen.level)
        s = world.match[0]
        s["frame"], s["wave_in"] = frames(seen.time), max(frames(seen.respawn_in), 1)
        for bot in seen.bots + seen.enemies:
            world.put(bot.name, bot.position, bot.facing, bot.state)
        for team, flag, score in (
            (seen.team, seen.flag, seen.score),
            (1 - seen.team, seen.enemy_flag, seen.enemy_score),
        ):
            row = s["teams"][team]
            row["score"], row["flag_timer"] = score, flag.respawn_timer
            row["flag_x"], row["flag_y"] = flag.position
            row["flag_home"] = flag.position == seen.level.sides[team].flag
            if flag.carrier is not None:
                row["carrier"] = world.numbers[flag.carrier]
                carrier = next(b for b in seen.bots + seen.enemies if b.name == flag.carrier)
                world.put(carrier.name, flag.position, carrier.facing, carrier.state)
        world._events.clear()
        return world

    def copy(self) -> World:
        twin = copy.copy(self)
        twin.match, twin._events, twin._rng = self.match.copy(), [], copy.copy(self._rng)
        return twin

    def bot(self, name: str) -> Record:
        """A bot's `state.BOT` record."""
        return self.match[0]["bots"][self.numbers[name]]

    def put(self, name: str, at: Point, facing: Point, state: State = State.IDLE) -> None:
        """Stand a bot at, or as near as it fits to, a point: dead, defending, or else idle."""
        pose = float(at[0]), float(at[1]), float(facing[0]), float(facing[1])
        if not np.isfinite(pose).all():
            raise ValueError(f"cannot put {name} at {at}, facing {facing}")
        put(self.match, self.ground.tight, self.numbers[name], pose, int(state))

    def issue(self, order: Order) -> None:
        look = order.look_at if isinstance(order, Attack) and order.look_at else (0.0, 0.0)
        if isinstance(order, Defend):
            watches = [(*direction, time) for direction, time in order.facing_directions or ()]
            points = np.array(watches, float).reshape(-1, 3)
        else:
            points = np.array(order.target, float).reshape(-1, 2)
        if not np.isfinite(points).all():
            raise ValueError(f"{order} holds a number that is not finite")
        index, kind = self.numbers[order.bot], int(KINDS[type(order)])
        look = float(look[0]), float(look[1])
        issue(self.match, self.ground.tight, self.ground.region, index, kind, points, look)

    def run(self, seconds: float) -> list[wire.Event]:
        """Play on, and return what happened."""
        before, left = len(self._events), frames(seconds)
        while left > 0:
            self.advance(min(left, FRAMES_PER_TICK))
            left -= FRAMES_PER_TICK
        return list(map(Briefing(self.level, 0).event, self._events[before:]))

    def advance(self, count: int) -> None:
        """Play at most a tick's frames."""
        advance(self.match, self.ground, count)
        self._collect_events()

    def observe(self, team: int) -> Observation:
        """What a commander would be told now. Events are told once, to whichever asks first."""
        snapshot = self.snapshot()
        data = wire.encode(Briefing(self.level, team).view(snapshot, snapshot.events))
        return Observation.of(self.level, wire.decode(data, wire.GameInfo))

    def snapshot(self) -> Snapshot:
        """The present state, with the events since the last call."""
        frame, wave_in = _tabulate(self.match, self._sheet, self._team_sheet)
        red, blue = itertools.starmap(TeamRow, self._team_sheet.tolist())
        events, self._events = self._events, []
        bots = list(itertools.starmap(BotRow, self._sheet.tolist()))
        return Snapshot(frame, wave_in, (red, blue), bots, events)

    def _set_up(self) -> None:
        s, first = self.match[0], 0
        s["wave_period"] = s["wave_in"] = frames(self.level.respawn)
        s["view_distance"], s["size"] = VIEW_DISTANCE, len(self.numbers)
        for number, (team, side) in enumerate(zip(s["teams"], self.level.sides, strict=True)):
            team["first"], team["end"] = first, first + side.bots
            team["base"] = np.ravel(side.base)
            team["home_x"], team["home_y"] = team["flag_x"], team["flag_y"] = side.flag
            team["goal_x"], team["goal_y"] = side.score
            team["flag_home"], team["flag_timer"], team["carrier"] = True, FIRST_FLAG_RETURN, NOBODY
            s["bots"]["team"][first : first + side.bots] = number
            first += side.bots
        s["bots"]["face_x"] = 1
        for index in range(first):
            self._draw_spawn_point(index)

    def _collect_events(self) -> None:
        s = self.match[0]
        if count := s["event_count"]:
            s["event_count"] = 0
            for kind, subject, instigator, frame in s["events"][:count].tolist():
                self._events.append(EventRow(EventType(kind), subject, instigator, frame))
                if kind == EventType.RESPAWNED:
                    self._draw_spawn_point(subject)

    def _draw_spawn_point(self, index: int) -> None:
        bot = self.match[0]["bots"][index]
        side = self.level.sides[bot["team"]]
        (left, top), (right, bottom) = side.base
        for _ in range(_SPAWN_TRIES):
            point = self._rng.uniform(left, right), self._rng.uniform(top, bottom)
            if self.level.is_free(point, SPAWN_CLEARANCE):
                break
        else:
            point = self._rng.choice(list(self.level.spawn_cells(side)))
        bot["spawn_x"], bot["spawn_y"] = point


@entry
def _tabulate(match: Array, bots: Array, teams: Array) -> tuple[int, int]:
    """Write the fields of each `BotRow` and `TeamRow`. Returns the frame and the next wave."""
    s = match[0]
    for index in range(s["size"]):
        bot, row = s["bots"][index], bots[index]
        row[0], row[1], row[2], row[3] = _pose(bot)
        row[4], row[5], row[6] = bot["state"], bot["narrow"], bot["target"]
        row[7], row[8] = bot["sees"], bot["perceives"]
        row[9], row[10], row[11], row[12] = _pose(bot["known"])
        row[13], row[14] = bot["known"]["state"], bot["known"]["frame"]
    for index in range(2):
        team, row = s["teams"][index], teams[index]
        row[0], row[3] = team["score"], team["carrier"]
        row[1], row[2] = round(team["flag_x"] * UNIT), round(team["flag_y"] * UNIT)
        row[4] = round(team["flag_timer"] * FRAMES_PER_SECOND)
    return s["frame"], s["wave_in"]


@kernel
def _pose(of: Record) -> tuple[int, int, int, int]:
    x, y = round(of["x"] * UNIT), round(of["y"] * UNIT)
    return x, y, round(of["face_x"] * UNIT), round(of["face_y"] * UNIT)
