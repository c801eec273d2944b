"""The game's constants, each a setting. Times are seconds, lengths tiles, angles radians."""

import functools
from typing import Literal, NamedTuple

from botdojo.core.errors import UserError
from botdojo.core.params import Params, param

WEAPON_NAMES = ("pistol", "rifle", "rocket")
MAX_TEAM_SIZE = 4


class WeaponParams(NamedTuple):
    """One weapon's properties. Bullets with no `explosion_radius` do not explode."""

    magazine_size: int
    fire_rate: float
    reload_time: float
    min_spread: float
    max_spread: float
    recoil: float
    aim_speed: float
    bullet_speed: float
    bullet_size: float
    damage: int
    explosion_radius: float
    explosion_damage: int


def _points(default: int, doc: str, low: int = 0) -> int:
    return param(default, low, 1_000_000, doc)


def _seconds(default: float, doc: str) -> float:
    return param(default, 0.01, 1000, doc)


def _speed(default: float, doc: str) -> float:
    return param(default, 0.1, 200, doc)


def _size(default: float, doc: str) -> float:
    return param(default, 0.01, 4, doc)


def _amount(default: float, doc: str) -> float:
    return param(default, 0, 100, doc)


class Properties(Params):
    """What the server tells the bots with every view."""

    max_tick_count: int = param(3600, 1, 50_000, "ticks until the game ends")
    ticks_per_second: float = param(60.0, 10, 1000, "ticks in a second of game time")
    updates_per_tick: int = param(100, 1, 1000, "steps of the physics in a tick")
    kill_score: int = _points(1000, "points for each enemy that dies")

    unit_width: float = _size(0.9, "a unit's width")
    unit_height: float = _size(1.8, "a unit's height")
    unit_max_health: int = _points(100, "a unit's health at the start", low=1)
    unit_max_horizontal_speed: float = _speed(10.0, "running speed")
    unit_fall_speed: float = _speed(10.0, "falling speed")
    unit_jump_speed: float = _speed(10.0, "rising speed in a jump")
    unit_jump_time: float = _seconds(0.55, "the longest jump")
    jump_pad_jump_speed: float = _speed(20.0, "rising speed off a jump pad")
    jump_pad_jump_time: float = _seconds(0.525, "the length of that flight")

    loot_box_width: float = _size(0.5, "a loot box's width")
    loot_box_height: float = _size(0.5, "a loot box's height")
    health_pack_health: int = _points(50, "what a health pack heals")

    mine_width: float = _size(0.5, "a mine's width")
    mine_height: float = _size(0.5, "a mine's height")
    mine_prepare_time: float = _seconds(1.0, "until a new mine can be triggered")
    mine_trigger_time: float = _seconds(0.5, "from trigger to explosion")
    mine_trigger_radius: float = _amount(1.0, "how near a unit triggers a mine")
    mine_explosion_radius: float = _amount(3.0, "half the side of a mine's blast")
    mine_explosion_damage: int = _points(50, "damage of a mine's blast")

    pistol_magazine_size: int = _points(8, "shots between reloads", low=1)
    pistol_fire_rate: float = _seconds(0.4, "pause between shots")
    pistol_reload_time: float = _seconds(1.0, "pause for a reload")
    pistol_min_spread: float = _amount(0.05, "least scatter to either side")
    pistol_max_spread: float = _amount(0.5, "most scatter to either side")
    pistol_recoil: float = _amount(0.5, "spread added by a shot")
    pistol_aim_speed: float = _amount(1.0, "spread lost in a second")
    pistol_bullet_speed: float = _speed(50.0, "a bullet's speed")
    pistol_bullet_size: float = _size(0.2, "a bullet's side")
    pistol_damage: int = _points(20, "damage of a direct hit")
    pistol_explosion_radius: float = _amount(0.0, "half the side of the blast; 0 for none")
    pistol_explosion_damage: int = _points(0, "damage of the blast")

    rifle_magazine_size: int = _points(20, "shots between reloads", low=1)
    rifle_fire_rate: float = _seconds(0.1, "pause between shots")
    rifle_reload_time: float = _seconds(1.0, "pause for a reload")
    rifle_min_spread: float = _amount(0.1, "least scatter to either side")
    rifle_max_spread: float = _amount(0.5, "most scatter to either side")
    rifle_recoil: float = _amount(0.2, "spread added by a shot")
    rifle_aim_speed: float = _amount(1.9, "spread lost in a second")
    rifle_bullet_speed: float = _speed(50.0, "a bullet's speed")
    rifle_bullet_size: float = _size(0.2, "a bullet's side")
    rifle_damage: int = _points(5, "damage of a direct hit")
    rifle_explosion_radius: float = _amount(0.0, "half the side of the blast; 0 for none")
    rifle_explosion_damage: int = _points(0, "damage of the blast")

    rocket_magazine_size: int = _points(1, "shots between reloads", low=1)
    rocket_fire_rate: float = _seconds(1.0, "pause between shots")
    rocket_reload_time: float = _seconds(1.0, "pause for a reload")
    rocket_min_spread: float = _amount(0.1, "least scatter to either side")
    rocket_max_spread: float = _amount(0.5, "most scatter to either side")
    rocket_recoil: float = _amount(1.0, "spread added by a shot")
    rocket_aim_speed: float = _amount(1.0, "spread lost in a second")
    rocket_bullet_speed: float = _speed(20.0, "a bullet's speed")
    rocket_bullet_size: float = _size(0.4, "a bullet's side")
    rocket_damage: int = _points(30, "damage of a direct hit")
    rocket_explosion_radius: float = _amount(3.0, "half the side of the blast; 0 for none")
    rocket_explosion_damage: int = _points(50, "damage of the blast")

    def __post_init__(self) -> None:
        for name, weapon in zip(WEAPON_NAMES, self.weapons, strict=True):
            if weapon.min_spread > weapon.max_spread:
                raise UserError(f"{name}_min_spread must not exceed {name}_max_spread.")

    @functools.cached_property
    def weapons(self) -> tuple[WeaponParams, ...]:
        """By weapon type."""
        return tuple(
            WeaponParams(*(getattr(self, f"{name}_{field}") for field in WeaponParams._fields))
            for name in WEAPON_NAMES
        )


class Settings(Properties):
    preset: Literal["Round1", "Round2", "Finals"] = param(
        "Finals", doc="Round1: one unit a side, on terraces; Round2: two; Finals: two, in a maze"
    )
    team_size: int | None = param(None, 1, MAX_TEAM_SIZE, "units a side, if not the preset's")

    @property
    def units_a_side(self) -> int:
        return self.team_size or (1 if self.preset == "Round1" else 2)

    @property
    def generator(self) -> str:
        return "complex" if self.preset == "Finals" else "simple"
