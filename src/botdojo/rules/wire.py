"""The bot's end of a rules file's protocol, as kernels, and the protocol of a file that names none.

A bot keeps one `rules.TURN` record, which starts as zeros:

    while True:
        rules.read_turn(text, turn)      # fills in `state` and `player`
        ...                              # the bot fills in its own units' `moves`
        rules.write_turn(reply, turn)    # a line for each of them that has a move
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from botdojo.core.jit import Record, bytes_of, entry, kernel, local
from botdojo.core.records import record
from botdojo.core.rng import RNG
from botdojo.core.text import NEWLINE, read_int, skip_line, write_char, write_int
from botdojo.search.model import NO_MOVE
from botdojo.search.nodes import copy_record

if TYPE_CHECKING:
    from botdojo.rules.contract import Rules

UNKNOWN_PLAYER = -1


def turn_type(rules: Rules) -> np.dtype[np.void]:
    return record(
        state=rules.STATE,
        player="i8",
        moves=("i8", (rules.ALL_UNITS,)),  # by unit; NO_MOVE unless it is ours and has a move
        rng=RNG,  # the bot's own
        count="i8",  # of the turns read so far
    )


def kernels(rules: Rules) -> dict[str, Any]:
    follows_itself = not (rules.SIMULTANEOUS or rules.CHANCE)

    @entry
    def read_turn(text: Record, turn: Record) -> None:
        """Changes nothing if the text runs out."""
        state = local(rules.STATE)
        copy_record(state, turn["state"])
        player = rules.read_input(text, state, turn["player"] if turn["count"] else UNKNOWN_PLAYER)
        if text["data"][text["at"] - 1] != NEWLINE:
            skip_line(text)
        copy_record(turn["state"], state)
        turn["player"], turn["count"] = player, turn["count"] + 1
        turn["moves"][:] = NO_MOVE

    @entry
    def write_turn(text: Record, turn: Record) -> None:
        """Also plays the move, where nothing else decides what comes of it."""
        for unit in range(rules.ALL_UNITS):
            if turn["moves"][unit] != NO_MOVE:
                rules.write_move(text, turn["state"], unit, turn["moves"][unit])
                write_char(text, NEWLINE)
        if follows_itself and turn["moves"][turn["player"]] != NO_MOVE:
            rules.step(turn["state"], turn["moves"][turn["player"]], turn["rng"])

    return {"read_turn": read_turn, "write_turn": write_turn} | _default_protocol(rules)


def _default_protocol(rules: Rules) -> dict[str, Any]:
    """The player, a line for each field of the state, and a line of moves for each own unit."""
    fields = list(fields_of(rules.STATE))
    layout = np.array([(at, kind.itemsize, count) for _, at, kind, count in fields], np.int64)

    def input_text(state: Record, player: int, legal: list[list[int]], first: bool) -> str:
        data = state.tobytes()
        lines = [[player]]
        lines += [np.frombuffer(data, kind, count, at).tolist() for _, at, kind, count in fields]
        lines += [[len(moves), *moves] for moves in legal]
        return "".join(" ".join(map(str, line)) + "\n" for line in lines)

    @kernel
    def read_input(text: Record, state: Record, player: int) -> int:
        player, data = read_int(text), bytes_of(state)
        for field in range(len(layout)):
            offset, size, count = layout[field, 0], layout[field, 1], layout[field, 2]
            for index in range(count):
                number = read_int(text)
                for byte in range(size):
                    data[offset + size * index + byte] = number >> 8 * byte & 0xFF
        for _ in range(rules.UNITS):
            for _ in range(read_int(text)):
                read_int(text)
        return player

    @kernel
    def write_move(text: Record, state: Record, unit: int, move: int) -> None:
        write_int(text, move)

    return {"input_text": input_text, "read_input": read_input, "write_move": write_move}


def fields_of(
    dtype: Any, path: str = "", offset: int = 0
) -> Iterator[tuple[str, int, np.dtype[Any], int]]:
    """Each run of numbers in a record: its name, offset, type as a whole number, and length."""
    base, count = dtype.base, dtype.itemsize // dtype.base.itemsize
    if base.names is None:
        yield path, offset, np.dtype(f"{'u' if base.kind in 'ub' else 'i'}{base.itemsize}"), count
        return
    for index in range(count):
        owner = f"{path}[{index}]." if dtype.shape else path and f"{path}."
        for name in base.names:
            field, start = base.fields[name][:2]
            yield from fields_of(field, owner + name, offset + index * base.itemsize + start)
