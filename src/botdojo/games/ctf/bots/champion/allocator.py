"""Who does what. Jobs are filled in order of importance, and a bot keeps its job while it can."""

import math
from collections.abc import Callable, Sequence

from botdojo.games.ctf.bots.champion.interception import intercept
from botdojo.games.ctf.bots.champion.roles import (
    Carrier,
    Hunter,
    Interceptor,
    Role,
    Runner,
    SecondRunner,
    Sentry,
    Soldier,
    Staff,
)
from botdojo.games.ctf.bots.champion.spots import Spot
from botdojo.games.ctf.constants import FIRING_RANGE, RUN_SPEED
from botdojo.games.ctf.protocol import Point, State

_LOYALTY = 12.0
"""The metres by which a bot must be nearer to take a job from the one who has it."""
_HUNTERS_AN_ENEMY = 2
_INTERCEPTION_PERIOD = 1.5
_CANDIDATES = 5
_AREA_HELD = 12.0
"""With a bot this near the enemy's flag, the rest need not run for it."""
_FETCHERS = 2
_SAFE_LEAD = 2


class Allocator:
    def __init__(self, staff: Staff, soldiers: Sequence[Soldier]) -> None:
        self._staff, self._soldiers = staff, soldiers
        self._intel, self._atlas, self._params = staff.intel, staff.atlas, staff.intel.params
        self._free: list[Soldier] = []
        self._intercepted_at = -math.inf

    def allocate(self) -> None:
        self._free = []
        for soldier in self._soldiers:
            if not soldier.bot.alive:
                soldier.role = None
            elif soldier.bot.flag:
                soldier.role = Carrier()
            else:
                self._free.append(soldier)
        alive = len(self._free)
        self._stop_thief()
        self._guard(self._guard_quota(alive))
        self._raid()
        self._lie_in_ambush()
        self._staff.assault.update([s.bot for s in self._soldiers if isinstance(s.role, Runner)])

    def _stop_thief(self) -> None:
        seen = self._intel.seen
        if not (seen.flag.carrier and self._params.interception):
            self._intercepted_at = -math.inf
            return
        rethink = seen.time - self._intercepted_at >= _INTERCEPTION_PERIOD
        if rethink:
            self._intercepted_at = seen.time
        wanted = self._params.interceptors
        for soldier in self._nearest(self._atlas.theirs.score, _is_intercepting)[:_CANDIDATES]:
            role = soldier.role
            if not (isinstance(role, Sentry) and role.spot.ward == self._atlas.theirs.score):
                if rethink:
                    role = intercept(soldier, self._staff, self._taken())
                elif not isinstance(role, Interceptor):
                    role = None
            if role and wanted:
                self._assign(soldier, role)
                wanted -= 1

    def _guard_quota(self, alive: int) -> int:
        """A share of the living, which grows with our lead, and the more so as time runs out."""
        seen, p = self._intel.seen, self._params
        share = p.guard_share
        if p.play_the_score:
            lead = max(-1, min(seen.score - seen.enemy_score, _SAFE_LEAD))
            share += p.lead_shift * lead * (0.5 + seen.time / seen.level.duration)
        return round(alive * min(max(share, 0.0), 1.0))

    def _guard(self, quota: int) -> None:
        ward, seen = self._ward(), self._intel.seen
        reinforcements = math.inf
        if not all(bot.alive for bot in seen.bots):
            run = self._atlas.distance(seen.side.base_centre, ward)
            reinforcements = seen.respawn_in * RUN_SPEED + run
        for soldier in self._nearest(ward, lambda role: _is_at(role, ward))[:quota]:
            if (
                _is_at(soldier.role, ward)
                or self._atlas.distance(soldier.bot.position, ward) <= reinforcements
            ):
                self._post(soldier, "guard", ward)

    def _ward(self) -> Point:
        """The enemy must pass our flag and its own score location: hold the one that suits us."""
        flag, atlas = self._intel.seen.flag, self._atlas
        home, goal = atlas.ours.flag, atlas.theirs.score
        if self._advantage(goal) > self._advantage(home) + self._params.goal_margin:
            return goal
        if (
            flag.carrier is None
            and flag.respawn_timer > atlas.distance(flag.position, home) / RUN_SPEED
        ):
            return flag.position
        return home

    def _advantage(self, place: Point) -> float:
        """How much sooner our waves get there than theirs."""
        atlas = self._atlas
        return atlas.distance(atlas.theirs.base_centre, place) - atlas.distance(
            atlas.ours.base_centre, place
        )

    def _raid(self) -> None:
        flag, home = self._intel.seen.enemy_flag, self._atlas.theirs.flag
        if flag.carrier:
            self._hunt(self._atlas.ours.score)
            if self._params.second_runner:
                for soldier in self._nearest(home, lambda role: isinstance(role, SecondRunner))[:1]:
                    self._assign(soldier, SecondRunner())
            self._hunt(home)
            return
        self._hunt(flag.position)
        runners = self._nearest(flag.position, lambda role: isinstance(role, Runner))
        if runners and self._atlas.distance(runners[0].bot.position, flag.position) < _AREA_HELD:
            del runners[_FETCHERS:]
        for soldier in runners:
            self._assign(soldier, Runner())

    def _hunt(self, place: Point) -> None:
        """Send bots after the enemies who are camping on a place, and those who hold one of ours."""
        if not self._params.hunters:
            return
        enemies = self._intel.seen.enemies
        for index in self._intel.posted_enemies():
            enemy, hunter = enemies[index], Hunter(index)
            holds = any(
                s.bot.state == State.HOLDING and enemy.name in s.bot.seen_by for s in self._free
            )
            if math.dist(enemy.position, place) < FIRING_RANGE or (
                holds and self._params.break_holds
            ):
                hunting = sum(s.role == hunter and s not in self._free for s in self._soldiers)
                for soldier in self._nearest(enemy.position, hunter.__eq__)[
                    : _HUNTERS_AN_ENEMY - hunting
                ]:
                    self._assign(soldier, hunter)

    def _lie_in_ambush(self) -> None:
        ward = self._atlas.theirs.flag
        for soldier in self._nearest(ward, lambda role: _is_at(role, ward)):
            self._post(soldier, "ambush", ward)

    def _post(self, soldier: Soldier, label: str, ward: Point) -> None:
        role = soldier.role
        if isinstance(role, Sentry) and role.spot.ward == ward:
            self._assign(soldier, role)
            return
        soldier.role, spots = None, self._staff.spots
        spot = spots.choose(ward, self._taken(), spots.travel_cost(soldier.bot.position, ward))
        self._assign(
            soldier,
            Sentry(label, spot or Spot(self._atlas.centre(self._atlas.cell(ward)), 0, ward)),
        )

    def _taken(self) -> list[Spot]:
        return [soldier.role.spot for soldier in self._soldiers if isinstance(soldier.role, Sentry)]

    def _assign(self, soldier: Soldier, role: Role) -> None:
        soldier.role = role
        self._free.remove(soldier)

    def _nearest(self, place: Point, has_job: Callable[[Role | None], bool]) -> list[Soldier]:
        """The free bots, by their distance from a place."""
        cell, distances = self._atlas.cell, self._atlas.distances(self._atlas.cell(place))
        return sorted(
            self._free,
            key=lambda s: distances[cell(s.bot.position)] - _LOYALTY * (has_job(s.role) is True),
        )


def _is_at(role: Role | None, ward: Point) -> bool:
    return isinstance(role, Sentry) and role.spot.ward == ward


def _is_intercepting(role: Role | None) -> bool:
    return isinstance(role, Interceptor) or (
        isinstance(role, Sentry) and role.label == "goalkeeper"
    )
