"""What beam search and chokudai search ask of a problem.

A node is a record made by `node_type`: the problem's own fields, and

| Field   | Meaning                                                                    |
|---------|----------------------------------------------------------------------------|
| `score` | finite; higher is better among nodes of one depth                          |
| `key`   | a hash: of nodes with one depth and key, only the best is expanded         |
| `move`  | the number of the move that led here                                       |
| `niche` | a small number that near copies share, such as the player's cell; may be 0 |

The problem is one kernel, which writes a parent's children from `nodes[end]` on and returns the
new end. A move that loses simply has no child. `context` is whatever the caller passed along.

    @kernel
    def expand(context, parent, nodes, end):
        for move in range(2):
            child = nodes[end + move]
            copy_record(child, parent)
            ...
        return end + 2
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from botdojo.core.jit import Array, Record, inlined
from botdojo.core.records import record
from botdojo.search.zobrist import Key

Expand = Callable[[Any, Record, Array, int], int]

_DEPTH_SALT = np.uint64(0x0123_4567_89AB_CDEF)


def node_type(**fields: object) -> np.dtype[np.void]:
    """The dtype of a node with these fields of the problem's own."""
    return record(**fields, key="u8", score="f4", parent="i4", move="i2", niche="i2")


@inlined
def key_at(node: Record, depth: int) -> Key:
    """A key that differs for the same state at another depth."""
    return node["key"] ^ np.uint64(depth % 128) * _DEPTH_SALT


def copy_record(target: Record, source: Record) -> None:
    """Copy a whole record, even one nested in another, as one block of memory."""
    for name in source.dtype.names:
        target[name] = source[name]


@type_callable(copy_record)  # type: ignore[untyped-decorator]
def _type_copy(context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_record, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _emit_copy(context: Any, builder: Any, signature: Any, records: Any) -> None:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memcpy(builder, *records, size, 1)
