"""Life and death: what the trap search says of each first move, as a value in boxes."""

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.jit import Array
from botdojo.games.hypersonic.bots.champion import traps
from botdojo.games.hypersonic.bots.champion.race import Stance
from botdojo.games.hypersonic.bots.champion.situation import Situation
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.protocol import Player
from botdojo.games.hypersonic.settings import FUSE, WOOD1
from botdojo.games.hypersonic.state import BOMB, NEIGHBOURS, WAIT, cell_at

DEATH = 50.0
"""The cost of a move that an enemy can punish at once."""
_CERTAIN_KILL = 20.0
_NEAR = 7
"""Steps within which an enemy gets a search of full depth."""
_FAR_DEPTH = 2
_DEFENCE_SHARE, _ATTACK_SHARE = 0.25, 0.15
_FIGHT_SHARE = 0.5
_CLOCK_STRIDE = 64
_SAFE_LEAD = 3
"""A lead that a few stolen boxes will not turn, should both players die together."""
_TENSION = {Stance.FARM: 1.0, Stance.FIGHT: 8.0, Stance.FLEE: 0.0}
"""How much a trap that may fail is worth in each stance."""


class Tactics:
    def __init__(self, params: ChampionParams, memos: Array) -> None:
        self._params = params
        self._memos = memos
        self._hunts, self._lines = traps.new_hunt()

    def first_moves(self, now: Situation, budget: Budget) -> Array:
        """By move, what it risks and what it threatens. An illegal move is worth minus infinity."""
        params, lives = self._params, now.survey.turns_to_live
        values = np.where(lives < 0, -np.inf, -DEATH * (FUSE - lives))
        if now.worlds[0]["league"] < WOOD1:
            return values
        me = now.seen.me
        enemies = sorted(now.seen.enemies, key=lambda enemy: -_distance(me, enemy))
        for enemy in enemies:
            if params.pessimism:
                values -= DEATH * self._risk(now, enemy, budget)
            if params.hunt and _distance(me, enemy) <= _NEAR:
                values += self._threat(now, enemy, budget)
            if params.tailgating:
                follows = NEIGHBOURS[cell_at(me.x, me.y)].repeat(2) == cell_at(enemy.x, enemy.y)
                values[:WAIT] -= params.tailgating_cost * follows[:WAIT]
        return values

    def _risk(self, now: Situation, enemy: Player, budget: Budget) -> Array:
        """From 0 to 1 for each of our moves: how soon, and by how many replies, it is trapped."""
        params, hunt = self._params, self._hunts[0]
        depth = params.trap_depth if _distance(now.seen.me, enemy) <= _NEAR else _FAR_DEPTH
        hunt["hunter"], hunt["victim"], hunt["informed"] = enemy.id, now.seen.my_id, True
        hunt["bystanders"], hunt["depth"] = WAIT + BOMB, depth if params.traps else 1
        hunt["suicide"] = traps.DIES_NO_LATER if now.is_duel else traps.DIES_AT_ALL
        caught_in = self._search(now, budget, _DEFENCE_SHARE)
        danger = self._danger(caught_in)
        replies = np.maximum(1, (caught_in != traps.ILLEGAL).sum(axis=1))
        return (danger.max(axis=1) + danger.sum(axis=1) / replies) / 2

    def _threat(self, now: Situation, enemy: Player, budget: Budget) -> Array:
        """For each of our moves, the value of the traps that it springs or sets."""
        params, hunt = self._params, self._hunts[0]
        hunt["hunter"], hunt["victim"], hunt["informed"] = now.seen.my_id, enemy.id, False
        hunt["bystanders"], hunt["depth"] = WAIT, params.trap_depth
        hunt["suicide"] = traps.NO_CATCH
        if params.trade and now.is_duel and now.stance is not Stance.FLEE:
            ahead = now.race.points[now.seen.my_id] - now.race.points[enemy.id]
            leading = min(ahead, now.race.leads[enemy.id]) >= _SAFE_LEAD
            hunt["suicide"] = traps.DIES_NO_LATER if leading else traps.DIES_SOONER
        share = _FIGHT_SHARE if now.stance is Stance.FIGHT else _ATTACK_SHARE
        caught_in = self._search(now, budget, share)
        legal = caught_in != traps.ILLEGAL
        caught = legal & (caught_in != traps.NEVER)
        certain = legal.any(axis=0) & (caught == legal).all(axis=0)
        slowest = np.where(legal, caught_in, 0).max(axis=0)
        values = certain * (_CERTAIN_KILL - slowest)
        if hunt["suicide"] != traps.NO_CATCH:
            values += (
                2 * DEATH * FUSE * (certain & (slowest == 1))
            )  # Even our own death is worth it.
        # A good enemy makes no move that a single bomb punishes.
        careful = legal.any(axis=1) & ~(caught_in == 1).any(axis=1)
        likely = careful if careful.any() else legal.any(axis=1)
        return values + params.hunt_value * _TENSION[now.stance] * caught[likely].mean(axis=0)

    def _search(self, now: Situation, budget: Budget, share: float) -> Array:
        root = self._lines[0]
        root["world"], root["board"] = now.worlds[0], now.board
        meter = budget.meter(share, stride=_CLOCK_STRIDE)
        traps.find_traps(self._hunts, self._lines, self._memos, meter)
        return self._hunts[0]["caught_in"]

    def _danger(self, caught_in: Array) -> Array:
        caught = (caught_in != traps.ILLEGAL) & (caught_in != traps.NEVER)
        return caught * self._params.trap_decay ** (caught_in - 1.0)


def _distance(one: Player, other: Player) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y)
