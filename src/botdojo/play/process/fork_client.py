"""Starting Python bots: the worker's end of each fork server."""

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
from botdojo.core.referee import ClassBot, Entrant
from botdojo.play.bots import bundles, commands, isolation
from botdojo.play.bots.copies import Copy
from botdojo.play.process import process_tree

MAX_FORK_SERVERS = 12
"""At one worker. More than any game has seats; the longest unused is closed first."""
START_SECONDS = 900.0
"""For importing and compiling a bot."""

_COMMAND = "botdojo.forkserver"
_COMMAND_OF_FORMAT_1 = "botdojo.play.nursery"
"""For revisions from before there was a public command, and the runs that froze them."""


class ForkServer:
    def __init__(self, game: str, entrant: Entrant) -> None:
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        self.copy: Copy | None = None
        self._warm: set[str] = set()
        command, own_file = _COMMAND, ["", ""]
        if isinstance(entrant.program, ClassBot):
            if entrant.bundle:
                self.copy = Copy(bundles.unpack(entrant.bundle, commands.bot_build(entrant)))
            frozen = str(self.copy.folder) if self.copy else ""
            own_file = [msgspec.json.encode(entrant).decode(), frozen]
        elif entrant.bundle:  # A frozen copy of botdojo itself.
            revision = bundles.unpack(entrant.bundle)
            environment["PYTHONPATH"] = os.pathsep.join([str(revision), *sys.path])
            if not (revision / "botdojo" / "forkserver.py").exists():
                command = _COMMAND_OF_FORMAT_1
        self._channel, theirs = socket.socketpair()
        with theirs:
            arguments = [str(theirs.fileno()), game, *own_file]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", command, *arguments],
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

    def warm_with(self, entrant: Entrant, files: dict[str, str]) -> None:
        """Have a bot check the files that its parameters name, and compile what they need."""
        if files and (key := repr((entrant.python, files))) not in self._warm:
            try:
                self.call("warm_with", entrant.python, files)
            except UserError as error:
                message = str(error)
                for name, path in files.items():
                    message = message.replace(path, str(entrant.params[name]))
                raise UserError(message) from None
            self._warm.add(key)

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
        except EOFError, ConnectionError:
            ending = process_tree.describe_exit(self.process.wait())
            raise ForkServerLost(f"The process that loads {arguments[0]} {ending}.") from None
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


class ForkServerLost(UserError):
    """A fork server has died: of a bot's import, or by another hand."""


class Forked:
    """A bot's process, which only its fork server can wait for."""

    def __init__(self, server: ForkServer, pid: int) -> None:
        self.pid = pid
        self._server = server
        self._code: int | None = None

    def poll(self, *, block: bool = False) -> int | None:
        if self._code is None:
            with contextlib.suppress(ForkServerLost):  # The worker then adopts and reaps the bot.
                self._code = self._server.call("reap", self.pid, block)
        return self._code

    def wait(self) -> int:
        return self.poll(block=True) or 0


_fork_servers: dict[tuple[object, ...], ForkServer] = {}


def fork_server_for(game: str, entrant: Entrant, copy: int = 0) -> ForkServer:
    """The entrant's fork server at this worker, started if need be.

    A module finds its folder once, on import, so each `copy` of frozen files has its own server.
    """
    key: tuple[object, ...] = (game, entrant.bundle)
    if isinstance(entrant.program, ClassBot):
        key += (entrant.python, entrant.folder, entrant.workdir, commands.bot_build(entrant))
        key += (copy,) if entrant.bundle else ()
    server = _fork_servers.pop(key, None)
    if server is not None and server.process.poll() is not None:
        server.close()
        server = None
    _fork_servers[key] = server or ForkServer(game, entrant)
    if len(_fork_servers) > MAX_FORK_SERVERS:
        _fork_servers.pop(next(iter(_fork_servers))).close()
    return _fork_servers[key]


def fork_server_pids() -> list[int]:
    return [server.process.pid for server in _fork_servers.values()]


def describe(game: str, entrant: Entrant) -> dict[str, Field]:
    """The parameters that a Python bot declares."""
    fields = fork_server_for(game, entrant).call("describe", entrant.python)
    return msgspec.convert(fields, dict[str, Field])
