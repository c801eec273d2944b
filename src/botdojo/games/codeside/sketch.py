"""Positions drawn as text, for tests.

    seen = sketch('''
        ############
        #..........#
        #.A...m..b.#
        ############
    ''', A={"weapon": Item.PISTOL, "mines": 2}, b={"health": 40})

Tiles are as in level files. `A` to `D` are the feet of my units and `a` to `d` the enemy's; `p`,
`r`, `l`, `+` and `m` are a pistol, a rifle, a launcher, a health pack and a mine to pick up.
Bullets and planted mines can be appended to the observation's lists.
"""

from typing import Any

from msgspec import structs

from botdojo.core.errors import unknown
from botdojo.games.codeside.maps import PLAYERS, parse_grid
from botdojo.games.codeside.settings import Properties
from botdojo.games.codeside.view import Arena, Item, Jump, Loot, Observation, Tile, Unit, Weapon

UNIT_IDS = {letter: number for number, letter in enumerate("AaBbCcDd", start=3)}
_ITEMS = dict(zip("prl+m", Item, strict=True))
_LIFT = 1e-9
"""Units come to rest this far above the ground."""


def sketch(
    board: str, properties: Properties | None = None, **units: dict[str, Any]
) -> Observation:
    """The first player's view of a board.

    Each keyword changes fields of the unit with that letter. A `weapon` given as an `Item` is
    loaded, steady and ready.
    """
    properties = properties or Properties()
    level, marks = parse_grid(board, "".join([*UNIT_IDS, *_ITEMS]), "The board")
    placed = {}
    for letter, x, y in marks:
        if letter in UNIT_IDS:
            unit = Unit(
                PLAYERS[letter.islower()], UNIT_IDS[letter], properties.unit_max_health, x, y
            )
            if level.tile(x, y - 1) in (Tile.WALL, Tile.PLATFORM, Tile.LADDER):
                unit.y += _LIFT
                unit.on_ground, unit.jump, unit.jump_time = (
                    True,
                    Jump.READY,
                    properties.unit_jump_time,
                )
            placed[letter] = unit
    for letter, changes in units.items():
        if letter not in placed:
            raise unknown("unit", letter, placed)
        if isinstance(kind := changes.get("weapon"), Item):
            gun = properties.weapons[kind]
            changes = changes | {"weapon": Weapon(kind, gun.magazine_size, gun.min_spread)}
        placed[letter] = structs.replace(placed[letter], **changes)
    return Observation(
        tick=0,
        scores=dict.fromkeys(PLAYERS, 0),
        units=sorted(placed.values(), key=lambda unit: unit.id),
        bullets=[],
        mines=[],
        loot=[Loot(x, y, _ITEMS[symbol]) for symbol, x, y in marks if symbol in _ITEMS],
        me=PLAYERS[0],
        arena=Arena(properties, max(len(placed) // 2, 1), level),
    )
