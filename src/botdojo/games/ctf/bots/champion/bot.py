"""The champion's tick: learn, hand out roles, collect their proposals, and let rollouts decide."""

import math

from botdojo.core.budget import Budget, Meter
from botdojo.games.ctf.bots.champion import overlays
from botdojo.games.ctf.bots.champion.allocator import Allocator
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.bots.champion.plans import Step
from botdojo.games.ctf.bots.champion.roles import Role, Sentry, Soldier, Staff
from botdojo.games.ctf.bots.champion.tactics import Tactics
from botdojo.games.ctf.bots.params import ChampionParams, OriginalParams
from botdojo.games.ctf.protocol import Action, Commander, EventType, Observation, State
from botdojo.games.ctf.sketch import sketch

_REVIEW_PERIOD = 4
"""Ticks between allocations, and between tries of a proposal that was turned down."""
_GUESSED_CAMPS = 4
_GUESSED_HABIT = 0.15
_DETOUR = 0.3
_SAME_GOAL = 3.0
_FREE = (State.IDLE, State.HOLDING)


class Champion(Commander):
    Params = ChampionParams
    params: ChampionParams

    def __init__(self) -> None:
        self._ticks = 0
        self._prepared = False

    @classmethod
    def warm_up(cls) -> None:
        bot, seen = cls.create(), sketch("R r . . \n . . b B").observe(0)
        bot.act(seen, Budget(nodes=10))
        bot.staff.way(seen.bots[0], seen.enemy_flag.position)

    def prepare(self, info: Observation, budget: Budget) -> None:
        self.intel = Intel(info, self.params, self.seed)
        self.staff = Staff(self.intel)
        self.soldiers = [Soldier(index, bot) for index, bot in enumerate(info.bots)]
        self._allocator = Allocator(self.staff, self.soldiers)
        self.tactics = Tactics(self.intel)
        self._prepared = True
        if self.params.guess_camps:
            self._guess_camps()

    def act(self, observation: Observation, budget: Budget) -> Action:
        if not self._prepared:
            self.prepare(observation, budget)
        self._learn(observation)
        review = self._ticks % _REVIEW_PERIOD == 0 or bool(observation.events)
        self._ticks += 1
        if review:
            self._allocator.allocate()
            self.tactics.roams[:] = [bool(s.role and s.role.roams) for s in self.soldiers]
        proposals = {
            soldier.index: order
            for soldier in sorted(self.soldiers, key=lambda soldier: not soldier.bot.flag)
            if (order := self._propose(soldier, review=review))
        }
        decided = self.tactics.decide(proposals, self._meter(budget))
        for index in decided:
            soldier = self.soldiers[index]
            soldier.heading_for = soldier.role.goal(self.staff) if soldier.role else None
        if self.draw:
            overlays.draw(self.draw, self.staff, self.soldiers, self.tactics.plans)
        return list(decided.values())

    def _meter(self, budget: Budget) -> Meter:
        """The options run out long before the clock does, so even a timed tick has a cap."""
        meter, p = budget.meter(), self.params
        meter["limit"] = min(meter["limit"], (p.nodes or p.rollouts) if p.duels else 0)
        return meter

    def _guess_camps(self) -> None:
        atlas, camps = self.intel.atlas, iter(self.intel.camps)
        for ward in atlas.theirs.flag, atlas.ours.score:
            for spot in self.staff.spots.guess_enemy_spots(ward, _GUESSED_CAMPS):
                camp = next(camps)
                (camp["x"], camp["y"]), camp["watched"] = spot.at, spot.sectors
                camp["habit"] = _GUESSED_HABIT

    def _learn(self, seen: Observation) -> None:
        self.intel.update(seen)
        for soldier, bot in zip(self.soldiers, seen.bots, strict=True):
            soldier.just_freed = bot.state in _FREE and soldier.bot.state != bot.state
            soldier.bot = bot
        for event in seen.events:
            if event.type == EventType.KILLED:
                for soldier in self.soldiers:
                    self._review_spot(soldier, event.subject, event.instigator)

    def _review_spot(self, soldier: Soldier, victim: str, killer: str | None) -> None:
        role, bot = soldier.role, soldier.bot
        if isinstance(role, Sentry) and math.dist(bot.position, role.spot.at) < _SAME_GOAL:
            if bot.name == killer:
                self.staff.spots.note_kill(role.spot)
            elif bot.name == victim:
                self.staff.spots.note_death(role.spot)

    def _propose(self, soldier: Soldier, *, review: bool) -> Step | None:
        """Order discipline: an order freezes a busy bot, so it gets one only for a new goal."""
        bot, role = soldier.bot, soldier.role
        if role is None or bot.state == State.SHOOTING:
            return None
        if role.is_urgent(bot, self.staff):
            return role.propose(bot, self.staff)
        if not (review or soldier.just_freed):
            return None
        if bot.state in _FREE or self._has_new_goal(soldier, role):
            return role.propose(bot, self.staff)
        return None

    def _has_new_goal(self, soldier: Soldier, role: Role) -> bool:
        if soldier.heading_for is None:
            return True
        goal, at = role.goal(self.staff), soldier.bot.position
        if not self.params.order_discipline:
            return goal != soldier.heading_for
        nearly_there = math.dist(at, soldier.heading_for) < _SAME_GOAL
        slack = _SAME_GOAL + _DETOUR * math.dist(at, goal)
        return not nearly_there and math.dist(goal, soldier.heading_for) > slack


class Original(Champion):
    """The sixth-placed commander as its write-up describes it."""

    Params = OriginalParams
