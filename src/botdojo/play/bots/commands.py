"""Command lines: placeholders, environment, and checking that the program is there."""

import functools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from botdojo.core.errors import UserError, suggestion
from botdojo.core.overlay import DRAW_VARIABLE
from botdojo.core.params import Value, variable
from botdojo.core.referee import Entrant
from botdojo.play.bots import copies
from botdojo.play.bots.bundles import Build
from botdojo.play.bots.sources.editing import edit_for

PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")
SHELL_VARIABLE = re.compile(r"\$\{?(\w+)")

_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB")
_SCRIPT = re.compile(r"[^-].*\.(py|jar|js|sh|rb|pl|lua|php|dll)")
INTERPRETER = re.compile(r"(python|pypy|java|node|sh|bash|ruby|perl|lua|php|dotnet)[\d.]*")


@functools.lru_cache
def split(command: str) -> tuple[str, ...]:
    """The words of a command line, quoted as for a shell."""
    try:
        words = tuple(shlex.split(command))
    except ValueError as error:
        raise UserError(f"Cannot read the command {command!r}: {error}.") from None
    if not words:
        raise UserError("A command is empty.")
    return words


def as_text(value: Value) -> str:
    """A value as a program gets it. Switches are 1 and 0, which every language reads."""
    return str(int(value) if isinstance(value, bool) else value)


def fill(word: str, values: Mapping[str, Value]) -> str:
    """Replace each `{name}` that has a value. Other braces stay as they are."""
    return PLACEHOLDER.sub(lambda m: as_text(values[m[1]]) if m[1] in values else m[0], word)


def respell(command: str, names: Iterable[str]) -> str:
    """Spell each placeholder like the first of `names` that it matches in any letter case."""
    spellings = {name.lower(): name for name in reversed(list(names))}
    return PLACEHOLDER.sub(lambda m: f"{{{spellings.get(m[1].lower(), m[1])}}}", command)


def fill_shell(command: str, values: Mapping[str, Value]) -> str:
    """Fill in a shell command, `{python}` included, so that each value stays one word."""
    values = {**values, "python": sys.executable}
    quoted = {name: shlex.quote(as_text(value)) for name, value in values.items()}
    return fill(respell(command, values), quoted)


def bot_build(entrant: Entrant) -> Build:
    """The bot's build, with the parameters that it names, as placeholders or variables."""
    named = set(SHELL_VARIABLE.findall(entrant.build))
    exports = "".join(
        f"export {name}={shlex.quote(value)}; "
        for name, value in bot_variables(entrant, draw=False).items()
        if name in named
    )
    command = entrant.build and exports + fill_shell(entrant.build, entrant.values())
    return Build(command, edit_for(entrant))


def bot_words(entrant: Entrant, **more: Value) -> list[str]:
    return [
        fill(word, entrant.values() | more | {"python": sys.executable}) for word in entrant.command
    ]


def bot_variables(entrant: Entrant, *, draw: bool) -> dict[str, str]:
    """What a command bot finds added to its environment."""
    variables = {variable(name): as_text(v) for name, v in entrant.values().items()}
    return variables | {DRAW_VARIABLE: as_text(draw)}


def working_folder(entrant: Entrant, copy: int = 0) -> Path:
    """Where the bot plays its next game. Seats with the same files each need their own `copy`."""
    return copies.place(entrant.bundle, bot_build(entrant), entrant.folder, copy)


def folder_variables(entrant: Entrant, place: Path) -> dict[str, str]:
    """The environment's paths into a frozen bot's working copy, led to where it plays."""
    variables = {"PWD": str(place)}
    for name in _SEARCH_PATHS if entrant.bundle else ():
        if name in os.environ:
            paths = (Path(entry).absolute() for entry in os.environ[name].split(os.pathsep))
            variables[name] = os.pathsep.join(
                str(
                    place / p.relative_to(entrant.folder) if p.is_relative_to(entrant.folder) else p
                )
                for p in paths
            )
    return variables


def check_program(words: Sequence[str], folder: Path, owner: str) -> None:
    """Raise `UserError` if the program, or the script that an interpreter is given, is missing."""
    program = words[0]
    if "/" in program:
        _check_file(folder, program, owner)
        if not os.access(folder / program, os.X_OK):
            raise UserError(f"{owner}: {program} is not executable. Run: chmod +x {program}")
    elif shutil.which(program) is None:
        hint = f" Did you mean './{program}'?" if (folder / program).is_file() else ""
        raise UserError(f"{owner}: there is no program {program!r} on the PATH.{hint}")
    if INTERPRETER.fullmatch(Path(program).name) and not {"-c", "-e", "-m", "-cp"} & set(words):
        script = next((word for word in words[1:] if not word.startswith("-")), "")
        if _SCRIPT.fullmatch(script):
            _check_file(folder, script, owner)


def _check_file(folder: Path, name: str, owner: str) -> None:
    if not (folder / name).is_file():
        raise missing_file(folder, name, owner)


def missing_file(folder: Path, name: str, owner: str = "") -> UserError:
    """The error for a file that is not there, with a neighbour that may have been meant."""
    parent = name.removesuffix(Path(name).name)
    neighbours = [parent + path.name for path in (folder / parent).glob("*") if path.is_file()]
    hint = suggestion(name, neighbours)
    hint = f" {hint}" if hint.startswith("Did") else ""
    return UserError(f"{owner + ': there' if owner else 'There'} is no file {name!r}.{hint}")
