"""Importing a rules file from its path."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from botdojo.core.errors import UserError, suggestion
from botdojo.core.game import load
from botdojo.core.registry import find_game
from botdojo.rules.contract import Rules
from botdojo.rules.mistakes import explained

_MARK = "__rules_file__"
_neighbours: list[str] = []
"""The modules that the last rules file imported from its own folder."""


def load_rules(game: str | Path) -> Rules:
    """The checked rules of a GAME: an installed one, or the path of a rules file."""
    found = find_game(str(game))
    if found.rules is None:
        raise UserError(f"{found.name} is written on Engine, and has no rules file.")
    rules: Rules = load(found.rules)
    return rules


def import_file(path: Path) -> ModuleType:
    """The module of a file as it is now: the same one until the file changes.

    A bot's `import tron` then finds this module, and the file can import those beside it.
    """
    try:
        return _import(path.absolute(), path.read_bytes())
    except FileNotFoundError:
        hint = suggestion(str(path), map(str, path.parent.glob("*.py")))
        raise UserError(f"There is no rules file {path}. {hint}") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


@functools.cache
def _import(path: Path, source: bytes) -> ModuleType:
    module = ModuleType(_module_name(path))
    vars(module).update({"__file__": str(path), _MARK: True})
    sys.modules[module.__name__] = module
    with explained(path), _beside(path):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


@contextlib.contextmanager
def _beside(path: Path) -> Iterator[None]:
    """Import from the file's folder, and not what an earlier version of it imported."""
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    before = set(sys.modules)
    sys.path.insert(0, str(path.parent))
    try:
        yield
    finally:
        sys.path.remove(str(path.parent))
        for name in sys.modules.keys() - before:
            top = path.parent / name.partition(".")[0]
            place = Path(getattr(sys.modules[name], "__file__", None) or top)
            if place == top.with_suffix(".py") or (place.is_relative_to(top) and top.is_dir()):
                _neighbours.append(name)


def _module_name(path: Path) -> str:
    """The file's own name, unless another module has that."""
    name, holder = path.stem, sys.modules.get(path.stem)
    is_free = (
        holder is None or hasattr(holder, _MARK) or getattr(holder, "__file__", "") == str(path)
    )
    if is_free and name.isidentifier() and name not in sys.stdlib_module_names:
        return name
    return f"rules_{name.encode().hex()}"
