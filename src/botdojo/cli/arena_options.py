"""The options of the commands that play many games."""

import functools
import inspect
import re
from annotationlib import Format
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from botdojo.cli.options import Seed, Settings, StrictClock, Subcommand
from botdojo.cli.output import Command
from botdojo.core.errors import UserError
from botdojo.core.params import split_assignments

if TYPE_CHECKING:
    from botdojo.arena.run.options import Options

SEVERAL_WORDS = ("--maps", "--against", "--params", "--from")
"""Options that take every word up to the next option."""

_SPAN = r"(\d{1,9}(?:\.\d+)?)(sec|min|[smhd]|$)"
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}

RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's number, or 'last'.")]
Workers = Annotated[int | None, typer.Option(help="Games at once. By default one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Maps = Annotated[
    list[str] | None, typer.Option(metavar="MAP...", help="Kinds of map, files or folders.")
]
Openings = Annotated[
    str | None, typer.Option(metavar="FILE", help="A line a round, for games that have no seed.")
]
Players = Annotated[
    str | None, typer.Option(metavar="N", help="Players in a game: 4, or a mix such as 2-4 or 2,4.")
]


class SeveralWords(Subcommand):
    """Reads `--maps a b` as `--maps a --maps b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = ""
        for word in args:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag in SEVERAL_WORDS and spread[-1] != flag:
                spread.append(flag)
            spread.append(word)
        return super().parse_args(ctx, spread)


def gather(
    seed: Seed = None,
    settings: Settings = None,
    maps: Maps = None,
    openings: Openings = None,
    players: Players = None,
    workers: Workers = None,
    cluster: Cluster = None,
    strict_clock: StrictClock = False,
    draw: Annotated[bool, typer.Option("--draw", help="Record what the bots draw.")] = False,
    keep: Annotated[
        str | None,
        typer.Option(metavar="WHICH", help="Replays to keep: all, sample, faults or none."),
    ] = None,
    note: Annotated[str, typer.Option(help="What is being tried, for 'botdojo runs'.")] = "",
) -> Options:
    values = defaultdict(list)
    for assignment in settings or ():
        for name, value in split_assignments([assignment]).items():
            values[name].append(value)
    return {
        "seed": seed,
        "settings": values,
        "maps": maps or (),
        "openings": openings,
        "players": counts_in(players) if players else None,
        "workers": workers,
        "cluster": cluster,
        "strict_clock": strict_clock,
        "draw": draw,
        "keep": keep and keep.strip().lower(),  # type: ignore[typeddict-item]  # The arena checks it.
        "note": note,
    }


def plays_many(command: Callable[..., None]) -> Command:
    """Give a command the options of `gather`, which reach it as its `options` argument."""
    shared = inspect.signature(gather, annotation_format=Format.FORWARDREF).parameters
    declared = inspect.signature(command, annotation_format=Format.FORWARDREF).parameters
    own = [p for p in declared.values() if p.name != "options"]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = gather(**{name: arguments.pop(name) for name in shared})
        command(options=options, **arguments)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


def seconds_in(text: str) -> float:
    """`1h30m` as 5400. A bare number is seconds."""
    words = text.lower().replace(" ", "")
    if not re.fullmatch(f"(?:{_SPAN})+", words):
        raise UserError(f"Expected a time such as 90s, 45m, 8h or 1h30m, not {text!r}.")
    return sum(float(number) * _SECONDS[unit[:1]] for number, unit in re.findall(_SPAN, words))


def counts_in(text: str) -> list[int]:
    counts: list[int] = []
    try:
        for part in text.split(","):
            low, _, high = part.partition("-")
            counts += range(int(low), int(high or low) + 1)[:100] or [int(low), int(high)]
    except ValueError:
        raise UserError(f"--players takes a count, such as 4, 2-4 or 2,4, not {text!r}.") from None
    return counts
