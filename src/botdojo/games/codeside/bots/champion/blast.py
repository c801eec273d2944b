"""The mine blast, now: plant, shoot down, and check with the exact rules that no dodge escapes."""

from botdojo.games.codeside.bots.champion.stakes import trade_worth
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Observation, Unit, UnitAction

_MOST_MINES = 3
_DODGES = [(way, up, down) for way in (-1, 1, 0) for up, down in ((1, 0), (0, 1), (0, 0))]


class Detonator:
    def __init__(self, seen: Observation) -> None:
        self._model = Model(seen.arena)
        self._model.arena["luck"] = 0.0  # The most slanted shot is the slowest.

    def action(self, unit: Unit, seen: Observation) -> UnitAction | None:
        """This tick's part of the best sure blast, if there is one worth making."""
        if unit.weapon is None or not _is_near_anyone(unit, seen):
            return None
        ready = unit.weapon.fire_timer * seen.properties.ticks_per_second
        planted = any(abs(mine.x - unit.x) + abs(mine.y - unit.y) < 1 for mine in seen.mines)
        most = min(unit.mines, _MOST_MINES) if unit.on_ground and not unit.on_ladder else 0
        best, best_worth = None, 0.0
        for mines in range(0 if planted else 1, most + 1):
            if ready < max(mines, 1):
                worth = self._sure_worth(unit, mines, seen, best_worth)
                if worth > best_worth:
                    best, best_worth = _script(mines)[0], worth
        return best

    def _sure_worth(self, unit: Unit, mines: int, seen: Observation, to_beat: float) -> float:
        worst, speed = float("inf"), seen.properties.unit_max_horizontal_speed
        for way, up, down in _DODGES:
            dodge = UnitAction(way * speed, bool(up), bool(down))
            enemies = {enemy.id: dodge for enemy in seen.enemies}
            self._model.load(seen)
            for action in (*_script(mines), UnitAction()):
                self._model.step({unit.id: action, **enemies})
            after = self._model.state()
            survivors = [other.player for other in after.units]
            if len(survivors) - survivors.count(seen.me) == len(enemies):
                return 0.0
            gain = 2 * after.scores[seen.me] - sum(after.scores.values()) - seen.lead
            worst = min(worst, trade_worth(seen.lead, gain, ends=len(set(survivors)) < 2))
            if worst <= to_beat:
                break
        return worst


def _script(mines: int) -> list[UnitAction]:
    last = UnitAction(aim_y=-1.0, shoot=True, plant_mine=mines > 0)
    return [*[UnitAction(aim_y=-1.0, plant_mine=True)] * (mines - 1), last]


def _is_near_anyone(unit: Unit, seen: Observation) -> bool:
    rules = seen.properties
    return any(
        abs(enemy.x - unit.x) < rules.mine_explosion_radius + rules.unit_width
        and abs(enemy.y - unit.y) < rules.mine_explosion_radius + rules.unit_height
        for enemy in seen.enemies
    )
