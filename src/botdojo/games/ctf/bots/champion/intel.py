"""All that the commander knows: this tick's observation, and what it has pieced together."""

import math

import numpy as np

from botdojo.games.ctf.bots.champion.atlas import Aim, Atlas
from botdojo.games.ctf.bots.champion.belief import PARTICLE, PARTICLES, update_belief
from botdojo.games.ctf.bots.champion.camps import CAMP, MAX_CAMPS, update_camps
from botdojo.games.ctf.bots.champion.units import UNIT, track
from botdojo.games.ctf.bots.params import ChampionParams
from botdojo.games.ctf.constants import RELOAD, RUN_SPEED, SPAWN_PROTECTION, TICK
from botdojo.games.ctf.protocol import BotInfo, Event, EventType, Observation, Point, State

_AIM_ODDS = {
    Aim.OUR_FLAG: 4.0,
    Aim.THEIR_SCORE: 0.7,
    Aim.THEIR_FLAG: 2.0,
    Aim.OUR_SCORE: 1.0,
    Aim.ANYWHERE: 2.0,
}
_BELIEF_PERIOD = 1.5 * TICK
_LANES_PERIOD = 10.0
_LANES_LEARNT = 600
"""After this many sightings of moving enemies, their lanes count as much as the predicted ones."""
_SIGHTED_SECONDS = 2.0
_GRAVE_RADIUS = 3.0
_GRAVE_SECONDS = 45.0
_MOVING = (State.MOVING, State.ATTACKING, State.CHARGING)


class Intel:
    def __init__(self, seen: Observation, params: ChampionParams, seed: int) -> None:
        self.seen, self.params = seen, params
        self._rng = np.random.default_rng(seed)
        self.atlas = atlas = Atlas(seen.level, seen.team, self._rng)
        self.ours, self.theirs = np.zeros(len(seen.bots), UNIT), np.zeros(len(seen.enemies), UNIT)
        self.particles = np.zeros((len(seen.enemies), PARTICLES), PARTICLE)
        self.camps = np.zeros(MAX_CAMPS, CAMP)
        self.graves = np.zeros(atlas.walkable.size)
        """How many of our bots died near each cell, the older deaths counting less."""
        self.lanes = atlas.lanes
        self._traffic = np.zeros(atlas.walkable.size)
        self._units = {
            bot.name: unit
            for bots, units in ((seen.bots, self.ours), (seen.enemies, self.theirs))
            for bot, unit in zip(bots, units, strict=True)
        }
        self._places = {bot.name: index for index, bot in enumerate(seen.bots)}
        self._enemy_places = {bot.name: index for index, bot in enumerate(seen.enemies)}
        odds = np.array([_AIM_ODDS[Aim(aim)] for aim in atlas.flow_aims.tolist()])
        self._flow_odds = np.array([odds, atlas.flow_aims == Aim.THEIR_SCORE])
        self._carriers: tuple[str | None, ...] = ()
        self._believed_at = self._lanes_at = seen.time - _BELIEF_PERIOD
        self.update(seen)

    def update(self, seen: Observation) -> None:
        elapsed, self.seen = max(seen.time - self.seen.time, TICK), seen
        for event in seen.events:
            self._note(event)
        self._note_carriers()
        reports = [(*b.position, *b.facing, b.state, b.seen_last) for b in seen.bots + seen.enemies]
        if (thief := self._enemy_places.get(seen.flag.carrier or "")) is not None:
            reports[len(seen.bots) + thief] = self._report_thief(seen.enemies[thief])
        track(self.ours, self.theirs, np.array(reports), self.atlas.ground.tall, elapsed)
        if seen.time - self._believed_at >= _BELIEF_PERIOD:
            self._believe(seen.time - self._believed_at)
            self._believed_at = seen.time
        if seen.time - self._lanes_at >= _LANES_PERIOD:
            self._learn_lanes(seen.time - self._lanes_at)
            self._lanes_at = seen.time

    def posted_enemies(self) -> list[int]:
        """Those that are more likely than not to be standing where we last saw them."""
        return [i for i, odds in enumerate(self.theirs["posted"].tolist()) if odds > 0.5]

    def sighted_enemies(self) -> list[int]:
        """Those that are in view or only just out of it, and can be shot."""
        return [
            index
            for index, (enemy, unit) in enumerate(zip(self.seen.enemies, self.theirs, strict=True))
            if enemy.alive and unit["age"] < _SIGHTED_SECONDS and unit["protection"] == 0
        ]

    def ahead_of(self, index: int, seconds: float) -> Point:
        """Where an enemy gets to if it keeps on as it was last seen to, as far as it can."""
        (x, y), unit = self.seen.enemies[index].position, self.theirs[index]
        if unit["state"] in _MOVING and not unit["posted"]:
            for _ in range(round(seconds / TICK)):
                if not self.seen.level.is_free((x + unit["step_x"], y + unit["step_y"])):
                    break
                x, y = x + float(unit["step_x"]), y + float(unit["step_y"])
        return x, y

    def _report_thief(self, thief: BotInfo) -> tuple[float, float, float, float, State, float]:
        """Our flag gives its carrier away, seen or not."""
        if thief.in_view:
            return *thief.position, *thief.facing, thief.state, 0.0
        unit, (x, y) = self._units[thief.name], self.seen.flag.position
        x, y = (x, y) if self.seen.level.is_free((x, y)) else thief.position
        dx, dy = x - unit["x"], y - unit["y"]
        if (step := math.hypot(dx, dy)) < 0.1:
            return x, y, unit["face_x"], unit["face_y"], State.IDLE, 0.0
        state = State.CHARGING if step > 0.7 * RUN_SPEED * TICK else State.ATTACKING
        return x, y, dx / step, dy / step, state, 0.0

    def _note(self, event: Event) -> None:
        if event.type == EventType.RESPAWNED and event.subject in self._units:
            self._units[event.subject]["protection"] = SPAWN_PROTECTION
        elif event.type == EventType.KILLED and event.instigator in self._units:
            # `track` is about to take a whole tick off.
            self._units[event.instigator]["reload"] = RELOAD - (self.seen.time - event.time) + TICK
            if (victim := self._places.get(event.subject)) is not None:
                self.graves += self.atlas.within(self.seen.bots[victim].position, _GRAVE_RADIUS)

    def _note_carriers(self) -> None:
        carriers = self.seen.flag.carrier, self.seen.enemy_flag.carrier
        if carriers != self._carriers:
            self._carriers = carriers
            for name, unit in self._units.items():
                unit["carries"] = name in carriers

    def _believe(self, elapsed: float) -> None:
        atlas, tall = self.atlas, self.atlas.ground.tall
        dice = self._rng.random((*self.particles.shape, 2))
        update_belief(
            self.particles,
            self.ours,
            self.theirs,
            tall,
            atlas.flows,
            self._flow_odds,
            dice,
            elapsed,
        )
        update_camps(self.camps, self.ours, self.theirs, tall, elapsed)
        for enemy in self.seen.enemies:
            if enemy.flag:
                self._traffic[atlas.cell(self.seen.flag.position)] += 1
            elif enemy.seen_last == 0 and enemy.state in _MOVING:
                self._traffic[atlas.cell(enemy.position)] += 1

    def _learn_lanes(self, elapsed: float) -> None:
        self.graves *= math.exp(-elapsed / _GRAVE_SECONDS)
        if self.params.learn_lanes:
            trust = self._traffic.sum() / (self._traffic.sum() + _LANES_LEARNT)
            self.lanes = (1 - trust) * self.atlas.lanes + trust * self.atlas.as_lanes(self._traffic)
