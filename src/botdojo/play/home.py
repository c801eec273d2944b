"""Where botdojo keeps a project's results, replays and frozen bots."""

import os
from pathlib import Path

CONFIG_NAME = "botdojo.toml"
HOME_VARIABLE = "BOTDOJO_HOME"


def project_folder() -> Path:
    """The nearest folder, from here upwards, that has a `botdojo.toml`; or else this one."""
    here = Path.cwd()
    return next((f for f in (here, *here.parents) if (f / CONFIG_NAME).is_file()), here)


def home() -> Path:
    """`$BOTDOJO_HOME`, or `.botdojo` in the project's folder. It may not exist yet."""
    return Path(os.environ.get(HOME_VARIABLE) or project_folder() / ".botdojo").absolute()


def write_atomically(path: Path, data: bytes) -> None:
    """Other processes see the whole file or none of it, even if the disk fills up."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
