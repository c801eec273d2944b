"""The records that the compiled rules work on.

A `WORLD` is a position. An `ARENA` is all that positions of one game share: properties, tiles,
where the loot stands, and room for what a tick needs only while it runs.
"""

from botdojo.core.records import record
from botdojo.games.codeside.settings import WEAPON_NAMES, Properties, WeaponParams
from botdojo.games.codeside.view import (
    MAX_BULLETS,
    MAX_HEIGHT,
    MAX_LOOT,
    MAX_MINES,
    MAX_UNITS,
    MAX_WIDTH,
    EventKind,
    Item,
    Jump,
    MineState,
    Tile,
)

# Plain integers, which compile to less than enumerations do.
_, WALL, PLATFORM, LADDER, JUMP_PAD = map(int, Tile)
ANY_TILE = 0
"""In `ARENA["columns"]`, the place of the empty tile is taken by all the others together."""
PISTOL, RIFLE, ROCKET_LAUNCHER, HEALTH_PACK, MINE_BOX = map(int, Item)
NOTHING = -1
"""No weapon, a loot box that has been taken, or a gun that has never fired."""
FALL, READY, PAD = map(int, Jump)
PREPARING, IDLE, TRIGGERED, EXPLODED = map(int, MineState)
ON_PAD, EXPLOSION, SHOT, HEAL, PICKUP_WEAPON, PICKUP_MINE, HIT = map(int, EventKind)


MAX_EVENTS = 1024
MAX_SHOTS = 128
"""More than a tick can hold under any settings."""
MAX_LOOT_LINKS = 16384


UNIT = record(
    x="f8",
    y="f8",
    dx="f8",  # how far it went in the last update
    dy="f8",
    jump_time="f8",
    jump_spent="f8",  # how much of its jump the last update used
    spread="f8",
    fire_timer="f8",  # 0 when it can fire
    angle="f8",
    angle_x="f8",  # the aim that `angle` was worked out from
    angle_y="f8",
    id="i4",
    health="i4",
    mines="i4",
    magazine="i4",
    last_fire_tick="i4",
    side="i1",  # 0 or 1
    weapon="i1",
    jump_state="i1",
    has_angle="?",
    was_shooting="?",
    walked_right="?",
    stand="?",
    on_ground="?",
    on_ladder="?",
    swapped="?",  # in this tick
    # Its action, which holds until it is changed:
    velocity="f8",
    jump="?",
    jump_down="?",
    aim_x="f8",
    aim_y="f8",
    shoot="?",
    reload="?",
    swap_weapon="?",
    plant_mine="?",
)

BULLET = record(x="f8", y="f8", vx="f8", vy="f8", unit="i4", side="i1", weapon="i1")
MINE = record(x="f8", y="f8", timer="f8", side="i1", state="i1")

WORLD = record(
    tick="i8",
    score=("i8", 2),
    unit_count="i8",
    bullet_count="i8",
    mine_count="i8",
    stirred="?",  # whether the last update did anything that the next will not simply repeat
    loot=("i1", MAX_LOOT),  # what each of the arena's boxes holds
    units=(UNIT, MAX_UNITS),
    bullets=(BULLET, MAX_BULLETS),
    mines=(MINE, MAX_MINES),
)

GUN = record(**WeaponParams.__annotations__)
BLAST = record(x="f8", y="f8", radius="f8", damage="i8", side="i8")
EVENT = record(kind="i8", x="f8", y="f8", size="f8", detail="i8")

SHARED_PROPERTIES = {
    name: field.kind
    for name, field in Properties.fields().items()
    if not name.startswith(WEAPON_NAMES)
}

ARENA = record(
    **SHARED_PROPERTIES,
    tick_seconds="f8",
    top_speed="f8",  # of a unit, along either axis
    guns=(GUN, len(WEAPON_NAMES)),
    width="i8",
    height="i8",
    # columns[tile, x] has bit y set where that tile is. The last column stands for the outside.
    columns=("i8", (len(Tile), MAX_WIDTH + 1)),
    loot_count="i8",
    loot_x=("f8", MAX_LOOT),
    loot_y=("f8", MAX_LOOT),
    # The boxes that a unit in a cell can reach within a tick are
    # loot_links[loot_start[cell]:loot_start[cell + 1]], in list order.
    loot_start=("i2", MAX_WIDTH * MAX_HEIGHT + 1),
    loot_links=("i2", MAX_LOOT_LINKS),
    luck=("f8", MAX_SHOTS),  # from 0 to 1: where in the spread each shot of this tick goes
    shot_count="i8",
    blast_count="i8",
    blasts=(BLAST, MAX_BULLETS + MAX_MINES),
    event_count="i8",
    events=(EVENT, MAX_EVENTS),
)
