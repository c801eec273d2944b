"""The champion, after the bot of Andrey Rybalka (lama), with a mine duel of its own."""

import math

import numpy as np

from botdojo.core.bot import Bot
from botdojo.core.budget import Budget
from botdojo.games.codeside.bots.champion import overlays
from botdojo.games.codeside.bots.champion.blast import Detonator
from botdojo.games.codeside.bots.champion.briefing import Briefing
from botdojo.games.codeside.bots.champion.evaluation import Context
from botdojo.games.codeside.bots.champion.goals import Navigator
from botdojo.games.codeside.bots.champion.gunner import Gunner, Intent
from botdojo.games.codeside.bots.champion.odds import firing_times
from botdojo.games.codeside.bots.champion.outlook import (
    DROP,
    JUMP,
    LEVEL,
    OUTLOOK,
    SHOOT,
    STAY,
    TERMS,
)
from botdojo.games.codeside.bots.champion.paths import Atlas
from botdojo.games.codeside.bots.champion.planner import Planner
from botdojo.games.codeside.bots.champion.sight import EYES, Sight
from botdojo.games.codeside.bots.champion.tracks import lay_tracks
from botdojo.games.codeside.bots.params import MAX_DEPTH, ChampionParams, OriginalParams
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Action, Item, Observation, Unit, UnitAction
from botdojo.games.codeside.sketch import sketch
from botdojo.games.codeside.state import UNIT

_STILL = 0.03
"""A unit that moved less in a tick is taken to stand."""
_CLOCK_STRIDE = 200
_PLAN_SHARE = 0.8
"""The part of its nodes that a unit plans with. The rest may go to pricing a shot."""
_CALM_SHARE = 0.4
"""The part of its nodes that a unit needs with no enemy or bullet about."""

_WARM_UP = """
    ##########
    #........#
    #m.A...b.#
    ##########
"""


class Champion(Bot[Observation, Action]):
    Params = ChampionParams
    params: ChampionParams

    def __init__(self) -> None:
        self._planner = Planner(self.params, self.seed)
        self._outlook = np.zeros(1, OUTLOOK)[0]
        self._spare = np.zeros(1, UNIT)
        self._last: Observation | None = None

    @classmethod
    def warm_up(cls) -> None:
        seen = sketch(_WARM_UP, A={"weapon": Item.PISTOL})
        bot = cls.create()
        bot.act(seen, Budget(nodes=100))
        bot._atlas.field((0,), blocked=(1,))  # A way round a unit.
        Model(seen.arena).step({})

    def act(self, observation: Observation, budget: Budget) -> Action:
        seen = observation
        if not seen.my_units or not seen.enemies:
            return {}
        if self._last is None or seen.tick <= self._last.tick or seen.arena != self._last.arena:
            self._survey(seen)
        self._look_ahead(seen)
        units = seen.my_units
        actions = {
            unit.id: self._fight(unit, turn, seen, budget) for turn, unit in enumerate(units)
        }
        for unit in units if self.params.mine_blast else ():
            if blast := self._detonator.action(unit, seen, actions):
                actions[unit.id] = blast
                break  # Two blasts in a tick could spend both units on the same enemy.
        if self.draw:
            overlays.draw_tracks(self.draw, self._outlook, seen)
        self._last = seen
        return actions

    def _survey(self, seen: Observation) -> None:
        """Work out all that depends only on the level."""
        params, outlook = self.params, self._outlook
        self._model = Model(seen.arena)
        self._model.load(seen)
        self._atlas = Atlas(seen.level, self._model.arena, one_way=params.one_way_paths)
        self._sight = Sight(seen.level)
        self._navigator = Navigator(self._model, self._atlas, self._sight, params)
        self._briefing = Briefing(outlook, self._atlas, self._sight, params)
        self._gunner = Gunner(outlook, self._model, params)
        self._detonator = Detonator(seen)
        self._runs: dict[int, tuple[int, int]] = {}
        """By unit, the way across that it is going, and for how many ticks it has."""
        outlook["depth"], outlook["caution"] = params.depth, params.caution
        outlook["weights"] = [getattr(params, term) for term in TERMS]
        outlook["duel_discount"] = params.duel_discount ** np.arange(MAX_DEPTH + 1)
        outlook["firing_times"], outlook["slack"] = firing_times(params.hesitation), params.slack
        outlook["hurt_below"] = params.heal_below * seen.properties.unit_max_health

    def _look_ahead(self, seen: Observation) -> None:
        """Work out what all units' plans share."""
        model, outlook = self._model, self._outlook
        model.load(seen)
        before = {unit.id: unit for unit in (self._last or seen).units}
        for index, unit in enumerate(seen.units):
            heading = outlook["headings"][index] = _heading(before.get(unit.id, unit), unit)
            way, ticks = self._runs.get(unit.id, (STAY, 0))
            self._runs[unit.id] = heading % JUMP, ticks + 1 if way == heading % JUMP else 1
            outlook["heading_lasts"][index] = self._runs[unit.id][1] * self.params.persistence
        lay_tracks(outlook, model.world, model.arena, self._spare)
        self._navigator.update(seen)
        self._navigator.weigh_packs(outlook["packs"], seen)
        for unit in seen.my_units[1:]:
            outlook["index"] = seen.units.index(unit)
            self._planner.recall(unit.id, self._context(unit))

    def _context(self, unit: Unit) -> Context:
        field = self._navigator.goals[unit.id].field
        return self._outlook, self._model.world, self._model.arena, field

    def _fight(self, unit: Unit, turn: int, seen: Observation, budget: Budget) -> UnitAction:
        """Plan a unit's way, then point its gun."""
        goal = self._navigator.goals[unit.id]
        self._briefing.focus(unit, goal, seen)
        self._outlook["mines_wanted"] = self._navigator.mines_wanted(unit, seen)
        share, context = self._share(turn, seen), self._context(unit)
        gene = self._planner.choose(
            unit.id, context, budget.meter(_PLAN_SHARE * share, stride=_CLOCK_STRIDE)
        )
        steered = self._model.world["units"][self._outlook["index"]]
        action = UnitAction(*steered[["velocity", "jump", "jump_down"]].item())
        action.swap_weapon = goal.kind == "weapon" and self._navigator.is_at_goal(unit)
        eyes = seen.properties.unit_height * EYES
        in_sight = self._sight.seen_from(self._atlas.cell(unit.x, unit.y + eyes))

        def price() -> float:
            meter = budget.meter(share / 2, stride=_CLOCK_STRIDE)
            return self._planner.price_of_firing(unit.id, context, meter)

        shot = None
        if unit.weapon:
            visible = [e for e in seen.enemies if in_sight[self._atlas.cell(e.x, e.y + eyes)]]
            intent = Intent(fire=gene >= SHOOT, siege=goal.kind == "siege", price=price)
            shot = self._gunner.choose(unit, unit.weapon, visible, seen, intent)
            action.aim_x, action.aim_y = math.cos(shot.angle), math.sin(shot.angle)
            action.shoot, action.reload = shot.fire, shot.reload
        if self.draw:
            weighted = self._planner.terms[unit.id] * self._outlook["weights"]
            overlays.draw_terms(self.draw, unit, weighted)
            overlays.draw_way(self.draw, self._atlas, goal, self._navigator.nodes[unit.id])
            overlays.draw_gun(self.draw, unit, shot, in_sight, seen)
        return action

    def _share(self, turn: int, seen: Observation) -> float:
        """A unit's part of the nodes that are left. With none, it follows its old plan."""
        units, outlook = len(seen.my_units), self._outlook
        new_bullet = len(seen.bullets) > len((self._last or seen).bullets)
        share = 1 / (units - turn)
        if not self.params.both_units and not new_bullet:
            share = float(seen.tick % units == turn)
        return share if outlook["foe_count"] or outlook["hazard_count"] else share * _CALM_SHARE


class Original(Champion):
    """lama's bot as its write-up describes it."""

    Params = OriginalParams


def _heading(before: Unit, now: Unit) -> int:
    across, rise = now.x - before.x, now.y - before.y
    vertical = JUMP if rise > _STILL else DROP if rise < -_STILL and now.on_ladder else LEVEL
    return STAY + (across > _STILL) - (across < -_STILL) + vertical
