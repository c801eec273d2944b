"""Chokudai search: a beam of width 1, run again and again over what earlier passes left behind.

Each depth keeps a priority queue. A pass expands the best waiting node of every depth, so the beam
widens for as long as there is time, and no width has to be guessed. It is named after Naohiro
Takahashi, who made it popular in Japanese contests.

    queues = new_queues(NODE, passes=2000, depth=14, branching=10)

    @entry
    def think(context, queues, meter):
        return chokudai_search(expand, context, queues, 14, meter)

It is used as `search.beam` is, with the nodes and `expand` of `search.nodes`. Niches are ignored.
"""

from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, generic, kernel, spend
from botdojo.search.nodes import Expand, copy_record, key_at
from botdojo.search.zobrist import is_new, slot_of, table_size

_ENTRY = np.dtype([("score", "f4"), ("node", "i4")])


class Queues(NamedTuple):
    """A search's memory. Fill in `root[0]`; read `plan` and `best[0]`."""

    root: Array
    best: Array
    plan: Array
    layers: Array
    """By depth, every node made."""
    made: Array
    heaps: Array
    """By depth, a binary heap of the nodes not yet expanded."""
    waiting: Array
    seen: Array
    seen_scores: Array
    """A later pass may reach a known state by a better way, and must then expand it again."""
    passes: int


def new_queues(node: np.dtype[Any], *, passes: int, depth: int, branching: int) -> Queues:
    """Memory for up to `passes` passes over nodes with up to `branching` children."""
    return Queues(
        root=np.zeros(1, node),
        best=np.zeros(1, node),
        plan=np.zeros(depth, np.int64),
        layers=np.zeros((depth + 1, passes * branching), node),
        made=np.zeros(depth + 1, np.int64),
        heaps=np.zeros((depth + 1, passes * branching), _ENTRY),
        waiting=np.zeros(depth + 1, np.int64),
        seen=np.zeros(table_size(passes * depth), np.uint64),
        seen_scores=np.zeros(table_size(passes * depth), np.float32),
        passes=passes,
    )


@generic
def chokudai_search(
    expand: Expand, context: Any, queues: Queues, depth: int, meter: Meter
) -> tuple[int, bool]:
    """Search `depth` moves ahead. Returns the plan's length, and False if the meter cut it short.

    If every line dies, the plan is the best of the longest.
    """
    layers, made, heaps, waiting = queues.layers, queues.made, queues.heaps, queues.waiting
    depth = min(depth, len(queues.plan))
    made[:] = 0
    waiting[:] = 0
    queues.seen[:] = 0
    copy_record(layers[0, 0], queues.root[0])
    heaps[0, 0]["node"], made[0], waiting[0] = 0, 1, 1
    finished = True
    for _ in range(queues.passes):
        busy = False
        for level in range(depth):
            index = _take_new(queues, level) if finished else -1
            if index < 0:
                continue
            busy, children, start = True, layers[level + 1], made[level + 1]
            end = expand(context, layers[level, index], children, start)
            finished = spend(meter, max(1, end - start))
            for child in range(start, end if finished else start):
                children[child]["parent"] = index
                _push(heaps[level + 1], waiting[level + 1], children[child]["score"], child)
                waiting[level + 1] += 1
                made[level + 1] += 1
        if not busy:
            break
    return _unwind(queues, depth), finished


@kernel
def _take_new(queues: Queues, level: int) -> int:
    """Remove and return the best waiting node that is no duplicate, or -1."""
    while queues.waiting[level]:
        queues.waiting[level] -= 1
        index = _pop(queues.heaps[level], queues.waiting[level])
        node = queues.layers[level, index]
        key = key_at(node, level)
        slot = slot_of(queues.seen, key)
        if is_new(queues.seen, key) or node["score"] > queues.seen_scores[slot]:
            queues.seen_scores[slot] = node["score"]
            return index
    return -1


@kernel
def _push(heap: Array, hole: int, score: float, node: int) -> None:
    """Put an entry into a hole at the heap's edge, and sift it up."""
    while hole and heap[(hole - 1) // 2]["score"] < score:
        copy_record(heap[hole], heap[(hole - 1) // 2])
        hole = (hole - 1) // 2
    heap[hole]["score"], heap[hole]["node"] = score, node


@kernel
def _pop(heap: Array, size: int) -> int:
    """Take the top of a heap that has `size` entries afterwards."""
    top: int = heap[0]["node"]
    score, node = heap[size]["score"], heap[size]["node"]
    hole, child = 0, 1
    while child < size:
        child += child + 1 < size and heap[child + 1]["score"] > heap[child]["score"]
        copy_record(heap[hole], heap[child])
        hole, child = child, 2 * child + 1
    _push(heap, hole, score, node)
    return top


@kernel
def _unwind(queues: Queues, depth: int) -> int:
    while not queues.made[depth]:
        depth -= 1
    deepest, index = queues.layers[depth], 0
    for other in range(queues.made[depth]):
        if deepest[other]["score"] > deepest[index]["score"]:
            index = other
    copy_record(queues.best[0], deepest[index])
    for level in range(depth, 0, -1):
        queues.plan[level - 1] = queues.layers[level, index]["move"]
        index = queues.layers[level, index]["parent"]
    return depth
