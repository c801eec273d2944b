"""Life and death: what the trap search says of each first move, as a value in boxes."""

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.jit import Array
from botdojo.games.hypersonic.bots.champion import traps
from botdojo.games.hypersonic.bots.champion.chances import new_odds, weigh_chances
from botdojo.games.hypersonic.bots.champion.race import Stance
from botdojo.games.hypersonic.bots.champion.situation import Situation, blasts_kill
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.protocol import Player
from botdojo.games.hypersonic.settings import FUSE
from botdojo.games.hypersonic.state import BOMB, NEIGHBOURS, WAIT, cell_at

DEATH = 50.0
"""The cost of a move that an enemy can punish at once."""
_CERTAIN_KILL = 20.0
_NEAR = 7
"""Steps within which an enemy gets a search of full depth."""
_FAR_DEPTH = 2
_DEFENCE_SHARE, _ATTACK_SHARE, _FIGHT_SHARE = 0.25, 0.2, 0.6
_CLOCK_STRIDE = 64
_SAFE_LEAD = 3
"""A lead that a few stolen boxes will not turn, should both players die together."""
_CHEAPEST_LIFE = 2.0
"""Even in a lost race, being alive is the only way to a kill."""


class Tactics:
    def __init__(self, params: ChampionParams, memos: Array) -> None:
        self._params = params
        self._memos = memos
        self._hunts, self._lines = traps.new_hunt()
        self._hunt = self._hunts[0]
        self._odds = new_odds()

    def first_moves(self, now: Situation, budget: Budget) -> Array:
        """By move, what it risks and what it threatens. An illegal move is worth minus infinity."""
        params, lives = self._params, now.survey.turns_to_live
        values = np.where(lives < 0, -np.inf, -DEATH * (FUSE - lives))
        if not blasts_kill(now.worlds):
            return values
        me = now.seen.me
        enemies = sorted(now.seen.enemies, key=lambda enemy: -_distance(me, enemy))
        for enemy in enemies:
            if params.pessimism:
                values -= self._risk(now, enemy, budget)
            if params.hunt and _distance(me, enemy) <= _NEAR:
                values += self._threat(now, enemy, budget)
            if params.tailgating:
                follows = NEIGHBOURS[cell_at(me.x, me.y)].repeat(2) == cell_at(enemy.x, enemy.y)
                values[:WAIT] -= params.tailgating_cost * follows[:WAIT]
        return values

    def _risk(self, now: Situation, enemy: Player, budget: Budget) -> Array:
        """For each of our moves, a cost for how soon, and by how many replies, it is trapped."""
        params, hunt = self._params, self._hunt
        depth = params.trap_depth if _distance(now.seen.me, enemy) <= _NEAR else _FAR_DEPTH
        hunt["hunter"], hunt["victim"] = enemy.id, now.seen.my_id
        hunt["bystanders"], hunt["depth"] = WAIT + BOMB, depth if params.traps else 1
        # Fearing every suicidal attack costs half a box a game, and few of them gain the attacker.
        hunt["suicide"] = traps.DIES_SOONER if now.is_duel else traps.NO_CATCH
        if now.stance is Stance.FLEE:
            hunt["suicide"] = traps.DIES_NO_LATER
        caught_in = self._search(now, budget, _DEFENCE_SHARE)
        worry = params.trap_cost * max(now.race.life_worth(), _CHEAPEST_LIFE)
        costs = np.minimum(DEATH / 2, worry * params.trap_decay ** (caught_in - 2.0))
        costs[traps.GUESSED] *= params.guess
        costs[caught_in == 1] = DEATH
        costs = (costs * _caught(caught_in)).max(axis=0)
        replies = np.maximum(1, (caught_in[traps.FORCED] != traps.ILLEGAL).sum(axis=1))
        return (costs.max(axis=1) + costs.sum(axis=1) / replies) / 2

    def _threat(self, now: Situation, enemy: Player, budget: Budget) -> Array:
        """For each of our moves, the value of the traps that it springs or sets."""
        params, hunt = self._params, self._hunt
        fighting = now.stance is Stance.FIGHT
        hunt["hunter"], hunt["victim"] = now.seen.my_id, enemy.id
        hunt["bystanders"], hunt["depth"] = WAIT, params.hunt_depth
        hunt["suicide"] = traps.NO_CATCH
        if params.trade and now.is_duel and now.stance is not Stance.FLEE:
            hunt["suicide"] = traps.DIES_NO_LATER if _clear_lead(now, enemy) else traps.DIES_SOONER
        caught_in = self._search(now, budget, _FIGHT_SHARE if fighting else _ATTACK_SHARE)
        forced, caught = caught_in[traps.FORCED], _caught(caught_in)
        legal = forced != traps.ILLEGAL
        certain = legal.any(axis=0) & (caught[traps.FORCED] == legal).all(axis=0)
        slowest = forced.max(axis=0)
        values = certain * (_CERTAIN_KILL - slowest)
        if hunt["suicide"] != traps.NO_CATCH:
            values += 2 * DEATH * FUSE * (certain & (slowest == 1))  # Worth even our own death.
        # A good enemy makes no move that a single bomb punishes.
        careful = legal.any(axis=1) & ~(forced == 1).any(axis=1)
        likely = careful if careful.any() else legal.any(axis=1)
        odds = caught[traps.FORCED].astype(float)
        if params.chances:
            weigh_chances(self._hunts, self._lines, self._odds, odds)
        worth = params.hunt_value * now.race.kill_worth(enemy.id)
        return values + worth * odds[likely].mean(axis=0)

    def _search(self, now: Situation, budget: Budget, share: float) -> Array:
        root = self._lines[0]
        root["world"], root["board"] = now.worlds[0], now.board
        meter = budget.meter(share, stride=_CLOCK_STRIDE)
        traps.find_traps(self._hunts, self._lines, self._memos, meter)
        return self._hunt["caught_in"]


def _caught(caught_in: Array) -> Array:
    return (caught_in != traps.ILLEGAL) & (caught_in != traps.NEVER)


def _clear_lead(now: Situation, enemy: Player) -> bool:
    ahead = now.race.points[now.seen.my_id] - now.race.points[enemy.id]
    return min(ahead, now.race.leads[enemy.id]) >= _SAFE_LEAD


def _distance(one: Player, other: Player) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y)
