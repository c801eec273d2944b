"""Private copies of frozen files, so that what a program writes reaches no other seat or game.

A copy lasts for many games. Between two, its files are only looked at, and those that changed are
put back.
"""

import os
import shutil
import tempfile
import weakref
from pathlib import Path

from botdojo.play.bots import bundles

MAX_COPIES = 24
"""In one process. More than any game has seats; the longest unused is deleted first."""

_FOLDER = (0, 0, 0)


class Copy:
    def __init__(self, original: Path) -> None:
        self._scratch = Path(tempfile.mkdtemp()).resolve()
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        self._original = original
        self.folder = self._scratch / "files"
        shutil.copytree(original, self.folder, symlinks=True)
        self._stamps = _stamps(self.folder)

    def keep_changes(self) -> None:
        """Make the files, as they are now, those that `restore` goes back to."""
        if (stamps := _stamps(self.folder)) != self._stamps:
            self._original, self._stamps = Path(tempfile.mkdtemp(dir=self._scratch)), stamps
            shutil.copytree(self.folder, self._original, symlinks=True, dirs_exist_ok=True)

    def restore(self) -> None:
        stamps = _stamps(self.folder)
        if stamps == self._stamps:
            return
        changed = {name for name, _ in stamps.items() ^ self._stamps.items()}
        # Python's bytecode, made of unchanged sources, saves time and carries nothing.
        if all(name.endswith((".pyc", "/__pycache__")) for name in changed):
            return
        for name in sorted(changed):  # A folder comes before its contents.
            path, original = Path(name), self._original / Path(name).relative_to(self.folder)
            if stamps.get(name) == _FOLDER:
                shutil.rmtree(path, ignore_errors=True)
            elif os.path.lexists(path):
                path.unlink()
            if self._stamps.get(name) == _FOLDER:
                path.mkdir()
            elif name in self._stamps:
                shutil.copy2(original, path, follow_symlinks=False)
        self._stamps = _stamps(self.folder)


def _stamps(top: Path) -> dict[str, tuple[int, int, int]]:
    """What any write alters, for each path. Copying keeps old times, so a write always shows."""
    stamps, waiting = {}, [str(top)]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    stamps[entry.path] = _FOLDER
                    waiting.append(entry.path)
                else:
                    about = entry.stat(follow_symlinks=False)
                    stamps[entry.path] = (about.st_size, about.st_mtime_ns, about.st_ctime_ns)
    return stamps


_copies: dict[tuple[str, bundles.Build, int | None], Copy] = {}


def place(digest: str, build: bundles.Build, folder: str, number: int | None = None) -> Path:
    """Where a program plays its next game: in a clean copy if it is frozen, or else in its folder.

    Bots number their copies. On a machine that lacks the folder, the current one stands for it.
    """
    if not digest:
        return Path(folder) if Path(folder).is_dir() else Path.cwd()
    key = (digest, build, number)
    if copy := _copies.pop(key, None):
        copy.restore()
    _copies[key] = copy or Copy(bundles.unpack(digest, build))
    if len(_copies) > MAX_COPIES:
        del _copies[next(iter(_copies))]
    return _copies[key].folder
