"""Exact trap search: can a hunter, walking and bombing, leave a victim no way out?

Where the victim walks does not change the board, so only the hunter's lines are listed, a turn at
a time and without duplicates. Working back from the last turn then gives, for each line, the set
of all cells from which the victim survives whatever follows. One bitboard thus stands for every
line of the victim's, and a search six turns deep takes a few thousand nodes.

Two answers come of it. A `FORCED` trap closes whatever the victim does. A `GUESSED` one closes if
the hunter always knows the victim's next step. After the first turn the victim drops no bomb and
takes no item, and third parties do nothing.
"""

from botdojo.core.budget import Meter
from botdojo.core.jit import Record, kernel, lowest_bit, spend
from botdojo.core.records import record
from botdojo.games.hypersonic.bots.champion.outlook import board_change, outlook_of, player_key
from botdojo.games.hypersonic.forecast import foresee, refuge, step_back, turns_to_live
from botdojo.games.hypersonic.rules import legal_moves, open_cells, step
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import MOVES, NEIGHBOURS, WAIT, WORLD
from botdojo.search.bitboard import BITBOARD, EMPTY, has, load, store
from botdojo.search.nodes import copy_record
from botdojo.search.zobrist import slot_of, table_size

NEVER = 99
"""In place of the depth of a trap."""
ILLEGAL = -1
FORCED, GUESSED = range(2)
KINDS = 2

# What it takes for a hunter who blows itself up to have caught the victim.
NO_CATCH, DIES_SOONER, DIES_NO_LATER = range(3)

MOST_LINES = 40_000

_LINE = record(
    world=WORLD,
    board="u8",
    key="u8",
    flames=BITBOARD,
    quiet=BITBOARD,  # where the victim survives if the hunter does no more
    safe=(BITBOARD, KINDS),  # where it survives all that has been searched
    doomed="?",  # the hunter is, and so goes no further
    branches="i4",
    children=("i4", MOVES),
)
HUNT = record(
    hunter="i8",
    victim="i8",
    suicide="i8",
    bystanders="i8",  # their first move
    depth="i8",
    # By kind of trap, the victim's first move and the hunter's, the turns that the hunter needs
    caught_in=("i8", (KINDS, MOVES, MOVES)),
    # Working space
    openings=("i8", (MOVES, MOVES)),
    moves=("i8", MAX_PLAYERS),
    layer="i8",  # the first line of the depth being listed
    size="i8",
    slots=("i4", table_size(MOST_LINES // 8)),
    lines=(_LINE, MOST_LINES),
)


@kernel
def _judge(hunt: Record, line: Record, memo: Record) -> None:
    world = line["world"]
    cell = world["cell"][hunt["hunter"]]
    quiet = load(outlook_of(memo, world, line["board"])["safe"])
    line["doomed"], line["branches"] = not has(quiet, cell), 0
    if line["doomed"] and hunt["suicide"] == NO_CATCH:
        quiet = ~EMPTY
    elif line["doomed"]:
        foresee(memo["forecast"], world)
        turns = turns_to_live(memo["forecast"], cell)
        quiet = refuge(memo["forecast"], turns + (hunt["suicide"] == DIES_NO_LATER))
    store(line["quiet"], quiet)


@kernel
def _follow(hunt: Record, memo: Record, parent: Record) -> int:
    """The line that `hunt["moves"]` lead to, which is added if it is new."""
    lines = hunt["lines"]
    line = lines[hunt["size"]]
    world = line["world"]
    copy_record(world, parent["world"])
    store(parent["flames"], step(world, hunt["moves"]))
    world["alive"] &= 1 << hunt["hunter"]
    line["board"] = parent["board"] ^ board_change(memo, parent["world"], world)
    line["key"] = line["board"] ^ player_key(memo, world, hunt["hunter"])
    slot = slot_of(hunt["slots"], line["key"])
    index: int = hunt["slots"][slot]
    if not hunt["layer"] <= index < hunt["size"] or lines[index]["key"] != line["key"]:
        _judge(hunt, line, memo)
        index = hunt["slots"][slot] = hunt["size"]
        hunt["size"] += 1
    return index


@kernel
def _open(hunt: Record, memo: Record) -> None:
    """List the first turn, in which both sides move."""
    root, moves = hunt["lines"][0], hunt["moves"]
    flights, attacks = (
        legal_moves(root["world"], hunt["victim"]),
        legal_moves(root["world"], hunt["hunter"]),
    )
    hunt["layer"] = hunt["size"] = 1
    moves[:] = hunt["bystanders"]
    for flight in range(MOVES):
        for attack in range(MOVES):
            legal = flights >> flight & attacks >> attack & 1
            for kind in range(KINDS):
                hunt["caught_in"][kind, flight, attack] = NEVER if legal else ILLEGAL
            if legal:
                moves[hunt["victim"]], moves[hunt["hunter"]] = flight, attack
                hunt["openings"][flight, attack] = _follow(hunt, memo, root)
    moves[:] = WAIT


@kernel
def _deepen(hunt: Record, memo: Record, meter: Meter) -> bool:
    """Extend every line by a turn. False if memory or the meter runs out first."""
    start, hunt["layer"] = hunt["layer"], hunt["size"]
    for index in range(start, hunt["layer"]):
        line = hunt["lines"][index]
        if line["doomed"]:
            continue
        attacks = legal_moves(line["world"], hunt["hunter"])
        while attacks:
            if hunt["size"] == MOST_LINES or not spend(meter, 1):
                return False
            hunt["moves"][hunt["hunter"]] = lowest_bit(attacks)
            attacks &= attacks - 1
            line["children"][line["branches"]] = _follow(hunt, memo, line)
            line["branches"] += 1
    return True


@kernel
def _back_up(hunt: Record) -> None:
    lines = hunt["lines"]
    for index in range(hunt["size"] - 1, 0, -1):
        line = lines[index]
        forced = guessed = load(line["quiet"])
        if line["branches"]:
            walkable, unburnt = open_cells(line["world"]), ~load(line["flames"])
            forced, goals = unburnt, ~EMPTY
            for branch in range(line["branches"]):
                safe = lines[line["children"][branch]]["safe"]
                forced &= step_back(load(safe[FORCED]), walkable)  # A step for each attack...
                goals &= load(safe[GUESSED])
            guessed = unburnt & step_back(goals, walkable)  # ...or one step for them all.
        store(line["safe"][FORCED], forced)
        store(line["safe"][GUESSED], guessed)


@kernel
def _note_catches(hunt: Record, depth: int) -> None:
    lines, caught_in = hunt["lines"], hunt["caught_in"]
    start = lines[0]["world"]["cell"][hunt["victim"]]
    for kind in range(KINDS):
        for flight in range(MOVES):
            for attack in range(MOVES):
                if caught_in[kind, flight, attack] == NEVER:
                    safe = load(lines[hunt["openings"][flight, attack]]["safe"][kind])
                    if not has(safe, NEIGHBOURS[start, flight >> 1]):
                        caught_in[kind, flight, attack] = depth


@kernel
def find_traps(hunt: Record, now: Record, memo: Record, meter: Meter) -> int:
    """Fill in `caught_in` for the `world` and `board` of a situation, and return the depth reached.

    The first turn is searched whatever the meter says.
    """
    root = hunt["lines"][0]
    copy_record(root["world"], now["world"])
    root["board"] = now["board"]
    _open(hunt, memo)
    depth = 1
    while True:
        _back_up(hunt)
        _note_catches(hunt, depth)
        if depth >= hunt["depth"] or not _deepen(hunt, memo, meter):
            return depth
        depth += 1
