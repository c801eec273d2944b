"""What the bombs on the grid will do if nobody drops another, and where that leaves one alive."""

from botdojo.core.jit import Record, inlined, kernel
from botdojo.core.records import record
from botdojo.games.hypersonic.rules import burn, open_cells, trace
from botdojo.games.hypersonic.settings import FUSE, MAX_PLAYERS, WOOD1
from botdojo.games.hypersonic.state import FLOORS, WORLD, spread
from botdojo.search.bitboard import BITBOARD, Bits, load, only, store
from botdojo.search.nodes import copy_record

_TURN = record(
    open=BITBOARD,
    flames=BITBOARD,
    exploding="i8",
    points=("i2", MAX_PLAYERS),  # gained in this turn; set only if something explodes
)
FORECAST = record(
    world=WORLD,  # once the last bomb has gone off
    turns=(_TURN, FUSE),  # from the present one on
    length="i8",
)


@kernel
def foresee(forecast: Record, world: Record) -> None:
    """Fill in a `FORECAST`, with its chains, opened boxes and released items."""
    future = forecast["world"]
    copy_record(future, world)
    length = 0
    while future["bombs"]:
        turn = forecast["turns"][length]
        store(turn["open"], open_cells(future))
        exploding, flames = trace(future)
        store(turn["flames"], flames)
        turn["exploding"] = exploding
        if exploding:
            for player in range(MAX_PLAYERS):
                turn["points"][player] = -future["points"][player]
            burn(future, exploding, flames)
            for player in range(MAX_PLAYERS):
                turn["points"][player] += future["points"][player]
        future["turn"] += 1
        length += 1
    forecast["length"] = length


@inlined
def step_back(goals: Bits, walkable: Bits) -> Bits:
    """The cells from which a goal can be reached in one turn. One may stay on a bomb."""
    return goals | spread(goals & walkable)


@kernel
def refuge(forecast: Record, turns: int) -> Bits:
    """The cells from which a player can live through this many turns, starting with this one."""
    league = forecast["world"]["league"]
    safe = load(FLOORS[league])
    if league >= WOOD1:
        for ahead in range(min(turns, forecast["length"]) - 1, -1, -1):
            turn = forecast["turns"][ahead]
            safe = step_back(safe, load(turn["open"])) & ~load(turn["flames"])
    return safe


@kernel
def turns_to_live(forecast: Record, cell: int) -> int:
    """How many turns a player on a cell can live through; `FUSE` means all."""
    if forecast["world"]["league"] < WOOD1:
        return FUSE
    reached = only(cell)
    for ahead in range(forecast["length"]):
        turn = forecast["turns"][ahead]
        reached &= ~load(turn["flames"])
        if not reached:
            return ahead
        reached |= spread(reached) & load(turn["open"])
    return FUSE
