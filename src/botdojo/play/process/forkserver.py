"""The process that Python bots fork from, with their code already imported and compiled.

Each file of bots, and each version of the built-in ones, has a server of its own, so that no bot's
imports can disturb another's or the referee's. `fork_client.py` is the other end. A server may be
another revision's, so the messages only ever grow: see docs/formats.md.
"""

import contextlib
import gc
import os
import random
import socket
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from pty import STDERR_FILENO, STDOUT_FILENO
from typing import Any, NoReturn

import msgspec

from botdojo.core.bot import Bot
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.params import Field
from botdojo.core.referee import Entrant
from botdojo.core.registry import find_game
from botdojo.play import serve
from botdojo.play.process.stderr import COMPILED, COMPILING


class _Server:
    def __init__(self, channel: socket.socket, game: str, entrant: str, frozen: str) -> None:
        """`entrant` is the JSON of a bot from a file, and `frozen` its copy; or both are empty."""
        self._channel = channel
        self._messages = Connection(os.dup(channel.fileno()))
        self._game = find_game(game)
        self._entrant = msgspec.json.decode(entrant, type=Entrant) if entrant else None
        self._frozen = Path(frozen) if frozen else None
        self._loaded = contextlib.ExitStack()
        self._classes: dict[str, type[Bot[Any, Any]]] = {}
        self._warm: set[str] = set()

    def run(self) -> None:
        while True:
            try:
                method, *arguments = msgspec.json.decode(self._messages.recv_bytes())
            except EOFError, ConnectionError:
                return
            try:
                answer = {"value": getattr(self, method)(*arguments)}
            except UserError as error:
                answer = {"error": str(error)}
            except Exception as error:
                answer = {"error": f"Cannot start {arguments[0]}:\n{serve.own_traceback(error)}"}
            self._messages.send_bytes(msgspec.json.encode(answer))

    def describe(self, python: str) -> dict[str, Field]:
        if python not in self._classes:
            bot = serve.loaded(self._game, self._entrant or Entrant(python, python), self._frozen)
            self._classes[python] = self._loaded.enter_context(bot)
        return self._classes[python].Params.fields()

    def warm(self, python: str) -> None:
        if python not in self._warm:
            self.describe(python)
            load(self._game.client)
            serve.warm_up(self._classes[python])
            self._warm.add(python)
            gc.freeze()  # A child's collector would otherwise copy every page that it visits.

    def warm_with(self, python: str, files: dict[str, str]) -> None:
        self._classes[python].warm_up_with(**files)

    def fork(self, python: str, params: dict[str, Any], seed: int, draw: bool, token: str) -> int:
        pipes = socket.recv_fds(self._channel, 1, 3)[1]
        serve.load_cached_code()  # An earlier game may have compiled more.
        sys.stderr.flush()
        pid = os.fork()
        if pid == 0:
            self._live(pipes, self._classes[python], params | {"seed": seed, "draw": draw}, token)
        os.setpgid(pid, pid)
        for pipe in pipes:
            os.close(pipe)
        return pid

    def reap(self, pid: int, block: bool) -> int | None:
        found, status = os.waitpid(pid, 0 if block else os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if found else None

    def _live(
        self, pipes: list[int], kind: type[Bot[Any, Any]], options: dict[str, Any], token: str
    ) -> NoReturn:
        status = 1
        try:
            self._messages.close()
            self._channel.close()
            requests, replies, log = pipes
            os.dup2(log, STDOUT_FILENO)  # print() cannot corrupt the protocol.
            os.dup2(log, STDERR_FILENO)
            seed_shared_generators(options["seed"])
            _report_compiling()
            reader, writer = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
            serve.serve(self._game, kind.create(**options), reader, writer, token)
            status = 0
        except BaseException as error:
            print(serve.own_traceback(error), file=sys.stderr, flush=True)
        finally:
            os._exit(status)


def seed_shared_generators(seed: int) -> None:
    random.seed(seed)
    if generators := sys.modules.get("numpy.random"):
        generators.seed(seed)


def _report_compiling() -> None:
    """Have the clock stopped if the bot reaches code that its warm-up did not."""
    if "numba" in sys.modules:
        from botdojo.core.jit import watch_compiler

        watch_compiler(
            lambda: os.write(STDERR_FILENO, COMPILING + b"\n"),
            lambda: os.write(STDERR_FILENO, COMPILED + b"\n"),
        )


def main() -> NoReturn:
    sys.stdout = sys.stderr
    server = _Server(socket.socket(fileno=int(sys.argv[1])), *sys.argv[2:])
    server.run()
    os._exit(0)
