"""A fight as sets of bits, and the battle rule on them.

Each side numbers the cells that its ants can move to, its *spots*, so a joint move is a word with
a bit for each spot taken. Values are ours minus the enemy's, in ants.

The referee's battle in `rules` walks a whole board, which is too slow for a search, so the rule is
here a second time. A property test holds the two together.
"""

import numpy as np

from botdojo.core.jit import Array, Record, inlined, kernel, lowest_bit, popcount
from botdojo.core.records import record
from botdojo.games.ants.bots.champion.units import MOVES, apart2

SPOTS = 64
MOST_ANTS = 32
MOST_FOES = 24
"""Likely outcomes take an ant with more foes than this to have this many."""
TABLE_BITS = 12
KEPT_REPLIES = 12
NEXT_TURN = 0.5
"""The weight of the battle that a new ant is born into. Both sides move again before it."""

EMPTY = np.uint64(0)
ONE = np.uint64(1)
EVERY = ~EMPTY

SIDE = record(
    # By spot:
    spots="i8",
    cell=("i4", SPOTS),
    range=("u8", SPOTS),  # the other side's spots in range
    twin=("u8", SPOTS),  # the other side's spot on the same cell
    stake=("f8", SPOTS),  # what dying there costs, a prize included
    prize=("f8", SPOTS),
    hot="u8",  # the spots that have any in range, or a prize
    prized="u8",
    twinned="u8",
    fixed="u8",  # the spots of ants that have already moved
    unborn="u8",  # the hills on which an ant spawns after the battle, if they are free
    # By ant, and then by option:
    ants="i8",
    unit=("i8", MOST_ANTS),
    options=("i8", MOST_ANTS),
    move=("i8", (MOST_ANTS, MOVES)),
    spot=("u8", (MOST_ANTS, MOVES)),  # as a bit; none if it is cold and there was no room
    wish=("f8", (MOST_ANTS, MOVES)),
    later=("u8", MOST_ANTS),  # the spots open to the ants after this one
    # The state of a walk through the joint moves:
    depth="i8",
    choice=("i8", MOST_ANTS),
    taken=("u8", MOST_ANTS + 1),
    wished=("f8", MOST_ANTS + 1),
    walk="i8",
    steps="f8",  # how many more it may take
    seen_spots=("u8", 1 << TABLE_BITS),
    seen_when=("i8", 1 << TABLE_BITS),  # the walk and the depth
    seen_wish=("f8", 1 << TABLE_BITS),
)

FIGHT = record(
    us=SIDE,
    them=SIDE,
    caution="f8",  # the weight of the worst reply; the rest goes to the likely ones
    skip_repeats="?",
    reply_limit="f8",  # the most replies that are tried one by one
    exact="?",  # whether no search of this fight has had to guess
    replies=("u8", KEPT_REPLIES),  # those that have lately refuted a move of ours
    reply_count="i8",
    plan=("i8", MOST_ANTS),  # by ant, the best option found
    # Likely replies, with a bit for each of 64 samples:
    sampled=("u8", SPOTS),  # by their spot: whether it is taken
    likely="u8",  # their spots that any sample takes
    at_least=("u8", (SPOTS, MOST_FOES + 2)),  # by our spot and n: whether it has n foes
    killed=("u8", SPOTS),  # scratch
)


@inlined
def bit(index: int) -> np.uint64:
    return ONE << np.uint64(index)


@kernel
def link(board: Record, fight: Record, samples: Array) -> None:
    """Work out which spots are in range of which, once both sides have theirs."""
    us, them, cols = fight["us"], fight["them"], board["cols"]
    for side in (us, them):
        side["range"][:] = 0
        side["twin"][:] = 0
        side["hot"], side["twinned"] = side["prized"], EMPTY
    fight["likely"] = EMPTY
    for j in range(them["spots"]):
        row, col = divmod(them["cell"][j], cols)
        for i in range(us["spots"]):
            own_row, own_col = divmod(us["cell"][i], cols)
            if apart2(board, row - own_row, col - own_col) <= board["attackradius2"]:
                _face(us, i, j, us["cell"][i] == them["cell"][j])
                _face(them, j, i, us["cell"][i] == them["cell"][j])
        fight["sampled"][j] = samples[them["cell"][j]]
        fight["likely"] |= bit(j) if fight["sampled"][j] else EMPTY
    for i in range(us["spots"]):
        at_least = fight["at_least"][i]
        at_least[:] = 0
        at_least[0], foes = EVERY, us["range"][i] & fight["likely"]
        while foes:
            for n in range(MOST_FOES, 0, -1):
                at_least[n] |= at_least[n - 1] & fight["sampled"][lowest_bit(foes)]
            foes &= foes - ONE


@inlined
def _face(side: Record, spot: int, other: int, same_cell: bool) -> None:
    side["range"][spot] |= bit(other)
    side["hot"] |= bit(spot)
    if same_cell:
        side["twin"][spot] = bit(other)
        side["twinned"] |= bit(spot)


@kernel
def outcome(fight: Record, ours: np.uint64, theirs: np.uint64) -> float:
    """What two joint moves cost the enemy, less what they cost us."""
    us, them = fight["us"], fight["them"]
    lost, killed = casualties(us, them, ours, theirs)
    value = -_total(them["prize"], theirs & them["prized"])
    value = value + _total(them["stake"], killed) - _total(us["stake"], lost)
    if us["unborn"]:
        value += NEXT_TURN * _outcome_of_births(us, them, ours & ~lost, theirs & ~killed)
    return value


@kernel
def _outcome_of_births(us: Record, them: Record, ours: np.uint64, theirs: np.uint64) -> float:
    """The next turn's battle, if the survivors stand where they are and the new ants join them."""
    left = us["unborn"]
    while left:
        spot = lowest_bit(left)
        ours |= EMPTY if us["twin"][spot] & theirs else bit(spot)
        left &= left - ONE
    lost, killed = casualties(us, them, ours, theirs)
    return _total(them["stake"], killed) - _total(us["stake"], lost)


@inlined
def casualties(
    us: Record, them: Record, ours: np.uint64, theirs: np.uint64
) -> tuple[np.uint64, np.uint64]:
    """The battle rule: our spots and theirs on which an ant dies."""
    lost = killed = EMPTY
    left = ours & us["twinned"]
    while left:  # Ants that collide take no part in the battle.
        spot = lowest_bit(left)
        if us["twin"][spot] & theirs:
            lost, killed = lost | bit(spot), killed | us["twin"][spot]
        left &= left - ONE
    ours, theirs = ours & ~lost, theirs & ~killed
    left = ours & us["hot"]
    while left:
        spot = lowest_bit(left)
        foes = us["range"][spot] & theirs
        own_count = popcount(foes) if foes else 0
        while foes:
            foe = lowest_bit(foes)
            count = popcount(them["range"][foe] & ours)
            lost |= bit(spot) if count <= own_count else EMPTY
            killed |= bit(foe) if own_count <= count else EMPTY
            foes &= foes - ONE
        left &= left - ONE
    return lost, killed


@kernel
def likely_outcome(fight: Record, ours: np.uint64) -> float:
    """The mean `outcome` of the 64 sampled replies, all at once, but for collisions and births."""
    us, them = fight["us"], fight["them"]
    value, met = 0.0, EMPTY
    left = ours & us["hot"]
    while left:
        spot = lowest_bit(left)
        foes, dies = us["range"][spot] & fight["likely"], EMPTY
        while foes:
            foe = lowest_bit(foes)
            count = min(popcount(them["range"][foe] & ours), MOST_FOES)
            dies |= fight["sampled"][foe] & fight["at_least"][spot, count]
            earlier = fight["killed"][foe] if met & bit(foe) else EMPTY
            fight["killed"][foe] = earlier | ~fight["at_least"][spot, count + 1]
            met |= bit(foe)
            foes &= foes - ONE
        value -= us["stake"][spot] * popcount(dies)
        left &= left - ONE
    while met:
        foe = lowest_bit(met)
        value += them["stake"][foe] * popcount(fight["killed"][foe] & fight["sampled"][foe])
        met &= met - ONE
    return value / SPOTS


@inlined
def _total(values: Array, spots: np.uint64) -> float:
    total = 0.0
    while spots:
        total += values[lowest_bit(spots)]
        spots &= spots - ONE
    return total
