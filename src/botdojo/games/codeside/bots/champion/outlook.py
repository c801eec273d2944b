"""What the champion works out once a tick, and what a rollout carries along. Times are ticks."""

from botdojo.core.records import record
from botdojo.games.codeside.bots.params import MAX_DEPTH
from botdojo.games.codeside.settings import MAX_TEAM_SIZE
from botdojo.games.codeside.state import UNIT
from botdojo.games.codeside.view import MAX_HEIGHT, MAX_UNITS, MAX_WIDTH

# A move is a way across plus a way up or down. A gene may add SHOOT.
LEFT, STAY, RIGHT = range(3)
LEVEL, JUMP, DROP = 0, 3, 6
MOVES = SHOOT = 9
EXPECTED = MOVES
"""After the track of each move comes the expected one: our own plan, or an enemy going on."""

MAX_CELLS = MAX_WIDTH * MAX_HEIGHT
MAX_HAZARDS = 62
"""They are told apart by the bits of a word."""

TERMS = (
    *("damage", "pickups", "path"),
    *("freedom", "helpless", "exposure", "head_seen", "feet_seen"),
    *("reload_attack", "shots", "range", "walls", "stacked", "peril", "opening"),
    *("height", "spacing"),
    *("nearest_pack", "mean_pack", "pack_race", "packs_behind"),
    *("strike", "mine_threat", "mine_margin", "crowding", "minefield"),
)
"""The evaluation is the sum of these, each times the parameter of its name."""

(
    DAMAGE, PICKUPS, PATH,
    FREEDOM, HELPLESS, EXPOSURE, HEAD_SEEN, FEET_SEEN,
    RELOAD_ATTACK, SHOTS, RANGE, WALLS, STACKED, PERIL, OPENING,
    HEIGHT, SPACING,
    NEAREST_PACK, MEAN_PACK, PACK_RACE, PACKS_BEHIND,
    STRIKE, MINE_THREAT, MINE_MARGIN, CROWDING, MINEFIELD,
) = range(len(TERMS))  # fmt: skip

POINT = record(x="f8", y="f8", id="i4", firm="?")
"""A unit on a track. It is `firm` where it could plant a mine."""

ROOM = record(
    left="f8",  # tiles to the next wall
    right="f8",
    ceiling="f8",
    floor="f8",
    ledge="f8",  # down to whatever it can jump from
    rise="f8",  # what is left of its jump
    lift="f8",  # off a jump pad, how many times as fast it rises
    health="i8",
)
"""The space that a unit has to dodge in."""

HAZARD = record(
    x="f8",
    y="f8",
    dx="f8",
    dy="f8",
    size="f8",
    damage="f8",  # of a direct hit, with its blast
    owner="i8",
    victim="i8",  # who is expected to set it off early. That unit's own plan decides instead.
    end="f8",  # when it meets a wall, or goes off
    blast_radius="f8",
    blast_damage="f8",
)
"""A bullet in flight, or a blast to come."""

KIT = record(worth="f8", planting="f8", fuse="f8", across="f8", above="f8", below="f8")
"""How one unit could blow up another: see `stakes.Kit`."""

FIREPOWER = record(damage="f8", pause="f8", reach="f8", speed="f8", blast="f8", safe_range="f8")

FOE = record(
    index="i8",
    ready="f8",  # when its gun is
    gun=FIREPOWER,
    menace="f8",  # what its damage weighs, given our health
    attack=KIT,  # ours on it
    threat=KIT,  # its on us
    nearest="f8",  # the distances between which we want to be
    furthest="f8",
    sees=("f4", MAX_CELLS),  # from 0 to 1
)

PACKS = record(
    nearest=("f4", MAX_CELLS),  # moves from each cell
    mean=("f4", MAX_CELLS),
    race=("f4", MAX_CELLS),  # moves to the enemy's nearest pack, less its own
    leftwards=("f4", MAX_WIDTH),  # how many are left of each column
    count="f8",
)

OUTLOOK = record(
    depth="i8",
    unit_count="i8",
    headings=("i8", MAX_UNITS),  # the move that each unit was last seen to make
    heading_lasts=("i8", MAX_UNITS),  # for how long it is expected to keep running that way
    tracks=(POINT, (MAX_DEPTH + 1, MOVES + 1, MAX_UNITS)),
    rooms=(ROOM, (MAX_DEPTH + 1, MAX_UNITS)),  # along the expected tracks
    hazard_count="i8",
    hazards=(HAZARD, MAX_HAZARDS),
    weights=("f8", len(TERMS)),
    duel_discount=("f8", MAX_DEPTH + 1),
    firing_times=("f8", MAX_DEPTH + 1),
    slack="f8",
    caution="f8",
    packs=PACKS,
    # The rest is about the unit whose plan is being made.
    index="i8",
    gun=FIREPOWER,
    goal_box="i8",  # the loot that it is after, if any
    urgency="f8",
    hurt_below="f8",
    mines_wanted="i8",
    mate="i8",  # the nearest, if any
    foe_count="i8",
    foes=(FOE, MAX_TEAM_SIZE),
)

ROLLOUT = record(
    unit=UNIT,
    room=ROOM,
    ready="f8",  # when its gun first is
    terms=("f8", len(TERMS)),
    hit="i8",  # a bit a hazard
    grazed="i8",
    taken="i8",  # a bit a loot box, modulo the word
    undecided=("i2", MAX_TEAM_SIZE),  # a bit for each track of a foe on which no one has struck yet
    threatened=("i1", MAX_TEAM_SIZE),
    followers="i8",  # a bit for each unit that can keep right below it
    arrived="?",
)
