"""A BOT under Kaggle: an agent's file, folder or archive, or one of the environment's own."""

import dataclasses
import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles, commands

MAIN = "main.py"
PROGRAM = ("env", "PYTHONHASHSEED=0", "{python}", "-P", "-m", f"{__package__}.agent")
MAX_FILES = 20_000

_ARCHIVES = (".tar.gz", ".tgz", ".tar", ".zip")
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError)


def own_agent(environment: str, text: str, name: str) -> Entrant:
    return Entrant(text, command=(*PROGRAM, environment, name))


def as_agent(environment: str, entrant: Entrant) -> Entrant:
    """A Python file is an agent. Any other program speaks `protocol` for itself."""
    *before, last = entrant.command or ("",)
    names = [Path(word.strip("{}")).name for word in before]
    if last.endswith(".py") and len(names) < 2 and all(map(commands.INTERPRETER.fullmatch, names)):
        return dataclasses.replace(entrant, command=(*PROGRAM, environment, last))
    return entrant


def is_agent(entrant: Entrant) -> bool:
    return entrant.command[: len(PROGRAM)] == PROGRAM


def is_archive(text: str) -> bool:
    return text.lower().endswith(_ARCHIVES) and (" " not in text or Path(text).is_file())


def archived_agent(environment: str, text: str) -> Entrant:
    path, files, size = Path(text), {}, 0
    if not path.is_file():
        raise commands.missing_file(Path(), text)
    try:
        for name, file in _members(path):
            if name.is_absolute() or ".." in name.parts:
                raise UserError(f"{text} holds {name}, which is outside the agent's folder.")
            files[str(name)], size = file, size + len(file.data)
            if size > bundles.MAX_BYTES or len(files) > MAX_FILES:
                limit = f"{bundles.MAX_BYTES >> 20} MB or {MAX_FILES:,} files"
                raise UserError(f"{text} holds more than the limit of {limit}.")
    except _DAMAGED as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise UserError(f"{text} is not an archive, or is damaged: {reason}.") from None
    if MAIN not in files:
        raise UserError(f"{text} has no {MAIN} at its top, where Kaggle looks for the agent.")
    sources = (MAIN, *(name for name in files if name.endswith(".py") and name != MAIN))
    command = (*PROGRAM, environment, MAIN)
    return Entrant(text, command=command, bundle=bundles.freeze(files), sources=sources)


def _members(path: Path) -> Iterator[tuple[PurePosixPath, bundles.File]]:
    most = bundles.MAX_BYTES + 1
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in (entry for entry in zipped.infolist() if not entry.is_dir()):
                file = bundles.File(
                    zipped.open(entry).read(most), bool(entry.external_attr >> 22 & 1)
                )
                yield PurePosixPath(entry.filename), file
        return
    with tarfile.open(path) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield (
                    PurePosixPath(member.name),
                    bundles.File(content.read(most), bool(member.mode & 0o100)),
                )
