"""The disk cache of compiled code.

Numba's own cache goes stale when a callee in another file changes, ignores `NUMBA_BOUNDSCHECK`,
misses when the sources move, and lets several processes compile the same function at once. Here a
module's entries live in a folder named after the content of every source that they can reach.
"""

import contextlib
import fcntl
import functools
import hashlib
import importlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numba
import platformdirs
from numba.core import caching, registry, runtime

from botdojo.core.sources import source_digest

_KEPT_VERSIONS = 4
"""How many versions of one module stay in the cache however old they are."""
_KEPT_SECONDS = 24 * 3600
"""How long any version stays after its last use."""


def cache_root() -> Path:
    return Path(os.environ.get("BOTDOJO_CACHE") or platformdirs.user_cache_path("botdojo"))


@functools.cache
def _folder(module: str) -> Path:
    settings = (source_digest(module), numba.__version__, numba.config.BOUNDSCHECK)
    key = hashlib.sha256(repr(settings).encode()).hexdigest()[:20]
    folder = cache_root() / "compiled" / module / key
    if not folder.exists():
        _prune(folder.parent)
    folder.mkdir(parents=True, exist_ok=True)
    folder.touch()
    return folder


def _prune(versions: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # Another process may be pruning too.
        used = sorted((path.stat().st_mtime, path) for path in versions.iterdir())
        for last_use, path in used[:-_KEPT_VERSIONS]:
            if last_use < time.time() - _KEPT_SECONDS:
                shutil.rmtree(path)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(_folder(self._function.__module__))

    def get_source_stamp(self) -> int:
        return 0  # The folder's name already changes with the sources.

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes: ClassVar = [_Locator]


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, and SciPy: a third of a bot's start.
        # Finished code needs only the symbols that these two register.
        importlib.import_module("numba.cpython.hashing")
        runtime.rtsys.initialize(context)
        return self._load_overload(signature, context)


class CachedDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """A cached function that one process compiles while the others wait for the result."""

    everyone: ClassVar[list["CachedDispatcher"]] = []

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, locals={}, targetoptions=options)
        self._cache = _Cache(function)
        self.everyone.append(self)

    def compile(self, signature: Any) -> Any:
        self._cache._impl.locator.ensure_cache_path()
        with Path(self._cache.cache_path, f"{self.py_func.__name__}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return super().compile(signature)

    def load_cached(self) -> None:
        machine = self.targetctx.codegen().magic_tuple()
        for signature, compiled_for, _ in self._cache._cache_file._load_index():
            if compiled_for == machine:
                self.compile(signature)


def preload() -> None:
    """Load what the cache holds for each imported entry that has not been called yet."""
    for dispatcher in CachedDispatcher.everyone:
        if not dispatcher.overloads:
            dispatcher.load_cached()
