"""Printing. Results go to stdout and progress to stderr; text from bots and users stays text."""

import functools
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

Command = Callable[..., None]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNBOUNDED_WIDTH = 500


def printable(text: str) -> str:
    """Text with nothing in it that a terminal would act on."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


@functools.cache
def console(*, stderr: bool = False) -> Console:
    """A Rich console that reads no markup, and folds no table when it writes to a pipe."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = _UNBOUNDED_WIDTH
    return made


def say(text: str = "", style: str | None = None, *, stderr: bool = False) -> None:
    console(stderr=stderr).print(printable(text), style=style, soft_wrap=True)


def table(*headings: str, left: int = 1, title: str | None = None) -> Table:
    """A plain table whose first `left` columns hold words, and the others numbers."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", title_style="bold")
    for index, heading in enumerate(headings):
        made.add_column(
            printable(heading), justify="left" if index < left else "right", overflow="fold"
        )
    return made


def add_row(to: Table, *cells: object) -> None:
    to.add_row(*(printable(str(cell)) for cell in cells))


def suggest_next(purpose: str, *words: object) -> None:
    """Name the natural next command: `suggest_next("Watch it", "view", path)`."""
    say(f"{purpose}: {shlex.join(['botdojo', *map(str, words)])}", "dim")


def short_path(path: Path) -> Path:
    """A path relative to the current folder if it lies below it, else as it is."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def print_json(value: object) -> None:
    print(msgspec.json.encode(value).decode())
