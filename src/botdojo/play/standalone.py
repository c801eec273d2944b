"""A Python bot as a contest program, on stdin and stdout or on TCP."""

import os
import socket
import sys
import time
from pty import STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO

from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.overlay import DRAW_VARIABLE
from botdojo.core.referee import BuiltinBot
from botdojo.play import referees, serve
from botdojo.play.bots import resolve
from botdojo.play.bots.params import file_paths, start_params
from botdojo.play.native import Native

CONNECT_SECONDS = 10.0
"""How long to keep trying a server that is not listening yet."""


def run_standalone(
    name: str, spec: str, address: tuple[str, int] | None, token: str, seed: int
) -> None:
    referee = referees.find_referee(name)
    if not isinstance(referee, Native):
        raise UserError(f"{name} runs through its own referee, so it has no Python bots.")
    entrant = resolve.resolve(referee, spec, freeze=False, inspect=False)
    if not entrant.python:
        raise UserError(f"{spec!r} is a program already. Name a built-in bot or FILE.py:Class.")
    if entrant.bundle and isinstance(entrant.program, BuiltinBot):
        raise UserError(f"To run {spec} as a program, check that revision out.")
    replies = os.fdopen(os.dup(STDOUT_FILENO), "wb")
    os.dup2(STDERR_FILENO, STDOUT_FILENO)  # print() cannot corrupt the protocol.
    sys.stdout = sys.stderr
    draw = os.environ.get(DRAW_VARIABLE) == "1"
    game = referee.game
    with serve.loaded(game, entrant) as kind:
        serve.warm_up(kind)
        if files := file_paths(entrant):
            kind.warm_up_with(**files)
        bot = kind.create(seed=seed, draw=draw, **start_params(entrant))
        try:
            if address is None:
                serve.serve(game, bot, os.fdopen(STDIN_FILENO, "rb"), replies, token)
            else:
                with _connect(address) as server:
                    serve.serve(game, bot, server.makefile("rb"), server.makefile("wb"), token)
        except ProtocolError as error:
            raise UserError(f"The input is not {referee.name}'s protocol: {error}") from None
        except ConnectionError:  # A referee may hang up without a word once the game is over.
            pass


def _connect(address: tuple[str, int]) -> socket.socket:
    deadline = time.monotonic() + CONNECT_SECONDS
    while True:
        try:
            server = socket.create_connection(address)
        except OSError as error:
            if not isinstance(error, ConnectionRefusedError) or time.monotonic() > deadline:
                host, port = address
                raise UserError(f"Cannot connect to {host}:{port}: {error.strerror}.") from None
            time.sleep(0.1)
        else:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return server
