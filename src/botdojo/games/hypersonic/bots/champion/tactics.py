"""Life and death: what the trap search says of each first move, as a value in boxes."""

from botdojo.core.jit import Record, kernel, next_meter
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.chances import ODDS, weigh_chances
from botdojo.games.hypersonic.bots.champion.race import (
    FIGHT,
    FLEE,
    is_enemy,
    kill_worth,
    life_worth,
)
from botdojo.games.hypersonic.bots.champion.situation import blasts_kill, enemy_count, steps_to
from botdojo.games.hypersonic.bots.champion.traps import (
    DIES_NO_LATER,
    DIES_SOONER,
    FORCED,
    GUESSED,
    HUNT,
    ILLEGAL,
    KINDS,
    NEVER,
    NO_CATCH,
    find_traps,
)
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS
from botdojo.games.hypersonic.state import BOMB, FARTHEST, MOVES, NEIGHBOURS, WAIT

DEATH = 50.0
"""The cost of a move that an enemy can punish at once."""
CHEAPEST_LIFE = 2.0
"""Even in a lost race, being alive is the only way to a kill."""
_IMPOSSIBLE = 1e9
_CERTAIN_KILL = 20.0
_NEAR = 7
"""Steps within which an enemy gets a search of full depth."""
_FAR_DEPTH = 2
_DEFENCE_SHARE, _ATTACK_SHARE, _FIGHT_SHARE = 0.25, 0.2, 0.6
_CLOCK_STRIDE = 64
_SAFE_LEAD = 3
"""A lead that a few stolen boxes will not turn, should both players die together."""

TACTICS = record(
    first_moves=("f8", MOVES),  # what each risks and what it threatens
    hunt=HUNT,
    odds=ODDS,
)


@kernel
def price_first_moves(
    tactics: Record, params: Record, now: Record, memo: Record, budget: Record
) -> None:
    for move in range(MOVES):
        turns = now["survey"]["turns_to_live"][move]
        tactics["first_moves"][move] = -_IMPOSSIBLE if turns < 0 else -DEATH * (FUSE - turns)
    if not blasts_kill(now):
        return
    for steps in range(FARTHEST, -1, -1):  # Far enemies cost little, and leave the rest to others.
        for enemy in range(MAX_PLAYERS):
            if is_enemy(now["race"], enemy) and steps_to(now, enemy) == steps:
                if params["pessimism"]:
                    share = _set_defence(tactics["hunt"], params, now, enemy)
                    find_traps(tactics["hunt"], now, memo, next_meter(budget, share, _CLOCK_STRIDE))
                    _charge_risks(tactics, params, now)
                if params["hunt"] and steps <= _NEAR:
                    share = _set_attack(tactics["hunt"], params, now, enemy)
                    find_traps(tactics["hunt"], now, memo, next_meter(budget, share, _CLOCK_STRIDE))
                    _credit_threats(tactics, params, now)
                if params["tailgating"]:
                    _charge_tailgating(tactics, params, now, enemy)


@kernel
def _set_defence(hunt: Record, params: Record, now: Record, enemy: int) -> float:
    """Make an enemy the hunter, and return the search's share of the budget."""
    depth = params["trap_depth"] if steps_to(now, enemy) <= _NEAR else _FAR_DEPTH
    hunt["hunter"], hunt["victim"] = enemy, now["me"]
    hunt["bystanders"], hunt["depth"] = WAIT + BOMB, depth if params["traps"] else 1
    # Few suicidal attacks gain the attacker anything, and avoiding them all costs boxes.
    hunt["suicide"] = DIES_SOONER if enemy_count(now) == 1 else NO_CATCH
    if now["stance"] == FLEE:
        hunt["suicide"] = DIES_NO_LATER
    return _DEFENCE_SHARE


@kernel
def _set_attack(hunt: Record, params: Record, now: Record, enemy: int) -> float:
    """Make an enemy the victim, and return the search's share of the budget."""
    points = now["world"]["points"]
    hunt["hunter"], hunt["victim"] = now["me"], enemy
    hunt["bystanders"], hunt["depth"] = WAIT, params["hunt_depth"]
    hunt["suicide"] = NO_CATCH
    if params["trade"] and enemy_count(now) == 1 and now["stance"] != FLEE:
        lead = min(points[now["me"]] - points[enemy], now["race"]["leads"][enemy])
        hunt["suicide"] = DIES_NO_LATER if lead >= _SAFE_LEAD else DIES_SOONER
    return _FIGHT_SHARE if now["stance"] == FIGHT else _ATTACK_SHARE


@kernel
def _charge_risks(tactics: Record, params: Record, now: Record) -> None:
    """Charge each of our moves for how soon, and by how many replies, it is trapped."""
    hunt = tactics["hunt"]
    worry = params["trap_cost"] * max(life_worth(now["race"]), CHEAPEST_LIFE)
    for flight in range(MOVES):
        worst, total, replies = 0.0, 0.0, 0
        for attack in range(MOVES):
            if hunt["caught_in"][FORCED, flight, attack] != ILLEGAL:
                cost = _trap_cost(hunt, params, flight, attack, worry)
                worst, total, replies = max(worst, cost), total + cost, replies + 1
        tactics["first_moves"][flight] -= (worst + total / max(1, replies)) / 2


@kernel
def _trap_cost(hunt: Record, params: Record, flight: int, attack: int, worry: float) -> float:
    worst = 0.0
    for kind in range(KINDS):
        turns = hunt["caught_in"][kind, flight, attack]
        if turns == 1:
            return DEATH
        if turns != NEVER:
            cost = min(DEATH / 2, worry * params["trap_decay"] ** (turns - 2.0))
            worst = max(worst, cost * params["guess"] if kind == GUESSED else cost)
    return worst


@kernel
def _credit_threats(tactics: Record, params: Record, now: Record) -> None:
    """Credit each of our moves with the traps that it springs or sets."""
    hunt, odds = tactics["hunt"], tactics["odds"]
    if params["chances"]:
        weigh_chances(hunt, odds)
    worth, likely = params["hunt_value"] * kill_worth(now["race"], hunt["victim"]), _likely(hunt)
    for attack in range(MOVES):
        slowest, total, flights = ILLEGAL, 0.0, 0
        for flight in range(MOVES):
            turns = hunt["caught_in"][FORCED, flight, attack]
            slowest = max(slowest, turns)
            if turns != ILLEGAL and likely >> flight & 1:
                total += odds["openings"][flight, attack] if params["chances"] else turns != NEVER
                flights += 1
        value = _CERTAIN_KILL - slowest if ILLEGAL < slowest < NEVER else 0.0
        if slowest == 1 and hunt["suicide"] != NO_CATCH:
            value += 2 * DEATH * FUSE  # Worth even our own death.
        tactics["first_moves"][attack] += value + worth * (total / max(1, flights))


@kernel
def _likely(hunt: Record) -> int:
    """The victim's moves, as a mask. A good enemy makes none that a single bomb punishes."""
    legal = punished = 0
    for flight in range(MOVES):
        for attack in range(MOVES):
            turns = hunt["caught_in"][FORCED, flight, attack]
            legal |= int(turns != ILLEGAL) << flight
            punished |= int(turns == 1) << flight
    return legal if punished == legal else legal & ~punished


@kernel
def _charge_tailgating(tactics: Record, params: Record, now: Record, enemy: int) -> None:
    cells = now["world"]["cell"]
    for move in range(WAIT):
        if NEIGHBOURS[cells[now["me"]], move >> 1] == cells[enemy]:
            tactics["first_moves"][move] -= params["tailgating_cost"]
