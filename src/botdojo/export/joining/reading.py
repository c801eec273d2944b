"""Reading a source file as the text that will be pasted into the contest's editor."""

from pathlib import Path

from botdojo.core.errors import UserError


def read_source(path: Path) -> str:
    """With plain line ends, one of them at its end. A stray byte in a comment does no harm."""
    text = path.read_text("utf-8-sig", errors="replace")
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. Save it as that.")
    return text if text.endswith("\n") else text + "\n"


def mistake(path: Path, text: str, at: int, reason: str) -> UserError:
    return UserError(f"{path}, line {text.count(chr(10), 0, at) + 1}: {reason}")
