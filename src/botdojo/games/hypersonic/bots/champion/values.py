"""What boxes, items and cells are worth to a player this turn."""

import numpy as np

from botdojo.core.jit import Array, Record
from botdojo.games.hypersonic.bots.champion.farming import MOST_ITEMS
from botdojo.games.hypersonic.bots.champion.race import Stance
from botdojo.games.hypersonic.bots.champion.situation import Situation
from botdojo.games.hypersonic.bots.params import ChampionParams
from botdojo.games.hypersonic.settings import HEIGHT, WIDTH
from botdojo.games.hypersonic.state import DISTANCES, cell_at
from botdojo.search.bitboard import load, members

_FROM_CENTRE = DISTANCES[cell_at(WIDTH // 2, HEIGHT // 2)]
_OWNED = np.arange(MOST_ITEMS)
_FIRST_EXTRA_BOMB, _FIRST_EXTRA_RANGE = 2, 4
_PLENTY = 40
"""With this many boxes left, items have their full value."""
_FAR_ENOUGH = 8
_CORNER_FEAR = 0.5
"""In flight, a step from the centre costs this share of a step towards the enemy."""


def set_farming_values(task: Record, params: ChampionParams, now: Situation, player: int) -> None:
    """Make the task that of a player who is out for boxes."""
    task["player"], task["first_turn"], task["box"] = player, now.seen.turn, 0
    for other in now.seen.players:
        task["box"][other.id] = -params.rivalry / max(1, len(now.seen.players) - 1)
    task["box"][player] = 1
    task["fuse_cost"], task["box_pull"] = params.fuse_cost, params.box_pull
    plenty = min(1, now.race.boxes_left / _PLENTY)
    _set_item_values(task, params, params.late_items + (1 - params.late_items) * plenty)
    task["placement"] = task["first_move"] = task["ambush"] = 0


def add_own_aims(task: Record, params: ChampionParams, now: Situation) -> None:
    """Turn farming values into ours, which follow the state of the race."""
    enemies = now.seen.enemies
    if not enemies:
        return
    for enemy in enemies if params.hunt else ():
        task["ambush"][enemy.id] = params.ambush * now.race.kill_worth(enemy.id)
    if params.territory and not now.is_duel:
        task["placement"] += params.territory_box * _territory(now)
    if now.stance is Stance.FLEE:
        nearest = DISTANCES[[cell_at(enemy.x, enemy.y) for enemy in enemies]].min(axis=0)
        room = np.minimum(nearest, _FAR_ENOUGH) - _CORNER_FEAR * _FROM_CENTRE
        task["placement"] = params.enemy_pull * room
    elif now.stance is Stance.FIGHT:
        leader = min(enemies, key=lambda enemy: now.race.leads[enemy.id])
        _set_item_values(task, params, 1)
        task["placement"] = -params.enemy_pull * DISTANCES[cell_at(leader.x, leader.y)]
        if now.is_duel and now.race.leads[leader.id] + now.race.boxes_left < 0:
            task["box"], task["box_pull"] = 0, 0  # Every box left standing buys time.


def _set_item_values(task: Record, params: ChampionParams, scale: float) -> None:
    task["bomb_item"] = scale * params.bomb_item * params.bomb_decay ** (_OWNED - _FIRST_EXTRA_BOMB)
    task["range_item"] = (
        scale * params.range_item * params.range_decay ** (_OWNED - _FIRST_EXTRA_RANGE)
    )


def _territory(now: Situation) -> Array:
    """By cell, the boxes that are nearer to it than to any enemy."""
    to_boxes = DISTANCES[:, [*members(load(now.survey.settled["boxes"]))]]
    theirs = to_boxes[[cell_at(enemy.x, enemy.y) for enemy in now.seen.enemies]].min(axis=0)
    return (to_boxes < theirs).sum(axis=1)
