"""Loading an agent's files as Kaggle does.

Kaggle unpacks an archive in one fixed folder, which agents name to find their data. Here each
agent has a folder of its own, whose path takes that one's place in its source.
"""

import sys
from collections.abc import Callable
from importlib import machinery
from pathlib import Path
from types import CodeType
from typing import Any

from botdojo.play.bots.sources.includes import KAGGLE_FOLDER


def load_agent(path: Path) -> Callable[..., Any]:
    """The last callable that the file defines. Its folder is importable only while it loads."""
    folder, names = path.parent, dict[str, Any]()
    sys.path_hooks.insert(0, _path_hook(folder))
    sys.path.append(str(folder))
    exec(_compiled(path, folder), names)
    sys.path.remove(str(folder))
    if not (callables := [value for value in names.values() if callable(value)]):
        raise TypeError(f"{path.name} defines no function. Kaggle plays the last one.")
    found: Callable[..., Any] = callables[-1]
    return found


def _compiled(path: Path, folder: Path) -> CodeType:
    here = str(folder).encode("unicode_escape").replace(b"'", rb"\'").replace(b'"', rb"\"")
    source = path.read_bytes().replace(KAGGLE_FOLDER.encode(), here)
    return compile(source, path, "exec", dont_inherit=True)


def _path_hook(folder: Path) -> Callable[[str], machinery.FileFinder]:
    """For the modules in that folder."""

    class Loader(machinery.SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType | None:
            if KAGGLE_FOLDER.encode() in self.get_data(self.path):
                return _compiled(Path(self.path), folder)
            return super().get_code(fullname)

    def hook(entry: str) -> machinery.FileFinder:
        if not (Path(entry).is_relative_to(folder) and Path(entry).is_dir()):
            raise ImportError
        return machinery.FileFinder(
            entry,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (Loader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )

    return hook
