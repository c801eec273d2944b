"""A run's progress, on stderr: a live bar on a terminal, and otherwise a line now and then."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from botdojo.cli import output

if TYPE_CHECKING:
    from botdojo.arena.run.options import Progress

_SECONDS_BETWEEN_LINES = 10


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[[Progress], None]]:
    console = output.console(stderr=True)
    if not console.is_terminal:
        yield _line_printer()
        return
    from rich import progress as bars
    from rich.table import Column

    text = bars.TextColumn("{task.description}", markup=False, table_column=Column(ratio=1))
    columns = (bars.SpinnerColumn(), bars.BarColumn(16), bars.TimeElapsedColumn(), text)
    with bars.Progress(
        *columns, console=console, transient=True, refresh_per_second=4, expand=True
    ) as bar:
        task = bar.add_task("", total=None)

        def show(progress: Progress) -> None:
            words = output.printable(_describe(progress))
            bar.update(task, description=words, completed=progress.games, total=progress.total)

        yield show


def _line_printer() -> Callable[[Progress], None]:
    last_time, last_run = -math.inf, None

    def show(progress: Progress) -> None:
        nonlocal last_time, last_run
        if (
            progress.run is None
            or progress.run != last_run
            or time.monotonic() > last_time + _SECONDS_BETWEEN_LINES
        ):
            last_time, last_run = time.monotonic(), progress.run
            output.say(_describe(progress), stderr=True)

    return show


def _describe(progress: Progress) -> str:
    if progress.run is None:
        return progress.text
    words = f"Run {progress.run}: {progress.games:,} game{'s' * (progress.games != 1)}"
    if progress.seconds_left:
        words += f", about {duration(progress.seconds_left)} left"
    return f"{words}. {progress.text}".strip()
