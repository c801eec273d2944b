"""Who does what. Jobs are filled in order of importance, and a bot keeps its job while it can."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from botdojo.games.ctf.bots.champion.interception import intercept
from botdojo.games.ctf.bots.champion.roles import (
    Carrier,
    Escort,
    Hunter,
    Interceptor,
    Roamer,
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
_ESCORT_RANGE = 8.0
_SAFE_LEAD = 2
_LAST_PUSH = 0.6
"""The share of the match after which a team that does not lead sends its ambushers forward."""
_ALL_OUT_GUARDS = 0.35
"""What is left of the guards' share in an all-out attack."""
_LANE_PERIOD = 40.0
_LANE_NEAREST, _LANE_FARTHEST = 22.0, 45.0
"""How far from the enemy's base a lane is ambushed."""


class Allocator:
    def __init__(self, staff: Staff, soldiers: Sequence[Soldier]) -> None:
        self._staff, self._soldiers = staff, soldiers
        self._intel, self._atlas, self._params = staff.intel, staff.atlas, staff.intel.params
        self._free: list[Soldier] = []
        self._intercepted_at = self._lane_chosen_at = -math.inf
        self._lane = staff.atlas.theirs.flag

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
        self._man(self._ward(), self._guard_quota(alive), "guard")
        self._ambush_lane(alive)
        spare = self._set_aside(int(alive * self._params.roaming_share))
        self._raid()
        self._free += spare
        if self._params.roaming:
            self._roam()
        else:
            self._hold_enemy_flag()
        self._staff.assault.update([s.bot for s in self._soldiers if isinstance(s.role, Runner)])

    @property
    def _all_out(self) -> bool:
        """Fast waves refill a defence before a small raid is home, and make our deaths cheap."""
        seen = self._intel.seen
        return seen.level.respawn <= self._params.fast_waves and seen.score <= seen.enemy_score

    @property
    def _escorts(self) -> int:
        return len(self._soldiers) if self._all_out else self._params.escorts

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
        share = p.guard_share * (_ALL_OUT_GUARDS if self._all_out else 1)
        if p.play_the_score:
            lead = max(-1, min(seen.score - seen.enemy_score, _SAFE_LEAD))
            share += p.lead_shift * lead * (0.5 + seen.time / seen.level.duration)
        return round(alive * min(max(share, 0.0), 1.0))

    def _ambush_lane(self, alive: int) -> None:
        """Put sentries where most enemies pass, unless every bot is needed for a late goal."""
        seen, atlas, p = self._intel.seen, self._atlas, self._params
        late = seen.time > _LAST_PUSH * seen.level.duration
        if self._all_out or (p.play_the_score and late and seen.score <= seen.enemy_score):
            return
        if seen.time - self._lane_chosen_at > _LANE_PERIOD:
            from_base = atlas.distances(atlas.cell(atlas.theirs.base_centre))
            on_the_way = (from_base > _LANE_NEAREST) & (from_base < _LANE_FARTHEST)
            busiest = int(np.argmax(self._intel.lanes * on_the_way + atlas.walkable))
            self._lane, self._lane_chosen_at = atlas.centre(busiest), seen.time
        self._man(self._lane, int(alive * p.lane_share), "ambush")

    def _man(self, ward: Point, quota: int, label: str) -> None:
        """Post the nearest bots, but none that the next wave would beat to the place."""
        seen = self._intel.seen
        reinforcements = math.inf
        if not all(bot.alive for bot in seen.bots):
            run = self._atlas.distance(seen.side.base_centre, ward)
            reinforcements = seen.respawn_in * RUN_SPEED + run
        for soldier in self._nearest(ward, lambda role: _is_at(role, ward))[:quota]:
            if (
                _is_at(soldier.role, ward)
                or self._atlas.distance(soldier.bot.position, ward) <= reinforcements
            ):
                self._post(soldier, label, ward)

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
            self._escort(flag.position)
            self._hunt(self._atlas.ours.score)
            if self._all_out:  # They make for the carrier, to take the flag on if it falls.
                for soldier in list(self._free):
                    self._assign(soldier, Runner())
            if self._params.second_runner:
                for soldier in self._nearest(home, lambda role: isinstance(role, SecondRunner))[:1]:
                    self._assign(soldier, SecondRunner())
            self._hunt(home)
            return
        self._hunt(flag.position)
        runners = self._nearest(flag.position, lambda role: isinstance(role, Runner))
        if runners and self._atlas.distance(runners[0].bot.position, flag.position) < _AREA_HELD:
            del runners[1 + self._escorts :]
        for soldier in runners:
            self._assign(soldier, Runner())

    def _escort(self, carrier: Point) -> None:
        def gap(soldier: Soldier) -> float:
            loyalty = _LOYALTY * isinstance(soldier.role, Escort)
            return math.dist(soldier.bot.position, carrier) - loyalty

        for soldier in sorted(self._free, key=gap)[: self._escorts]:
            if gap(soldier) < _ESCORT_RANGE:
                self._assign(soldier, Escort())

    def _hunt(self, place: Point) -> None:
        """Send bots after the enemies who camp on a place, and those who hold one of ours."""
        seen, p = self._intel.seen, self._params
        holders = {
            name for s in self._free if s.bot.state == State.HOLDING for name in s.bot.seen_by
        }
        for index in self._intel.posted_enemies():
            enemy = seen.enemies[index]
            camps = p.hunters and math.dist(enemy.position, place) < FIRING_RANGE
            if camps or (p.break_holds and enemy.name in holders):
                self._send_hunters(Hunter(index), enemy.position)

    def _send_hunters(self, hunter: Hunter, prey: Point) -> None:
        sent = sum(s.role == hunter and s not in self._free for s in self._soldiers)
        for soldier in self._nearest(prey, lambda role: role == hunter)[: _HUNTERS_AN_ENEMY - sent]:
            self._assign(soldier, hunter)

    def _set_aside(self, count: int) -> list[Soldier]:
        """Keep some bots out of the raid: those that roam or hunt already, then the rearmost."""
        by_distance = self._nearest(self._atlas.theirs.flag, lambda role: False)
        by_distance.sort(key=lambda soldier: isinstance(soldier.role, Roamer | Hunter))
        spare = by_distance[::-1][:count]
        self._free = [soldier for soldier in self._free if soldier not in spare]
        return spare

    def _roam(self) -> None:
        """Chase every enemy in sight, moving or not. The rest go round the key places."""
        for index in self._intel.sighted_enemies():
            self._send_hunters(Hunter(index), self._intel.seen.enemies[index].position)
        for soldier in list(self._free):
            role = soldier.role
            self._assign(soldier, role if isinstance(role, Roamer) else Roamer(soldier.index))

    def _hold_enemy_flag(self) -> None:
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
        self._assign(soldier, Sentry(label, spot or spots.on_top_of(ward)))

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
            key=lambda s: distances[cell(s.bot.position)] - _LOYALTY * has_job(s.role),
        )


def _is_at(role: Role | None, ward: Point) -> bool:
    return isinstance(role, Sentry) and role.spot.ward == ward


def _is_intercepting(role: Role | None) -> bool:
    return isinstance(role, Interceptor) or (
        isinstance(role, Sentry) and role.label == "goalkeeper"
    )
