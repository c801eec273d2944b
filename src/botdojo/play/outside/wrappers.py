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
from botdojo.core.replay import Move
from botdojo.play import commands
from botdojo.play.journal import Journal
from botdojo.play.outside import tap


@functools.cache
def folder() -> Path:
    """Where the scripts are. It goes when the table closes."""
    return Path(tempfile.mkdtemp())


@functools.cache
def _log_pipe(seat: int) -> str:
    path = str(folder() / f"log{seat}")
    os.mkfifo(path)
    return path


def open_log(seat: int) -> int:
    """A descriptor for what the seat's script leads its stderr to. Closing it empties the pipe."""
    return os.open(_log_pipe(seat), os.O_RDWR | os.O_NONBLOCK)


def _record(seat: int) -> Path:
    return folder() / f"record{seat}"


_scripts: dict[tuple[str, int, bool, bool], str] = {}


def script(entrant: Entrant, seat: int, *, record: bool, take_log: bool) -> str:
    """The path of a script that runs the bot. It also answers to that path plus `.exe`."""
    key = (repr(entrant), seat, record, take_log)
    if key not in _scripts:
        name = re.sub(r"[^A-Za-z0-9_.-]+", "_", entrant.name)[-60:].lstrip(".-")
        path = folder() / f"{name}-{len(_scripts)}"
        path.write_text(_script_text(entrant, seat, record, take_log), errors="surrogateescape")
        path.chmod(0o700)
        Path(f"{path}.exe").symlink_to(path)
        _scripts[key] = str(path)
    return _scripts[key]


def _script_text(entrant: Entrant, seat: int, record: bool, take_log: bool) -> str:
    words, place = commands.bot_words(entrant), commands.working_folder(entrant)
    commands.check_program(words, place, entrant.name)
    if record:
        words = [sys.executable, "-I", "-S", tap.__file__, str(_record(seat)), *words]
    variables = commands.bot_variables(entrant, draw=record)
    redirect = f" 2>{shlex.quote(_log_pipe(seat))}" if take_log else ""
    return (
        f"#!/bin/sh\ncd {shlex.quote(str(place))}\n"
        f"export {shlex.join(f'{name}={value}' for name, value in variables.items())}\n"
        f"exec {shlex.join(words)}{redirect}\n"
    )


def recorded_moves(seat: int, journal: Journal) -> list[Move]:
    """Take a seat's record. A turn is some input and the output that follows it."""
    path = _record(seat)
    data = path.read_bytes() if path.exists() else b""
    path.unlink(missing_ok=True)
    moves: list[Move] = []
    sent, replied, asked_at, replied_at = bytearray(), bytearray(), 0.0, 0.0

    def end_turn() -> None:
        seconds = max(replied_at - asked_at, 0.0) if sent else 0.0
        move = Move(seat, bytes(replied) or None, seconds, input=bytes(sent))
        moves.append(journal.close_turn(move))
        sent.clear()
        replied.clear()

    position = 0
    while position + tap.EVENT.size <= len(data):
        stream, moment, length = tap.EVENT.unpack_from(data, position)
        position += tap.EVENT.size + length
        chunk = data[position - length : position]
        if stream == tap.LOG:
            journal.write(chunk)
        elif stream == tap.OUTPUT:
            replied += chunk
            replied_at = moment
        else:
            if replied:
                end_turn()
            sent += chunk
            asked_at = moment
    if sent or replied:
        end_turn()
    return moves
