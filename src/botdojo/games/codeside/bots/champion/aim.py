"""Where to point the gun between shots. Turning widens the spread, so it must pay for itself."""

import math
from dataclasses import dataclass

from botdojo.core.jit import Array
from botdojo.games.codeside.bots.champion.outlook import EXPECTED, MOVES, STAY
from botdojo.games.codeside.protocol import Jump, Unit, Weapon
from botdojo.games.codeside.settings import Properties

Point = tuple[float, float]

_HEAD = 0.8
"""The part of its height at which to aim at a standing enemy, who can only dodge upwards."""
_MOVING_TICKS = 10
_INTERCEPT_ROUNDS = 3


def turn_between(old: float, new: float) -> float:
    return math.remainder(new - old, math.tau)


@dataclass
class Sighting:
    """One unit's gun and one enemy. Tracks are `POINT[time, track]`."""

    weapon: Weapon
    own_tracks: Array
    enemy: Unit
    enemy_tracks: Array
    rules: Properties

    def __post_init__(self) -> None:
        self.gun = self.rules.weapons[self.weapon.kind]

    def muzzle(self, time: int = 0) -> Point:
        x, y, _, _ = self.own_tracks[time, EXPECTED].item()
        return x, y + self.rules.unit_height / 2

    def angle_to(self, point: Point) -> float:
        x, y = self.muzzle()
        return math.atan2(point[1] - y, point[0] - x)

    def centre(self) -> Point:
        return self.enemy.x, self.enemy.y + self.rules.unit_height / 2

    def aim_point(self) -> Point:
        """The head of a standing enemy; else the middle of where it can be when the bullet is."""
        enemy, height, point = self.enemy, self.rules.unit_height, self.centre()
        if enemy.on_ground and not enemy.on_ladder:
            return enemy.x, enemy.y + _HEAD * height
        for _ in range(1 if enemy.jump == Jump.READY else _INTERCEPT_ROUNDS):
            seconds = math.dist(self.muzzle(), point) / self.gun.bullet_speed
            time = min(round(seconds * self.rules.ticks_per_second), len(self.enemy_tracks) - 1)
            # A unit that falls, or flies off a pad, cannot help where it will be.
            tracks = slice(MOVES) if enemy.jump == Jump.READY else slice(STAY, STAY + 1)
            xs, ys, _, _ = zip(*self.enemy_tracks[time, tracks].tolist(), strict=True)
            point = sum(xs) / len(xs), sum(ys) / len(ys) + height / 2
        return point

    def spread_after(self, angle: float, seconds: float = 0.0) -> float:
        """The spread after turning to an angle, and then holding still."""
        turn = 0.0 if self.weapon.angle is None else abs(turn_between(self.weapon.angle, angle))
        spread = min(self.weapon.spread + turn, self.gun.max_spread)
        return max(spread - self.gun.aim_speed * seconds, self.gun.min_spread, 1e-6)

    def coverage(self, target: Point, angle: float, spread: float, time: int = 0) -> float:
        """The share of a spread cone that meets a unit's box, centred on the target."""
        x, y = self.muzzle(time)
        across, rise = target[0] - x, target[1] - y
        width = (self.rules.unit_width + self.gun.bullet_size) / 2
        height = (self.rules.unit_height + self.gun.bullet_size) / 2
        middle = math.atan2(rise, across)
        corners = [
            turn_between(middle, math.atan2(rise + dy, across + dx))
            for dx in (-width, width)
            for dy in (-height, height)
        ]
        off = turn_between(middle, angle)
        covered = min(max(corners), off + spread) - max(min(corners), off - spread)
        return max(covered, 0.0) / (2 * spread)

    def best_turn(self, target: Point) -> float:
        """Of turning fully, half way and not at all, what covers best once the gun is ready."""
        wanted, held = self.angle_to(target), self.weapon.angle
        if held is None:
            return wanted
        turn, wait = turn_between(held, wanted), self.weapon.fire_timer
        return max(
            (held + turn * part for part in (1.0, 0.5, 0.0)),
            key=lambda a: round(self.coverage(target, a, self.spread_after(a, wait)), 2),
        )

    def drifts_into_line(self, target: Point) -> bool:
        """Whether the unit's own plan soon brings the target before a gun that stays as it is."""
        held = self.weapon.angle
        if held is None or self.coverage(target, held, self.gun.min_spread + 1e-6) > 0.5:
            return False
        times = (_MOVING_TICKS // 2, _MOVING_TICKS)
        return any(self.coverage(target, held, 1e-6, time) > 0.5 for time in times)
