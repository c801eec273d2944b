"""The state of the box race, to know when to fight, and what a kill and a life are worth."""

import math

from botdojo.core.jit import Record, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.search.bitboard import count, load

FARM = 0
FIGHT = 1  # Boxes are unlikely to change our rank, so only a kill can raise it.
FLEE = 2  # Nobody can catch us, so only a death loses it.

_DRIFT, _LEAST_DRIFT = 0.5, 0.5
"""A lead will yet change by about this many times the root of the boxes left, plus so many."""
_DEAREST_LIFE = 30.0
_TINY = 1e-9

RACE = record(
    enemies="i8",  # a bit for each living one
    leads=("i8", MAX_PLAYERS),  # ours over each player, counting doomed boxes
    boxes_left="i8",  # those that no bomb has doomed yet
)


@kernel
def count_race(race: Record, settled: Record, me: int) -> None:
    """`settled` is the world once every bomb has gone off."""
    race["enemies"] = settled["alive"] & ~(1 << me)
    race["boxes_left"] = count(load(settled["boxes"]))
    for player in range(MAX_PLAYERS):
        race["leads"][player] = settled["points"][me] - settled["points"][player]


@kernel
def is_enemy(race: Record, player: int) -> bool:
    return bool(race["enemies"] >> player & 1)


@kernel
def stance_in(race: Record, hope: float) -> int:
    """`hope` is the share of the boxes left by which a lead may still change."""
    stance = FLEE
    for enemy in range(MAX_PLAYERS):
        if is_enemy(race, enemy) and race["leads"][enemy] <= race["boxes_left"]:
            if race["leads"][enemy] > -hope * race["boxes_left"]:
                return FARM
            stance = FIGHT
    return stance


@kernel
def kill_worth(race: Record, enemy: int) -> float:
    """In boxes. A kill raises our rank only if the enemy would have won the race."""
    return _in_boxes(race, _chance_to_win(race, -race["leads"][enemy]))


@kernel
def life_worth(race: Record) -> float:
    """In boxes. A death loses the races that we would have won."""
    ranks = 0.0
    for enemy in range(MAX_PLAYERS):
        if is_enemy(race, enemy):
            ranks += _chance_to_win(race, race["leads"][enemy])
    return _in_boxes(race, ranks)


@kernel
def _drift(race: Record) -> float:
    """The standard deviation of what a lead will yet change by, taken to be normal."""
    return _DRIFT * math.sqrt(race["boxes_left"]) + _LEAST_DRIFT


@kernel
def _chance_to_win(race: Record, lead: int) -> float:
    return (1 + math.erf(lead / (_drift(race) * math.sqrt(2.0)))) / 2


@kernel
def _in_boxes(race: Record, ranks: float) -> float:
    drift, ranks_a_box = _drift(race), 0.0
    for enemy in range(MAX_PLAYERS):
        if is_enemy(race, enemy):
            lead = race["leads"][enemy] / drift
            ranks_a_box += math.exp(-lead * lead / 2) / (drift * math.sqrt(2 * math.pi))
    return min(ranks / max(ranks_a_box, _TINY), _DEAREST_LIFE)
