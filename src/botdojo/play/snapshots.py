"""Reading a bot's files for freezing: as they are now, or as of a git revision."""

import ast
import fnmatch
import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from botdojo.core.errors import UserError
from botdojo.play import bundles
from botdojo.play.bundles import File
from botdojo.play.commands import missing_file

_PACKAGE = Path(__file__).parent.parent
_BUILTIN_FILES = ("__init__.py", "core", "search", "play", "games/__init__.py")
_NEVER_FROZEN = {"__pycache__", ".git", ".botdojo", ".venv"}


class Snapshot(ABC):
    """The files below one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @abstractmethod
    def find(self, pattern: str) -> list[str]:
        """The relative paths of the files that a name, a folder or a glob stands for."""

    @abstractmethod
    def read(self, names: list[str]) -> dict[str, File]: ...

    @abstractmethod
    def missing(self, pattern: str) -> UserError: ...

    def collect(self, patterns: Iterable[str]) -> dict[str, File]:
        names = set()
        for pattern in patterns:
            path = PurePosixPath(pattern)
            if path.is_absolute() or ".." in path.parts:
                raise UserError(
                    f"Files to freeze must lie within {self.folder}; {pattern} does not."
                )
            if not (found := self.find(str(path))):
                raise self.missing(pattern)
            names.update(found)
        return self.read(sorted(n for n in names if _NEVER_FROZEN.isdisjoint(n.split("/"))))

    def python_files(self, script: str) -> dict[str, File]:
        """A script, and the modules and packages beside it that it imports."""
        files = self.collect([script])
        waiting = [script]
        while waiting:
            for module in _imported_modules(files[waiting.pop()].data):
                names = self.find(f"{module}.py")
                if self.find(f"{module}/__init__.py"):
                    names += [name for name in self.find(module) if name.endswith(".py")]
                new = [name for name in names if name not in files]
                files |= self.read(new)
                waiting += new
        return files


def _imported_modules(source: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # Running the file reports that in full.
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module and not n.level]
    return {name.partition(".")[0] for name in names} - {"botdojo"}


class Present(Snapshot):
    def find(self, pattern: str) -> list[str]:
        exact = self.folder / pattern
        matches = [exact] if exact.exists() else self.folder.glob(pattern)
        files = (file for match in matches for file in (match, *match.rglob("*")) if file.is_file())
        return [file.relative_to(self.folder).as_posix() for file in files]

    def read(self, names: list[str]) -> dict[str, File]:
        paths = {name: self.folder / name for name in names}
        if sum(path.stat().st_size for path in paths.values()) > bundles.MAX_BYTES:
            raise UserError(f"Files to freeze exceed the limit of {bundles.MAX_BYTES >> 20} MB.")
        return {name: File(p.read_bytes(), os.access(p, os.X_OK)) for name, p in paths.items()}

    def missing(self, pattern: str) -> UserError:
        return missing_file(self.folder, pattern)


class Revision(Snapshot):
    def __init__(self, folder: Path, revision: str) -> None:
        super().__init__(folder)
        self._revision = revision
        listing = self._git("ls-tree", "-r", "-z", "--end-of-options", revision)
        self._blobs = {}
        for line in filter(None, os.fsdecode(listing).split("\0")):
            about, _, name = line.partition("\t")
            mode, kind, blob = about.split()
            if kind == "blob":
                self._blobs[name] = (blob, mode == "100755")

    def find(self, pattern: str) -> list[str]:
        globs = (pattern, f"{pattern}/*", pattern.replace("**/", ""))
        return [
            name
            for name in self._blobs
            if pattern in (name, ".") or any(fnmatch.fnmatchcase(name, glob) for glob in globs)
        ]

    def read(self, names: list[str]) -> dict[str, File]:
        wanted = "".join(f"{self._blobs[name][0]}\n" for name in names)
        batch = self._git("cat-file", "--batch=%(objectsize)", stdin=wanted.encode())
        files, position = {}, 0
        for name in names:
            start = batch.index(b"\n", position) + 1
            end = start + int(batch[position:start])
            files[name], position = File(batch[start:end], self._blobs[name][1]), end + 1
        return files

    def missing(self, pattern: str) -> UserError:
        return UserError(f"Revision {self._revision} has no {pattern} in {self.folder}.")

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.folder, input=stdin, capture_output=True
            )
        except FileNotFoundError:
            raise UserError(f"@{self._revision} needs git, and the folder {self.folder}.") from None
        if done.returncode != 0:
            words = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise UserError(f"Cannot read revision {self._revision} in {self.folder}: {words}")
        return done.stdout


def snapshot(folder: Path, revision: str = "") -> Snapshot:
    return Revision(folder, revision) if revision else Present(folder)


def in_checkout() -> bool:
    """Whether botdojo runs from its sources, which may be edited, rather than from a wheel."""
    return _PACKAGE.parent.name == "src" and (_PACKAGE.parent.parent / "pyproject.toml").exists()


def freeze_builtins(game: str, revision: str = "") -> str:
    """The digest of all of botdojo that the built-in bots of a game run."""
    files = snapshot(_PACKAGE, revision).collect([*_BUILTIN_FILES, f"games/{game}"])
    return bundles.freeze({f"botdojo/{name}": File(file.data) for name, file in files.items()})
