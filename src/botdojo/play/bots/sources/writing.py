"""Putting tuned values back into the user's own source files."""

from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles
from botdojo.play.bots.sources.editing import edited
from botdojo.play.home import write_atomically


def check_writable(entrant: Entrant) -> dict[str, bytes]:
    """The bot's source files, which must still be as they were when it was frozen."""
    if not entrant.sources:
        raise UserError(
            f"--write needs a source file with tune comments, which {entrant.name} is not."
        )
    frozen = {
        name: (bundles.unpack(entrant.bundle) / name).read_bytes() for name in entrant.sources
    }
    for name, data in frozen.items():
        path = Path(entrant.folder, name)
        if not path.is_file() or path.read_bytes() != data:
            raise UserError(f"{path} has been edited, so no values are written into it.")
    return frozen


def write_values(entrant: Entrant) -> list[str]:
    """Returns the files that changed."""
    frozen, written = check_writable(entrant), []
    for name, data in edited(frozen, entrant.params).items():
        if data != frozen[name]:
            path = Path(entrant.folder, name).resolve()
            mode = path.stat().st_mode
            write_atomically(path, data)
            path.chmod(mode)
            written.append(name)
    return written
