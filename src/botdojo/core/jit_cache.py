"""The disk cache of compiled code.

Numba's own cache goes stale when a callee or a global changes, ignores `NUMBA_BOUNDSCHECK`, misses
when the sources move, and lets several processes compile the same function at once. Here an entry's
code lives in a folder named after all that it depends on, a file for each signature.
"""

import contextlib
import hashlib
import importlib
import itertools
import os
import pickle
import secrets
import shutil
import sys
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import bytecode, caching, compiler, event, registry, runtime, serialize
from numba.core.compiler_lock import global_compiler_lock

from botdojo.core.errors import UserError
from botdojo.core.jit_digest import Dependencies, describe_type, is_library, is_ours

_KEPT_VERSIONS = 4
"""How many versions of one entry stay in the cache however old they are."""
_KEPT_SECONDS = 24 * 3600
"""How long any version stays after its last use."""
_SUFFIX = ".compiled"
_UNRESOLVED = ".numba.unresolved$"
"""How Numba names a call that it links at run time, as in recursion through two signatures."""

_compiled_from: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()
"""For each function compiled or loaded in this process, its digest at that time."""


def cache_root() -> Path:
    return Path(os.environ.get("BOTDOJO_CACHE") or platformdirs.user_cache_path("botdojo"))


class CachedDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """A cached function that one process compiles while the others wait for the result."""

    everyone: ClassVar[list[CachedDispatcher]] = []
    _compiling: ClassVar[bool] = False
    """Whether this process holds a lock. It never takes a second, so it cannot deadlock."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, locals={}, targetoptions=options)
        self._cache = caching.NullCache()
        self.everyone.append(self)

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            if tuple(signature) in self.overloads:
                return super().compile(signature)
            dependencies = Dependencies(self)
            file = self._folder(dependencies) / (_digest(describe_type(signature)) + _SUFFIX)
            with contextlib.nullcontext() if file.exists() else self._lock(file):
                if not file.exists():
                    _drop_changed(lambda function: function.py_func in dependencies)
                _compiled_from.setdefault(self, dependencies.digest)
                outer, self._cache = self._cache, _File(file)  # It may be calling itself.
                try:
                    return super().compile(signature)
                finally:
                    self._cache = outer

    def load_cached(self) -> None:
        for file in self._folder(Dependencies(self)).glob(f"*{_SUFFIX}"):
            if stored := _read(file):
                self.compile(stored[0])

    def _folder(self, dependencies: Dependencies) -> Path:
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        machine = self.targetctx.codegen().magic_tuple()
        options = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
        name = f"{self.py_func.__module__}.{self.py_func.__name__}"
        key = _digest((dependencies.digest, versions, machine, options))
        return cache_root() / "compiled" / name / key

    @contextlib.contextmanager
    def _lock(self, file: Path) -> Iterator[None]:
        from filelock import FileLock  # It takes longer to import than an entry does to load.

        with contextlib.ExitStack() as held:
            with _writing():
                _prune(file.parent.parent)
                file.parent.mkdir(parents=True, exist_ok=True)
                if not CachedDispatcher._compiling:
                    held.enter_context(FileLock(file.with_suffix(".lock")))
                    held.callback(setattr, CachedDispatcher, "_compiling", False)
                    CachedDispatcher._compiling = True
            yield


class _File(caching.NullCache):  # type: ignore[misc]
    """One signature's place in the cache, as Numba's dispatcher asks for it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not (stored := _read(self._path)):
            return None
        with contextlib.suppress(OSError):  # A cache that is full may be read-only.
            os.utime(self._path.parent)
        # Numba would first import its whole compiler, and SciPy: a third of a bot's start.
        # Finished code needs only the symbols that these two register.
        importlib.import_module("numba.cpython.hashing")
        runtime.rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *stored[1])

    def save_overload(self, signature: Any, result: Any) -> None:
        if _holds_addresses(result):
            return
        draft = self._path.with_suffix(f".{os.getpid()}")
        with _writing():
            draft.write_bytes(serialize.dumps((signature, result._reduce())))
            draft.replace(self._path)


def _read(file: Path) -> Any:
    """A signature and its code; None if the file is gone, damaged, or names a class that is."""
    try:
        return pickle.loads(file.read_bytes())
    except OSError, EOFError, pickle.UnpicklingError, ImportError, AttributeError:
        return None


def _holds_addresses(result: Any) -> bool:
    """Whether compiled code points into this process, as at a global array of over a megabyte."""
    variables = result.library._final_module.global_variables
    linked_late = any(variable.name.startswith(_UNRESOLVED) for variable in variables)
    return bool(linked_late or result.lifted or result.library.has_dynamic_globals)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot keep compiled code in {cache_root()}: {error.strerror}. "
            "Set BOTDOJO_CACHE to a folder that you can write to."
        ) from None


def _prune(versions: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # Another process may be pruning too.
        used = sorted((path.stat().st_mtime, path) for path in versions.iterdir())
        for last_use, path in used[:-_KEPT_VERSIONS]:
            if last_use < time.time() - _KEPT_SECONDS:
                shutil.rmtree(path)


def preload() -> None:
    """Load what the cache holds for each of botdojo's own entries that has not been called yet.

    A user's entry waits for its first call, as a global that it reads may be set until then.
    """
    for function in CachedDispatcher.everyone:
        if not function.overloads and is_ours(function.py_func.__module__):
            function.load_cached()


def refresh() -> None:
    """Have a user's functions compiled anew if a global or a callee has changed under them."""
    _drop_changed(lambda function: not is_ours(function.py_func.__module__))


def _drop_changed(among: Callable[[Any], bool]) -> None:
    for function, digest in list(_compiled_from.items()):
        settled = function._can_compile and not function.is_compiling
        if settled and among(function) and Dependencies(function).digest != digest:
            function._reset_overloads()
            del _compiled_from[function]


class _Recorder(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"]
        plain = getattr(function, "py_func", None)
        if plain and not is_library(plain.__module__) and function not in _compiled_from:
            _compiled_from[function] = Dependencies(function).digest

    def on_end(self, compiling: Any) -> None:
        pass


def _number_functions_apart() -> None:
    """Numba links by a name and a serial number, which code cached by two processes could share."""
    bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


event.register("numba:compile", _Recorder())
_number_functions_apart()
os.register_at_fork(after_in_child=_number_functions_apart)
