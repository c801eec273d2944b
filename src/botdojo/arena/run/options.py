"""What the functions that play many games take."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from botdojo.arena.records import Retention


@dataclasses.dataclass(frozen=True)
class Progress:
    """How a run is getting on."""

    text: str
    run: int | None = None
    """None while bots compile and build."""
    games: int = 0
    total: int | None = None
    seconds_left: float | None = None


class Machines(TypedDict, total=False):
    """Where games are played. None of this changes which games they are."""

    workers: int | None
    """Games at once. By default one a core, or one for each thread of a cluster."""
    cluster: str | None
    """The address of a Dask scheduler."""
    progress: Callable[[Progress], None] | None


class Options(Machines, total=False):
    """What every function that plays many games takes."""

    seed: int | None
    settings: Mapping[str, object]
    """A list as a value plays each of its items in turn."""
    maps: Sequence[str | Path]
    """Kinds of map, files and folders."""
    openings: str | Path | Sequence[str] | None
    """A file with a line for each round, or the lines themselves."""
    players: int | Sequence[int] | None
    strict_clock: bool
    draw: bool
    keep: Retention | None
    note: str
