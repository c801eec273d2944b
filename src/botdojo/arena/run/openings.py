"""Openings: where games start, for a referee whose seed does not vary them."""

from collections.abc import Sequence
from pathlib import Path

from botdojo.core.errors import UserError

MAX_FILE_BYTES = 64 << 20
MAX_LENGTH = 10_000


def read_openings(given: str | Path | Sequence[str] | None) -> list[str]:
    """The lines of a file, or of a list, each once and without the blank ones."""
    if given is None:
        return []
    is_file = isinstance(given, str | Path)
    lines = _lines(Path(given)) if isinstance(given, str | Path) else map(str, given)
    source = given if is_file else "the list of openings"
    openings = list(dict.fromkeys(filter(None, map(str.strip, lines))))
    if not openings:
        raise UserError(f"There is no opening in {source}. Give one a line.")
    if any(len(opening) > MAX_LENGTH or "\0" in opening for opening in openings):
        raise UserError(f"Each line of {source} must be text of at most {MAX_LENGTH:,} characters.")
    return openings


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB for openings.")
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UserError(f"Cannot read the openings in {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text.") from None
