"""The jobs that a bot can have. A role says where its bot is going, and proposes the next order."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from botdojo.core.jit import Array
from botdojo.games.ctf.bots.champion.assault import RALLY_DISTANCE, Assault
from botdojo.games.ctf.bots.champion.atlas import Aim
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.bots.champion.plans import Step
from botdojo.games.ctf.bots.champion.risk import Risk
from botdojo.games.ctf.bots.champion.routes import Router, shorten
from botdojo.games.ctf.bots.champion.spots import Spot, Spots
from botdojo.games.ctf.constants import FIRING_RANGE
from botdojo.games.ctf.protocol import Attack, BotInfo, Charge, Point

_ARRIVED = 0.6
_FACING_WELL = math.cos(0.12)
_SHORT_OF_FLAG = 0.6
_APPROACH_CELLS = 10
_SURE_RANGE = FIRING_RANGE - 1.5
_CLOSING_IN = 3.0
_BESIDE = 6.0
_LEAD_SECONDS = 3.0
HASTE = 0.1
"""The caution of a bot that is racing the enemy's carrier."""


class Staff:
    """What roles work with."""

    def __init__(self, intel: Intel) -> None:
        self.intel, self.atlas = intel, intel.atlas
        self.risk = Risk(intel)
        self.router = Router(intel.atlas)
        self.spots = Spots(intel, self.risk.base_in_range)
        self.assault = Assault(intel)
        self.convoy: list[Point] = []
        """The way that our carrier last planned."""
        self.convoy_time = -math.inf

    def tolls(self, bot: BotInfo, caution: float) -> Array:
        if not self.intel.params.risky_routes:
            return self.atlas.ground.tolls
        return 1 + caution * self.risk.from_point(bot.position)

    def way(self, bot: BotInfo, goal: Point, caution: float = 1.0) -> list[Point]:
        return self.router.way(bot.position, goal, self.tolls(bot, caution))


class Role(ABC):
    label: str
    roams: ClassVar[bool] = False
    """Whether the bot may leave its way to go for a kill."""

    @abstractmethod
    def goal(self, staff: Staff) -> Point: ...

    @abstractmethod
    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        """None if the bot is as it should be."""

    def is_urgent(self, bot: BotInfo, staff: Staff) -> bool:
        """Whether to interrupt the bot, even though its goal is the same."""
        return False

    def _face(self, bot: BotInfo, direction: Point) -> Step | None:
        """A walk of no length, which leaves the bot idle and looking that way."""
        (x, y), (dx, dy) = bot.position, direction
        if dx * bot.facing[0] + dy * bot.facing[1] >= _FACING_WELL * math.hypot(dx, dy):
            return None
        return Attack(
            bot.name, [(x, y)], (x + FIRING_RANGE * dx, y + FIRING_RANGE * dy), self.label
        )


@dataclass
class Carrier(Role):
    """Brings the flag home by the safest way."""

    label = "carrier"

    def goal(self, staff: Staff) -> Point:
        return staff.atlas.ours.score

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        staff.convoy = staff.way(bot, self.goal(staff), staff.intel.params.carrier_caution)
        staff.convoy_time = staff.intel.seen.time
        return Charge(bot.name, staff.convoy, self.label)


@dataclass
class Escort(Role):
    """Runs with the carrier. Whoever shoots one of the two is shot by the other."""

    label = "escort"
    roams = True

    def goal(self, staff: Staff) -> Point:
        return staff.atlas.ours.score

    def is_urgent(self, bot: BotInfo, staff: Staff) -> bool:
        seen = staff.intel.seen
        beside = math.dist(bot.position, seen.enemy_flag.position) < _BESIDE
        return beside and staff.convoy_time == seen.time

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        if self.is_urgent(bot, staff):
            return Charge(bot.name, staff.convoy, self.label)
        goal, distance = self.goal(staff), staff.atlas.distance
        left = distance(bot.position, goal)
        ahead = [point for point in staff.convoy if distance(point, goal) < left]
        return Charge(bot.name, ahead, self.label) if ahead and left > _BESIDE else None


@dataclass
class Runner(Role):
    """Goes for the enemy's flag, stopping short to wait for the others if it is defended."""

    label = "runner"
    roams = True

    def goal(self, staff: Staff) -> Point:
        return staff.intel.seen.enemy_flag.position

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        if not staff.assault.must_wait(bot):
            tolls = staff.tolls(bot, 1.0) + staff.assault.detour_tolls()
            way = staff.router.way(bot.position, self.goal(staff), tolls)
            return Charge(bot.name, shorten(bot.position, way, _SHORT_OF_FLAG), self.label)
        if staff.assault.has_gathered(bot):
            return None
        way = shorten(bot.position, staff.way(bot, self.goal(staff)), RALLY_DISTANCE)
        return Charge(bot.name, way, "gather")


@dataclass
class SecondRunner(Role):
    """Waits at the enemy flag's home for it to come back, watching the way from their base."""

    label = "second runner"

    def goal(self, staff: Staff) -> Point:
        return staff.atlas.theirs.flag

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        home, atlas = self.goal(staff), staff.atlas
        if math.dist(bot.position, atlas.centre(atlas.cell(home))) > 2 * _ARRIVED:
            return Charge(bot.name, staff.way(bot, home), self.label)
        approach = atlas.shortest_way(atlas.theirs.base_centre, Aim.THEIR_FLAG)
        x, y = atlas.centre(approach[-_APPROACH_CELLS:][0])
        return self._face(bot, (x - bot.position[0], y - bot.position[1]))


@dataclass
class Sentry(Role):
    """Stands at an ambush spot. The label tells guards, ambushers and goalkeepers apart."""

    label: str
    spot: Spot
    caution: float = 1.0

    def goal(self, staff: Staff) -> Point:
        return self.spot.at

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        if math.dist(bot.position, self.spot.at) > _ARRIVED:
            return Charge(bot.name, staff.way(bot, self.spot.at, self.caution), f"to {self.label}")
        return self._face(bot, self.spot.direction)


@dataclass
class Hunter(Role):
    """Kills an enemy, from the cheapest cell to reach that can shoot at it.

    The risk map makes that a cell outside its cone wherever there is one. An enemy on the move is
    hunted where it is going to be.
    """

    enemy: int
    label = "hunter"
    roams = True

    def goal(self, staff: Staff) -> Point:
        return staff.intel.ahead_of(self.enemy, _LEAD_SECONDS)

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        atlas, prey = staff.atlas, self.goal(staff)
        tolls = staff.tolls(bot, 1.0)
        costs = staff.router.costs(bot.position, tolls)
        cells = atlas.seen_from(atlas.cell(prey))
        cells = cells[(atlas.within(prey, _SURE_RANGE) & atlas.walkable)[cells]]
        if not len(cells):
            return Charge(bot.name, [prey], self.label)
        # The bot will be standing there for about as long as it takes to run this far.
        cell = int(cells[np.argmin(costs[cells] + 2 * _CLOSING_IN * tolls[cells])])
        way = staff.router.way_to(cell, tolls)
        closer = shorten(way[-1], [prey], max(math.dist(way[-1], prey) - _CLOSING_IN, 0.0))
        if math.dist(bot.position, way[-1]) < _CLOSING_IN:
            return Attack(bot.name, [way[-1], *closer], prey, self.label)
        return Charge(bot.name, way + closer, self.label)


@dataclass
class Roamer(Role):
    """A hunter with no prey. It makes the round of the places that enemies must come to."""

    stop: int
    label = "roamer"
    roams = True

    def goal(self, staff: Staff) -> Point:
        ours, theirs = staff.atlas.ours, staff.atlas.theirs
        places = theirs.flag, theirs.score, ours.score, ours.flag
        return places[self.stop % len(places)]

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        if staff.atlas.distance(bot.position, self.goal(staff)) < _CLOSING_IN:
            self.stop += 1
        return Charge(bot.name, staff.way(bot, self.goal(staff)), self.label)


@dataclass
class Interceptor(Role):
    """Runs to a point ahead of the enemy who has our flag, and from there at it."""

    point: Point
    label = "interceptor"
    roams = True

    def goal(self, staff: Staff) -> Point:
        return self.point

    def propose(self, bot: BotInfo, staff: Staff) -> Step | None:
        (x, y), thief = bot.position, staff.intel.seen.flag.position
        if math.dist(bot.position, self.point) < _CLOSING_IN:
            return self._face(bot, (thief[0] - x, thief[1] - y))
        way = staff.way(bot, self.point, HASTE)
        closer = shorten(way[-1], [thief], max(math.dist(way[-1], thief) - 1, 0.0))
        return Charge(bot.name, way + closer, self.label)


@dataclass(eq=False)
class Soldier:
    """One of our bots, with what the commander remembers about it."""

    index: int
    bot: BotInfo
    role: Role | None = None
    heading_for: Point | None = None
    """Its role's goal when it was last given an order."""
    just_freed: bool = False
