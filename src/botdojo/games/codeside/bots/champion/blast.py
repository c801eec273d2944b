"""The mine blast, now: plant, shoot down, and check with the exact rules that no dodge escapes."""

import itertools
import math

from botdojo.games.codeside.bots.champion.stakes import kit, trade_worth, with_mines_at_hand
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Action, MineState, Observation, Unit, UnitAction

Script = list[UnitAction]

_MOST_MINES = 3
_DODGES = [(way, up, down) for way in (-1, 1, 0) for up, down in ((1, 0), (0, 1), (0, 0))]
_LUCKS = (0.0, 0.5)
"""The slowest shot and the quickest. An enemy may be leaving the blast, or not yet within it."""
_OWN_LIFE = 0.5
"""A unit in no danger asks this many points of a blast for each point of its own health."""


class Detonator:
    def __init__(self, seen: Observation) -> None:
        self._model = Model(seen.arena)

    def action(self, unit: Unit, seen: Observation, planned: Action) -> UnitAction | None:
        """This tick's part of the best sure blast, if one is worth more than what is `planned`."""
        near = [enemy for enemy in seen.enemies if _is_near(unit, enemy, seen)]
        scripts = _scripts(unit, seen) if near else []
        if not scripts:
            return None
        # An enemy that has planted a mine will fire now. Ours can still take some of the points.
        firing = {enemy.id: _script(1)[0] for enemy in near if _is_halfway(enemy, seen)}
        mates = {mate: action for mate, action in planned.items() if mate != unit.id}
        answers = [mates | firing]
        to_beat = self._worth(unit, [planned[unit.id]], answers[0], seen) if firing else 0.0
        if not firing or unit.id in {other.id for other in self._model.state().units}:
            speed = seen.properties.unit_max_horizontal_speed
            dodges = [UnitAction(way * speed, bool(up), bool(down)) for way, up, down in _DODGES]
            answers = [mates | {enemy.id: dodge for enemy in seen.enemies} for dodge in dodges]
            in_danger = any(kit(with_mines_at_hand(e, seen), unit, seen).worth for e in near)
            to_beat = 0.0 if in_danger else _OWN_LIFE * unit.health - 1
        best = None
        for script in scripts:
            worst = math.inf
            for answer, luck in itertools.product(answers, _LUCKS):
                if worst > to_beat:
                    worst = min(worst, self._worth(unit, script, answer, seen, luck))
            if worst > to_beat:
                best, to_beat = script[0], worst
        return best

    def _worth(
        self, unit: Unit, script: Script, answer: Action, seen: Observation, luck: float = 0.5
    ) -> float:
        """Minus infinity if no enemy dies."""
        self._model.load(seen)
        self._model.arena["luck"] = luck
        for action in script:
            self._model.step({unit.id: action, **answer})
        self._model.step(answer, ticks=2)  # Time for a rocket to reach the floor.
        after = self._model.state()
        survivors = [other.player for other in after.units]
        if len(survivors) - survivors.count(seen.me) == len(seen.enemies):
            return -math.inf
        gain = 2 * after.scores[seen.me] - sum(after.scores.values()) - seen.lead
        return trade_worth(seen, seen.me, gain, ends=len(set(survivors)) < 2)


def _scripts(unit: Unit, seen: Observation) -> list[Script]:
    """The blasts that a unit could begin now, fewest mines first."""
    if unit.weapon is None:
        return []
    rules = seen.properties
    ready = unit.weapon.fire_timer * rules.ticks_per_second
    needs_none = rules.weapons[unit.weapon.kind].explosion_radius or _stands_on_mine(unit, seen)
    most = min(unit.mines, _MOST_MINES) if unit.on_ground and not unit.on_ladder else 0
    counts = range(0 if needs_none else 1, most + 1)
    return [_script(mines) for mines in counts if ready < max(mines, 1)]


def _script(mines: int) -> Script:
    last = UnitAction(aim_y=-1.0, shoot=True, plant_mine=mines > 0)
    return [*[UnitAction(aim_y=-1.0, plant_mine=True)] * (mines - 1), last]


def _stands_on_mine(unit: Unit, seen: Observation) -> bool:
    return any(
        mine.state == MineState.PREPARING
        and math.dist((mine.x, mine.y), (unit.x, unit.y)) < seen.properties.mine_width
        for mine in seen.mines
    )


def _is_halfway(enemy: Unit, seen: Observation) -> bool:
    loaded = enemy.weapon and enemy.weapon.fire_timer * seen.properties.ticks_per_second < 1
    return bool(loaded) and _stands_on_mine(enemy, seen)


def _is_near(unit: Unit, enemy: Unit, seen: Observation) -> bool:
    rules = seen.properties
    return (
        abs(enemy.x - unit.x) < rules.mine_explosion_radius + rules.unit_width
        and abs(enemy.y - unit.y) < rules.mine_explosion_radius + rules.unit_height
    )
