"""What boxes, items and cells are worth to a player this turn."""

from botdojo.core.jit import Record, kernel
from botdojo.games.hypersonic.bots.champion.farming import MOST_ITEMS
from botdojo.games.hypersonic.bots.champion.race import FIGHT, FLEE, is_enemy, kill_worth
from botdojo.games.hypersonic.bots.champion.situation import enemy_count
from botdojo.games.hypersonic.rules import is_alive
from botdojo.games.hypersonic.settings import HEIGHT, MAX_PLAYERS, WIDTH
from botdojo.games.hypersonic.state import CELLS, FARTHEST, cell_at, distance
from botdojo.search.bitboard import first, load, rest

_CENTRE = cell_at(WIDTH // 2, HEIGHT // 2)
_FIRST_EXTRA_BOMB, _FIRST_EXTRA_RANGE = 2.0, 4.0
_PLENTY = 40
"""With this many boxes left, items have their full value."""
_FAR_ENOUGH = 8
_CORNER_FEAR = 0.5
"""In flight, a step from the centre costs this share of a step towards the enemy."""


@kernel
def set_farming_values(task: Record, params: Record, now: Record, player: int) -> None:
    """Make the task that of a player who is out for boxes."""
    task["player"], task["first_turn"] = player, now["world"]["turn"]
    rivalry = params["rivalry"] / max(1, enemy_count(now))
    for other in range(MAX_PLAYERS):
        task["box"][other] = -rivalry if is_alive(now["world"], other) else 0.0
    task["box"][player] = 1
    task["fuse_cost"], task["box_pull"] = params["fuse_cost"], params["box_pull"]
    plenty = min(1.0, now["race"]["boxes_left"] / _PLENTY)
    _set_item_values(task, params, params["late_items"] + (1 - params["late_items"]) * plenty)
    task["placement"][:] = 0
    task["first_move"][:] = 0
    task["ambush"][:] = 0


@kernel
def add_own_aims(task: Record, params: Record, now: Record) -> None:
    """Turn farming values into ours, which follow the state of the race."""
    race = now["race"]
    if not race["enemies"]:
        return
    for enemy in range(MAX_PLAYERS):
        if params["hunt"] and is_enemy(race, enemy):
            task["ambush"][enemy] = params["ambush"] * kill_worth(race, enemy)
    if now["stance"] == FLEE:
        _keep_away(task, params, now)
    elif now["stance"] == FIGHT:
        _close_in(task, params, now)
    elif params["territory"] and enemy_count(now) > 1:
        _claim_territory(task, params, now)


@kernel
def _set_item_values(task: Record, params: Record, scale: float) -> None:
    bomb, reach = scale * params["bomb_item"], scale * params["range_item"]
    for owned in range(MOST_ITEMS):
        task["bomb_item"][owned] = bomb * params["bomb_decay"] ** (owned - _FIRST_EXTRA_BOMB)
        task["range_item"][owned] = reach * params["range_decay"] ** (owned - _FIRST_EXTRA_RANGE)


@kernel
def _keep_away(task: Record, params: Record, now: Record) -> None:
    for cell in range(CELLS):
        room = min(_to_nearest_enemy(now, cell), _FAR_ENOUGH)
        exposure = _CORNER_FEAR * distance(cell, _CENTRE)
        task["placement"][cell] = params["enemy_pull"] * (room - exposure)


@kernel
def _close_in(task: Record, params: Record, now: Record) -> None:
    """Gather items, and follow the enemy who leads the race."""
    race, leads, leader = now["race"], now["race"]["leads"], -1
    for enemy in range(MAX_PLAYERS):
        if is_enemy(race, enemy) and (leader < 0 or leads[enemy] < leads[leader]):
            leader = enemy
    _set_item_values(task, params, 1.0)
    target = now["world"]["cell"][leader]
    for cell in range(CELLS):
        task["placement"][cell] = -params["enemy_pull"] * distance(cell, target)
    if enemy_count(now) == 1 and leads[leader] + race["boxes_left"] < 0:
        task["box"][:] = 0  # Every box left standing buys time.
        task["box_pull"] = 0


@kernel
def _claim_territory(task: Record, params: Record, now: Record) -> None:
    """Value a cell by the boxes that are nearer to it than to any enemy."""
    boxes = load(now["survey"]["forecast"]["world"]["boxes"])
    while boxes:
        box, boxes = first(boxes), rest(boxes)
        theirs = _to_nearest_enemy(now, box)
        for cell in range(CELLS):
            if distance(cell, box) < theirs:
                task["placement"][cell] += params["territory_box"]


@kernel
def _to_nearest_enemy(now: Record, cell: int) -> int:
    nearest = FARTHEST
    for enemy in range(MAX_PLAYERS):
        if is_enemy(now["race"], enemy):
            nearest = min(nearest, distance(cell, now["world"]["cell"][enemy]))
    return nearest
