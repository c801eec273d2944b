"""Reading a bot's files for freezing: as they are now, or as of a git revision.

A revision is checked out into a temporary folder and then read like the working copy, so that
globs, links and line endings mean the same in both.
"""

import contextlib
import copy
import functools
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Self

from botdojo.core.errors import UserError
from botdojo.play.bots import bundles
from botdojo.play.bots.bundles import File
from botdojo.play.bots.commands import missing_file
from botdojo.play.home import home

_PACKAGE = Path(__file__).parents[2]
_NOT_FOR_BOTS = {"arena", "cli", "games", "scaffold", "testing", "viewer"}
_TOOL_FOLDERS = {"__pycache__", ".git", ".botdojo", ".venv"}
_TOOL_MARKERS = ("pyvenv.cfg", "conda-meta")
_BUILD_MARKERS = ("CMakeCache.txt", "CACHEDIR.TAG")
_OBJECT_SUFFIXES = {".o", ".class", ".gch", ".pch"}
_EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SUBMODULE_MODE = "160000"


class WorkingCopy:
    """The files below a folder of the working copy."""

    revision = ""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        """Where to read a file, given relative to the folder."""
        return self.folder / name

    def within(self, folder: Path) -> Self:
        """The same files, from a folder below this one."""
        inner = copy.copy(self)
        inner.folder = folder
        return inner

    def obstacle(self, name: str) -> str:
        """Why a file or a folder cannot be frozen, if it cannot."""
        return ""

    def ignored(self) -> list[str]:
        """The files and folders that only the working copy has, because git ignores them."""
        return []

    def missing(self, pattern: str) -> UserError:
        return missing_file(self.folder, pattern)

    def children(self, name: str) -> list[str]:
        """What is in a folder, but for the files of tools and for links that lead in a circle."""
        above = {self.path(str(up)).resolve() for up in (name, *PurePosixPath(name).parents)}
        names = (str(PurePosixPath(name, child.name)) for child in self.path(name).iterdir())
        return sorted(
            child
            for child in names
            if not is_tool_folder(path := self.path(child))
            and not (path.is_symlink() and Path(os.path.realpath(path)) in above)
        )

    def find(self, pattern: str, *, sources: bool = False) -> list[str]:
        """The files that a name, a folder or a glob stands for.

        With `sources`, what an earlier build has left counts only if it is named exactly.
        """
        base, pattern = self.path("."), str(PurePosixPath(pattern))
        if PurePosixPath(pattern).is_absolute() or ".." in PurePosixPath(pattern).parts:
            raise UserError(f"Files to freeze must lie within {self.folder}; {pattern} does not.")
        for part in (pattern, *map(str, PurePosixPath(pattern).parents)):
            self._check(part)
        if self.path(pattern).is_file():
            return [pattern]
        matches = (match.relative_to(base) for match in base.glob(pattern))
        waiting = [pattern]
        if not self.path(pattern).exists():
            waiting = [str(match) for match in matches if _TOOL_FOLDERS.isdisjoint(match.parts)]
        found = []
        while waiting:
            self._check(name := waiting.pop())
            if sources and name != pattern and _is_build_output(self.path(name)):
                continue
            if self.path(name).is_dir():
                waiting += self.children(name)
            elif self.path(name).is_file():
                found.append(name)
        return found

    def collect(self, patterns: Iterable[str], *, sources: bool = False) -> dict[str, File]:
        names = set()
        for pattern in patterns:
            if not (found := self.find(pattern, sources=sources)):
                raise self.missing(pattern)
            names.update(found)
        return self.read(sorted(names))

    def read(self, names: list[str]) -> dict[str, File]:
        paths = {name: self.path(name) for name in names}
        if sum(path.stat().st_size for path in paths.values()) > bundles.MAX_BYTES:
            raise UserError(f"Files to freeze exceed the limit of {bundles.MAX_BYTES >> 20} MB.")
        return {name: File(p.read_bytes(), os.access(p, os.X_OK)) for name, p in paths.items()}

    def _check(self, name: str) -> None:
        if reason := self.obstacle(name):
            raise UserError(f"Cannot freeze {name}: {reason}.")


class Revision(WorkingCopy):
    """The files that a folder of the working copy had at a git revision."""

    def __init__(self, folder: Path, revision: str, scratch: Path) -> None:
        super().__init__(folder)
        self.revision = revision
        if (top := repository(folder)) is None:
            raise UserError(f"Cannot read revision {revision}: {folder} is in no git repository.")
        self._top, self._checkout = top, scratch.resolve() / "files"
        own_index = {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_LFS_SKIP_SMUDGE": "1"}
        self._git("read-tree", "--no-sparse-checkout", "--end-of-options", revision, **own_index)
        self._git("checkout-index", "--all", f"--prefix={self._checkout}/", **own_index)
        self._submodules = set()
        for line in self._git("ls-files", "--stage", "-z", **own_index):
            path = self._checkout / line.partition("\t")[2]
            if line.startswith(_SUBMODULE_MODE):
                self._submodules.add(path)
            elif path.is_symlink() and path.readlink().is_relative_to(top):
                target = self._checkout / path.readlink().relative_to(top)
                path.unlink()
                path.symlink_to(target)

    @property
    def _prefix(self) -> Path:
        return self.folder.resolve().relative_to(self._top)

    def path(self, name: str) -> Path:
        return self._checkout / self._prefix / name

    def obstacle(self, name: str) -> str:
        path = Path(os.path.realpath(self.path(name)))
        if not path.is_relative_to(self._checkout):
            return f"it is a link out of the repository, so {self.revision} does not hold it"
        if not self._submodules.isdisjoint((path, *path.parents)):
            return f"it is in a submodule, whose files {self.revision} does not hold"
        if not path.exists() and self.path(name).is_symlink() and (self.folder / name).exists():
            return f"it is a link to a file that {self.revision} does not hold"
        if path.is_file() and _starts_with(path, _LFS_POINTER):
            return f"{self.revision} holds only a Git LFS pointer to it"
        return ""

    def ignored(self) -> list[str]:
        options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
        paths = (Path(line) for line in self._git("ls-files", *options))
        return [
            str(path.relative_to(self._prefix))
            for path in paths
            if path.is_relative_to(self._prefix) and not is_tool_folder(self._top / path)
        ]

    def missing(self, pattern: str) -> UserError:
        return UserError(f"Revision {self.revision} has no {pattern} in {self.folder}.")

    def _git(self, *arguments: str, **variables: str) -> list[str]:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self._top, env=os.environ | variables, capture_output=True
            )
        except FileNotFoundError:
            raise UserError(f"@{self.revision} needs git.") from None
        if done.returncode != 0:
            words = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise UserError(f"Cannot read revision {self.revision} in {self.folder}: {words}")
        return os.fsdecode(done.stdout).split("\0")[:-1]


@contextlib.contextmanager
def snapshot(folder: Path, revision: str = "") -> Iterator[WorkingCopy]:
    if not revision:
        yield WorkingCopy(folder)
        return
    with tempfile.TemporaryDirectory() as scratch:
        yield Revision(folder, revision, Path(scratch))


def repository(folder: Path) -> Path | None:
    """The top of the git working copy that a folder is in."""
    folder = folder.resolve()
    return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)


def is_tool_folder(path: Path) -> bool:
    if path.name in _TOOL_FOLDERS:
        return True
    markers = (path / marker for marker in _TOOL_MARKERS)
    return path.is_dir() and (path == home() or any(map(os.path.exists, markers)))


def _is_build_output(path: Path) -> bool:
    if path.is_dir():
        return any((path / marker).exists() for marker in _BUILD_MARKERS)
    is_library = not {".so", ".dylib"}.isdisjoint(path.suffixes)
    return path.suffix in _OBJECT_SUFFIXES or (
        not is_library and path.is_file() and _starts_with(path, *_EXECUTABLE_MAGIC)
    )


def _starts_with(path: Path, *prefixes: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(max(map(len, prefixes))).startswith(prefixes)


@functools.cache
def in_checkout() -> bool:
    """Whether botdojo runs from its sources, which may be edited, rather than from a wheel."""
    return _PACKAGE.parent.name == "src" and (_PACKAGE.parent.parent / "pyproject.toml").exists()


def freeze_builtins(game: str, revision: str = "") -> str:
    """The digest of all of botdojo that the built-in bots of a game run."""
    with snapshot(_PACKAGE, revision) as source:
        if not source.path(".").is_dir():
            raise source.missing("botdojo")
        shared = [name for name in source.children(".") if name not in _NOT_FOR_BOTS]
        files = source.collect([*shared, "games/__init__.py", f"games/{game}"])
    return bundles.freeze({f"botdojo/{name}": File(file.data) for name, file in files.items()})
