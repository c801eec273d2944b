"""`{replay}`: where an outside engine writes its own replay, which ours then carries."""

import shutil
from pathlib import Path

from botdojo.core.replay import MAX_BYTES, EngineReplay
from botdojo.play.outside import wrappers


def prepare_path(template: str) -> Path:
    """What `{replay}` stands for in the next game. Written `{replay}/`, it is an empty folder."""
    shutil.rmtree(_folder(), ignore_errors=True)
    path = _folder() / "replay"
    (path if "{replay}/" in template else _folder()).mkdir(parents=True)
    return path


def collect() -> EngineReplay | None:
    """The largest file that the engine has written there, whatever it added to the name."""
    sizes = {path: path.stat().st_size for path in _folder().rglob("*") if path.is_file()}
    fitting = [path for path, size in sizes.items() if 0 < size <= MAX_BYTES // 2]
    path = max(fitting, key=sizes.__getitem__, default=None)
    return EngineReplay(path.name, path.read_bytes()) if path else None


def _folder() -> Path:
    return wrappers.folder() / "engine"
