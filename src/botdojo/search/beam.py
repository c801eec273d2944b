"""Beam search: keep the best few states of each depth, and expand only those.

    beam = new_beam(NODE, width=500, depth=20, branching=10)

    @entry
    def think(context, beam, meter):
        return beam_search(expand, context, beam, 20, 1.0, UNLIMITED, meter)

    beam.root[0]["cell"] = start
    length, finished = think(context, beam, budget.meter())
    moves, last_state = beam.plan[:length], beam.best[0]

`search.nodes` describes nodes and `expand`. Two things keep the beam varied: duplicates are
dropped, and no niche may take more than its share.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, generic, kernel, spend
from botdojo.search.nodes import Expand, copy_record, key_at
from botdojo.search.zobrist import is_new, table_size

_DIGIT_BITS, _DIGITS = 8, 3
_RADIX = 1 << _DIGIT_BITS
_INDEX_BITS = 32
_INDEX_MASK = (1 << _INDEX_BITS) - 1
_STEP = np.dtype([("parent", "i4"), ("move", "i4")])


class Beam(NamedTuple):
    """A search's memory. Fill in `root[0]`; read `plan` and `best[0]`."""

    root: Array
    best: Array
    plan: Array
    layers: Array
    """The nodes of this depth and of the next."""
    trail: Array
    """By depth, how each expanded node was reached."""
    ranks: Array
    tally: Array
    crowds: Array
    seen: Array


def new_beam(
    node: np.dtype[Any], *, width: int, depth: int, branching: int, niches: int = 1
) -> Beam:
    """Memory for nodes with up to `branching` children and a `niche` below `niches`."""
    return Beam(
        root=np.zeros(1, node),
        best=np.zeros(1, node),
        plan=np.zeros(depth, np.int64),
        layers=np.zeros((2, width * branching), node),
        trail=np.zeros((depth, width), _STEP),
        ranks=np.zeros((2, width * branching), np.int64),
        tally=np.zeros(_RADIX, np.int64),
        crowds=np.zeros(niches, np.int64),
        seen=np.zeros(table_size(width), np.uint64),
    )


@generic
def beam_search(
    expand: Expand, context: Any, beam: Beam, depth: int, crowding: float, pace: int, meter: Meter
) -> tuple[int, bool]:
    """Search `depth` moves ahead. Returns the plan's length, and False if the meter cut it short.

    `crowding` is the share of the width that one niche may take. The beam narrows as far as it
    must to last to the full depth on `pace` nodes. If every line dies, the plan is the best of
    the longest.
    """
    layers, trail, crowds, seen = beam.layers, beam.trail, beam.crowds, beam.seen
    depth = min(depth, len(trail))
    copy_record(layers[0, 0], beam.root[0])
    seen[:] = 0
    size, expanded, reached, finished = 1, 1, 0, True
    while True:
        parents, children = layers[reached % 2], layers[1 - reached % 2]
        order = beam.ranks[_sort(parents, size, beam.ranks, beam.tally)]
        copy_record(beam.best[0], parents[order[0] & _INDEX_MASK])
        if reached == depth:
            break
        affordable = pace // (depth - reached) / (size / expanded)
        width = int(max(1, min(affordable, trail.shape[1])))
        cap = math.ceil(width * crowding)
        crowds[:] = 0
        end = expanded = 0
        for rank in range(size):
            parent = parents[order[rank] & _INDEX_MASK]
            if crowds[parent["niche"]] == cap or not is_new(seen, key_at(parent, reached)):
                continue
            crowds[parent["niche"]] += 1
            start, end = end, expand(context, parent, children, end)
            for child in range(start, end):
                children[child]["parent"] = expanded
            step = trail[reached, expanded]
            step["parent"], step["move"] = parent["parent"], parent["move"]
            expanded += 1
            finished = spend(meter, max(1, end - start))
            if not finished or (expanded >= width and end > 0) or expanded == trail.shape[1]:
                break
        if end == 0 or not finished:
            break
        size, pace, reached = end, pace - end, reached + 1
    _unwind(beam, reached)
    return reached, finished


@kernel
def _sort(nodes: Array, size: int, ranks: Array, tally: Array) -> int:
    """Order nodes best first, and say which row of `ranks` holds their indices.

    This is a radix sort of the scores, scaled to 24 bits: a heap would cost more than the nodes.
    """
    best = worst = nodes[0]["score"]
    for index in range(size):
        best, worst = max(best, nodes[index]["score"]), min(worst, nodes[index]["score"])
    scale = (_RADIX**_DIGITS - 1) / (np.float64(best) - worst) if best > worst else 0.0
    for index in range(size):
        behind = int((np.float64(best) - nodes[index]["score"]) * scale)
        ranks[0, index] = behind << _INDEX_BITS | index
    for digit in range(_DIGITS):
        source, target = ranks[digit % 2], ranks[1 - digit % 2]
        shift = _INDEX_BITS + _DIGIT_BITS * digit
        tally[:] = 0
        for index in range(size):
            tally[source[index] >> shift & _RADIX - 1] += 1
        start = 0
        for bucket in range(_RADIX):
            start, tally[bucket] = start + tally[bucket], start
        for index in range(size):
            bucket = source[index] >> shift & _RADIX - 1
            target[tally[bucket]] = source[index]
            tally[bucket] += 1
    return _DIGITS % 2


@kernel
def _unwind(beam: Beam, length: int) -> None:
    parent, move = beam.best[0]["parent"], beam.best[0]["move"]
    for depth in range(length - 1, -1, -1):
        beam.plan[depth] = move
        parent, move = beam.trail[depth, parent]["parent"], beam.trail[depth, parent]["move"]
