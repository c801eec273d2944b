"""Bots as an outside referee starts them.

Referees cut commands at spaces and know nothing of folders or environments, so each gets the path
of a small shell script instead. The script also decides where the bot's stderr goes.
"""

import functools
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from botdojo.core.referee import Entrant
from botdojo.play.bots import commands
from botdojo.play.outside import recorder


@functools.cache
def folder() -> Path:
    """Where the scripts are. It goes when the worker closes."""
    return Path(tempfile.mkdtemp())


@functools.cache
def _log_pipe(seat: int) -> str:
    path = str(folder() / f"log{seat}")
    os.mkfifo(path)
    return path


def open_log(seat: int) -> int:
    """A descriptor for what the seat's script leads its stderr to. Closing it empties the pipe."""
    return os.open(_log_pipe(seat), os.O_RDWR | os.O_NONBLOCK)


def record_path(seat: int) -> Path:
    return folder() / f"record{seat}"


_scripts: dict[tuple[str, Path, int, bool, bool], str] = {}


def script(entrant: Entrant, seat: int, *, record: bool, take_log: bool) -> str:
    """The path of a script that runs the bot. It also answers to that path plus `.exe`.

    Each call undoes what the seat's last game wrote among frozen files.
    """
    place = commands.working_folder(entrant, seat)
    key = (repr(entrant), place, seat, record, take_log)
    if key not in _scripts:
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", entrant.name)[-60:].lstrip(".-")
        path = folder() / f"{name}-{len(_scripts)}"
        text = _script_text(entrant, place, seat, record, take_log)
        path.write_text(text, errors="surrogateescape")
        path.chmod(0o700)
        Path(f"{path}.exe").symlink_to(path)
        _scripts[key] = str(path)
    return _scripts[key]


def _script_text(entrant: Entrant, place: Path, seat: int, record: bool, take_log: bool) -> str:
    words = commands.bot_words(entrant)
    commands.check_program(words, place, entrant.name)
    words = [sys.executable, "-I", "-S", recorder.__file__, str(record_path(seat)), *words]
    variables = commands.bot_variables(entrant, draw=record)
    variables |= commands.folder_variables(entrant, place)
    redirect = f" 2>{shlex.quote(_log_pipe(seat))}" if take_log else ""
    return (
        f"#!/bin/sh\ncd {shlex.quote(str(place))}\n"
        f"export {shlex.join(f'{name}={value}' for name, value in variables.items())}\n"
        f"exec {shlex.join(words)}{redirect}\n"
    )
