"""Starting Python bots: the table's end of each nursery."""

import contextlib
import os
import socket
import subprocess
import sys
from multiprocessing.connection import Connection
from typing import Any

import msgspec

from botdojo.core.errors import UserError
from botdojo.core.params import Field
from botdojo.core.referee import Entrant
from botdojo.play import bundles, commands, family, isolation
from botdojo.play.copies import Copy

MAX_NURSERIES = 12
"""At one table. More than any game has seats; the longest unused is closed first."""
START_SECONDS = 900.0
"""For importing and compiling a bot."""


class Nursery:
    def __init__(self, game: str, entrant: Entrant) -> None:
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        self.copy: Copy | None = None
        self._warm: set[str] = set()
        own_file = ["", ""]
        if ":" in entrant.python:
            if entrant.bundle:
                self.copy = Copy(bundles.unpack(entrant.bundle, commands.bot_build(entrant)))
            frozen = str(self.copy.folder) if self.copy else ""
            own_file = [msgspec.json.encode(entrant).decode(), frozen]
        elif entrant.bundle:  # A frozen copy of botdojo itself.
            paths = [str(bundles.unpack(entrant.bundle)), *sys.path]
            environment["PYTHONPATH"] = os.pathsep.join(paths)
        self._channel, theirs = socket.socketpair()
        with theirs:
            arguments = [str(theirs.fileno()), game, *own_file]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "botdojo.play.nursery", *arguments],
                pass_fds=[theirs.fileno()],
                env=environment,
            )
        self._messages = Connection(os.dup(self._channel.fileno()))

    def warm(self, python: str) -> None:
        """Load and compile a bot. What it writes meanwhile is there at the start of every game."""
        if python not in self._warm:
            self.call("warm", python)
            self._warm.add(python)
            if self.copy:
                self.copy.keep_changes()

    def check_reads(self) -> None:
        if self.copy:
            isolation.check_reads(self.copy.folder)

    def call(self, method: str, *arguments: object, pipes: tuple[int, ...] = ()) -> Any:
        try:
            self._messages.send_bytes(msgspec.json.encode([method, *arguments]))
            if pipes:
                socket.send_fds(self._channel, [b"."], pipes)
            if not self._messages.poll(START_SECONDS):
                raise UserError(f"{arguments[0]} had not loaded after {START_SECONDS:.0f} s.")
            answer = msgspec.json.decode(self._messages.recv_bytes())
        except (EOFError, ConnectionError):
            ending = family.describe_exit(self.process.wait())
            raise NurseryLost(f"The process that loads {arguments[0]} {ending}.") from None
        if method in ("describe", "warm"):
            self.check_reads()
        if "error" in answer:
            raise UserError(answer["error"])
        return answer["value"]

    def close(self) -> None:
        self._messages.close()
        self._channel.close()
        self.process.kill()
        self.process.wait()


class NurseryLost(UserError):
    """A nursery has died: of a bot's import, or by another hand."""


class Forked:
    """A bot's process, which only its nursery can wait for."""

    def __init__(self, nursery: Nursery, pid: int) -> None:
        self.pid = pid
        self._nursery = nursery
        self._code: int | None = None

    def poll(self, *, block: bool = False) -> int | None:
        if self._code is None:
            with contextlib.suppress(NurseryLost):  # The table then adopts and reaps the bot.
                self._code = self._nursery.call("reap", self.pid, block)
        return self._code

    def wait(self) -> int:
        return self.poll(block=True) or 0


_nurseries: dict[tuple[object, ...], Nursery] = {}


def nursery_for(game: str, entrant: Entrant, copy: int = 0) -> Nursery:
    """The entrant's nursery at this table, started if need be.

    A module finds its folder once, on import, so each `copy` of frozen files has its own nursery.
    """
    key: tuple[object, ...] = (game, entrant.bundle)
    if ":" in entrant.python:
        key += (entrant.python, entrant.folder, entrant.workdir, commands.bot_build(entrant))
        key += (copy,) if entrant.bundle else ()
    nursery = _nurseries.pop(key, None)
    if nursery is not None and nursery.process.poll() is not None:
        nursery.close()
        nursery = None
    _nurseries[key] = nursery or Nursery(game, entrant)
    if len(_nurseries) > MAX_NURSERIES:
        _nurseries.pop(next(iter(_nurseries))).close()
    return _nurseries[key]


def nursery_pids() -> list[int]:
    return [nursery.process.pid for nursery in _nurseries.values()]


def describe(game: str, entrant: Entrant) -> dict[str, Field]:
    """The parameters that a Python bot declares."""
    fields = nursery_for(game, entrant).call("describe", entrant.python)
    return msgspec.convert(fields, dict[str, Field])
