"""The generic searches, compiled for the farming problem."""

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, entry
from botdojo.games.hypersonic.bots.champion.farming import expand
from botdojo.search.beam import Beam, beam_search
from botdojo.search.chokudai import Queues, chokudai_search


@entry
def by_beam(
    tasks: Array, memos: Array, beam: Beam, depth: int, crowding: float, pace: int, meter: Meter
) -> tuple[int, bool]:
    return beam_search(expand, (tasks[0], memos[0]), beam, depth, crowding, pace, meter)


@entry
def by_chokudai(
    tasks: Array, memos: Array, queues: Queues, depth: int, meter: Meter
) -> tuple[int, bool]:
    return chokudai_search(expand, (tasks[0], memos[0]), queues, depth, meter)
