"""Turning an entrant into a running player."""

import os
import socket
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.core.replay import Seat
from botdojo.play.bots import bundles, commands
from botdojo.play.bots.params import file_paths, start_params
from botdojo.play.process.fork_client import Forked, ForkServer, fork_server_for
from botdojo.play.process.link import Link
from botdojo.play.process.player import ProcessPlayer

LOOPBACK = "127.0.0.1"


def make_ready(game: str, entrants: Sequence[Entrant]) -> None:
    """Build, check and warm up the bots, so that none of that happens during a game."""
    seats = zip(entrants, copy_numbers(entrants), strict=True)
    servers = [(fork_server_for(game, bot, copy), bot) for bot, copy in seats if bot.python]
    for bot in entrants:
        if bot.command:
            built = bot.bundle and bundles.unpack(bot.bundle, commands.bot_build(bot))
            folder = built or commands.working_folder(bot)
            commands.check_program(commands.bot_words(bot), folder, bot.name)
    for server, bot in servers:
        server.warm(bot.python)
        server.warm_with(bot, file_paths(bot))


def copy_numbers(entrants: Sequence[Entrant]) -> list[int]:
    """For each seat, how many earlier ones have the same frozen files."""
    digests = [bot.bundle for bot in entrants]
    return [digests[:seat].count(digest) for seat, digest in enumerate(digests)]


def check_reads(game: str, entrants: Sequence[Entrant]) -> None:
    """After a game: raise `UserError` if a frozen Python bot has reached past its own files."""
    for bot, copy in zip(entrants, copy_numbers(entrants), strict=True):
        if bot.workdir:
            fork_server_for(game, bot, copy).check_reads()


def start_player(
    game: str,
    entrant: Entrant,
    *,
    copy: int = 0,
    seed: int = 0,
    token: str = "",
    tcp_arguments: Sequence[str] = (),
    draw: bool = False,
    strict: bool = False,
) -> ProcessPlayer:
    """Start a bot that `make_ready` has seen. The caller must have it `leave`.

    `copy` is the seat's, of `copy_numbers`.
    """
    if entrant.python:
        link, stderr = _fork(fork_server_for(game, entrant, copy), entrant, seed, token, draw)
    else:
        folder = commands.working_folder(entrant, copy)
        variables = commands.bot_variables(entrant, draw=draw)
        variables |= commands.folder_variables(entrant, folder)
        if tcp_arguments:
            link, stderr = _spawn_on_tcp(entrant, folder, variables, tcp_arguments, token)
        else:
            link, stderr = spawn(commands.bot_words(entrant), folder, variables)
    seat = Seat(seed=seed, params=entrant.values(), dialect=dict(entrant.dialect))
    return ProcessPlayer(
        entrant.name, seat, link, stderr, strict=strict, python=bool(entrant.python)
    )


def spawn(
    words: Sequence[str], folder: Path, variables: Mapping[str, str] | None = None
) -> tuple[Link, int]:
    """Start a program on pipes. Returns its link, and its stderr for the caller to watch."""
    (requests, to_it), (from_it, replies), (stderr, log) = os.pipe(), os.pipe(), os.pipe()
    child = _popen(words, folder, variables, (requests, replies, log), (to_it, from_it, stderr))
    link = Link(child)
    link.attach(to_it, from_it)
    return link, stderr


def _spawn_on_tcp(
    entrant: Entrant,
    folder: Path,
    variables: Mapping[str, str],
    arguments: Sequence[str],
    token: str,
) -> tuple[Link, int]:
    listener = socket.create_server((LOOPBACK, 0))
    address = {"host": LOOPBACK, "port": listener.getsockname()[1], "token": token}
    words = commands.bot_words(entrant, **address)
    if words == commands.bot_words(entrant):  # It places none of them itself.
        words += [commands.fill(word, address) for word in arguments]
    stderr, log = os.pipe()
    streams = (os.open(os.devnull, os.O_RDONLY), log, os.dup(log))
    link = Link(_popen(words, folder, variables, streams, (stderr,)))
    link.listen(listener)
    return link, stderr


def _popen(
    words: Sequence[str],
    folder: Path,
    variables: Mapping[str, str] | None,
    its_ends: tuple[int, int, int],
    our_ends: tuple[int, ...],
) -> subprocess.Popen[bytes]:
    stdin, stdout, stderr = its_ends
    try:
        return subprocess.Popen(
            words,
            cwd=folder,
            env={**os.environ, **variables} if variables else None,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            process_group=0,
        )
    except OSError as error:
        _close(our_ends)
        raise UserError(f"Cannot start {words[0]}: {error.strerror}.") from None
    finally:
        _close(its_ends)


def _fork(
    server: ForkServer, entrant: Entrant, seed: int, token: str, draw: bool
) -> tuple[Link, int]:
    """Python bots use pipes in every game: the bytes are the same as on a socket."""
    if server.copy:
        server.copy.restore()
    (requests, to_it), (from_it, replies), (stderr, log) = os.pipe(), os.pipe(), os.pipe()
    its_ends, params = (requests, replies, log), start_params(entrant)
    try:
        pid = server.call("fork", entrant.python, params, seed, draw, token, pipes=its_ends)
    finally:
        _close(its_ends)
    link = Link(Forked(server, pid))
    link.attach(to_it, from_it)
    return link, stderr


def _close(descriptors: Sequence[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
