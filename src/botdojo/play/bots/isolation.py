"""Keeping a frozen Python bot to its own files.

Imports that lead into the working copy are served from the frozen one. Any other read of the
working copy, or of a file that could not be frozen, stops the run, even if the bot catches that.
"""

import contextlib
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from importlib import machinery
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from botdojo.core.errors import UserError
from botdojo.play.home import home

LEFT_OUT = ".left-out.json"
"""In a bundle: for each empty stand-in, the reason why the real file or folder is not there."""

_READS = frozenset(("open", "os.listdir", "os.scandir", "ctypes.dlopen"))
_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
)


@contextlib.contextmanager
def isolated(working: Path, frozen: Path, workdir: str, packages: Sequence[str]) -> Iterator[None]:
    """Work in `frozen`, a copy of `working`. `packages` are the game's, and stay as they are."""
    guard = _Guard(working, frozen, packages)
    hidden, search_path = _forget_modules(guard), sys.path.copy()
    (frozen / workdir).mkdir(parents=True, exist_ok=True)
    sys.addaudithook(guard.audit)
    sys.path_hooks.insert(0, guard.finder)
    sys.path_importer_cache.clear()
    try:
        with contextlib.chdir(frozen / workdir):
            yield
    finally:
        guard.active = False  # An audit hook cannot be removed.
        _forget_modules(guard)
        sys.modules.update(hidden)
        sys.path[:] = search_path
        sys.path_hooks.remove(guard.finder)
        sys.path_importer_cache.clear()
        check_reads(frozen)


def check_reads(frozen: Path) -> None:
    """Raise `UserError` if the bot in this copy has tried to read what is not its own."""
    if _complaint(frozen).exists():
        raise UserError(_complaint(frozen).read_text(errors="replace"))


def _complaint(frozen: Path) -> Path:
    return frozen.with_name("refused.txt")


class _Guard:
    def __init__(self, working: Path, frozen: Path, packages: Sequence[str]) -> None:
        self.active = True
        self.frozen = frozen
        self._working = working.resolve()
        listing = frozen / LEFT_OUT
        self._left_out = msgspec.json.decode(listing.read_bytes()) if listing.exists() else {}
        cache = os.environ.get("BOTDOJO_CACHE") or platformdirs.user_cache_path()
        others: list[str | Path] = [sys.prefix, sys.base_prefix, frozen.parent, home(), cache]
        others += [frame.filename for frame in traceback.extract_stack()]  # A test, in a rerun.
        for module in (sys.modules[name] for name in packages):
            others += getattr(module, "__path__", [module.__file__])
        paths = (Path(other).resolve() for other in others)
        self._not_the_bots = [path for path in paths if not self._working.is_relative_to(path)]

    def in_working_copy(self, path: Path) -> bool:
        return (
            path.is_relative_to(self._working)
            and not any(map(path.is_relative_to, self._not_the_bots))
            and not any(
                part.startswith(".") or part == "site-packages"
                for part in path.relative_to(self._working).parts
            )
        )

    def finder(self, entry: str) -> machinery.FileFinder:
        """A hook for `sys.path_hooks`."""
        if not self.in_working_copy(path := Path(entry).resolve()):
            raise ImportError(entry)
        return machinery.FileFinder(str(self.frozen / path.relative_to(self._working)), *_LOADERS)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _READS or not self.active:
            return
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        path = Path(os.path.realpath(os.fsdecode(arguments[0])))
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            if path.is_relative_to(self.frozen):  # It is no stand-in any more.
                self._left_out.pop(str(path.relative_to(self.frozen)), None)
        elif path.is_relative_to(self.frozen):
            name = path.relative_to(self.frozen)
            for part in map(str, (name, *name.parents)):
                if part in self._left_out:
                    self._refuse(f"reads {name}, which is not frozen: {self._left_out[part]}.")
        elif self.in_working_copy(path) and path.exists() and not _is_packaging(event, path):
            self._refuse(f"reads {path}, in the working copy. Have it start from __file__.")

    def _refuse(self, words: str) -> None:
        _complaint(self.frozen).write_text(f"A frozen bot {words}", errors="replace")
        raise UserError(f"A frozen bot {words}")


def _is_packaging(event: str, path: Path) -> bool:
    """Libraries look for their plugins in every folder of `sys.path`."""
    if event == "open":
        return path.parent.suffix in (".egg-info", ".dist-info")
    return path in (Path(entry).resolve() for entry in sys.path)


def _forget_modules(guard: _Guard) -> dict[str, Any]:
    """Take the bot's modules, of either copy, out of `sys.modules`."""
    forgotten = {}
    for name, module in list(sys.modules.items()):
        about = getattr(module, "__dict__", {})
        place = about.get("__file__") or next(iter(about.get("__path__") or ()), None)
        if name != "__main__" and isinstance(place, str):
            path = Path(place)
            if path.is_relative_to(guard.frozen) or guard.in_working_copy(path):
                forgotten[name] = module
    for name in forgotten:
        del sys.modules[name]
    return forgotten
