"""Which source files a module's compiled code can depend on, and a digest of them."""

import functools
import hashlib
import importlib.util
import re
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import numpy as np

# Parsing every file with `ast` would add a fifth of a second to each start of a large game.
_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+(?P<origin>[\w.]+)[ \t]+)?import[ \t]+(?P<names>\([^)]*\)|.*)", re.M
)
_CORE = "botdojo.core."
_COMPILED_CORE = ("botdojo.core.jit", "botdojo.core.budget")
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


@functools.cache
def source_digest(module: str) -> str:
    """A digest of a loaded module's source and of all that it imports, libraries apart."""
    home = module.partition(".")[0]
    found, waiting = {module}, [module]
    while waiting:
        for name in _imports(waiting.pop()):
            if name not in found and _can_be_compiled_in(name, home):
                found.add(name)
                waiting.append(name)
    digest = hashlib.sha256(repr([(name, _source(name)) for name in sorted(found)]).encode())
    for name in sorted(found):
        # Numba compiles global arrays in, and a user's may come from a file, such as weights.
        for value in () if name.startswith("botdojo.") else vars(sys.modules[name]).values():
            if isinstance(value, np.ndarray):
                digest.update(value.tobytes())
    return digest.hexdigest()


def _can_be_compiled_in(name: str, home: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    if not file.endswith(".py"):
        return False
    if name.startswith(_CORE):
        return name in _COMPILED_CORE
    return name.partition(".")[0] in (home, "botdojo") or not file.startswith(_LIBRARIES)


@functools.cache
def _source(module: str) -> str:
    loaded = sys.modules[module]
    # A frozen bot's `__file__` names the original, which may have been edited since.
    file = loaded.__spec__.origin if loaded.__spec__ else loaded.__file__
    return importlib.util.decode_source(Path(file or "").read_bytes())


def _imports(module: str) -> Iterator[str]:
    if module == "botdojo":  # Its names all come from core, and none is compiled.
        return
    for statement in _IMPORT.finditer(_source(module)):
        names = re.findall(r"[\w.*]+", re.sub(r"#.*|\bas\s+\w+", "", statement["names"]))
        if statement["origin"] is None:
            yield from names
            continue
        origin = importlib.util.resolve_name(statement["origin"], sys.modules[module].__package__)
        for name in names:
            yield f"{origin}.{name}" if f"{origin}.{name}" in sys.modules else origin
