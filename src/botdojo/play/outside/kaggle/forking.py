"""Starting an agent as a fork of the worker, which has imported Kaggle's package already.

Each game gets a new process, which then loads the agent's own files, on the agent's clock.
"""

import ast
import contextlib
import functools
import gc
import importlib.util
import io
import os
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.core.replay import Seat
from botdojo.play.bots import bundles, commands
from botdojo.play.outside.kaggle import agent
from botdojo.play.process.link import Link
from botdojo.play.process.player import ProcessPlayer

_STANDARD_STREAMS = 3


def warm_up(entrant: Entrant) -> None:
    """Check an agent's syntax, and import the installed libraries that it does."""
    if entrant.bundle:
        _warm_up(bundles.unpack(entrant.bundle, commands.bot_build(entrant)), entrant.sources)


@functools.cache
def _warm_up(folder: Path, sources: tuple[str, ...]) -> None:
    for source in (source for source in sources if source.endswith(".py")):
        try:
            body = ast.parse((folder / source).read_bytes(), source).body
        except (SyntaxError, ValueError) as error:
            if source == sources[0]:
                raise UserError(f"Cannot load {source}: {error}.") from None
            continue
        for node in body:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    _import_if_installed(alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                _import_if_installed(node.module)


def _import_if_installed(name: str) -> None:
    """Whatever goes wrong will do so again in the agent, where it is reported."""
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        spec = importlib.util.find_spec(name.partition(".")[0])
        if spec and Path(spec.origin or "").is_relative_to(sys.prefix):
            importlib.import_module(name)


def start_agent(entrant: Entrant, copy: int, seed: int, draw: bool, strict: bool) -> ProcessPlayer:
    folder = commands.working_folder(entrant, copy)
    variables = commands.bot_variables(entrant, draw=draw)
    variables |= commands.folder_variables(entrant, folder)
    (requests, to_it), (from_it, replies), (stderr, log) = os.pipe(), os.pipe(), os.pipe()
    sys.stdout.flush()
    sys.stderr.flush()
    if (pid := os.fork()) == 0:
        _live(entrant, folder, variables, (requests, replies, log))
    os.setpgid(pid, pid)
    for descriptor in (requests, replies, log):
        os.close(descriptor)
    link = Link(_Child(pid))
    link.attach(to_it, from_it)
    seat = Seat(seed=seed, params=entrant.values())
    return ProcessPlayer(entrant.name, seat, link, stderr, strict=strict, python=False)


def _live(
    entrant: Entrant, folder: Path, variables: Mapping[str, str], streams: tuple[int, int, int]
) -> NoReturn:
    status = 1
    try:
        gc.freeze()  # The collector would copy every page, and close descriptors not its own.
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)
        for target, descriptor in enumerate(streams):
            os.dup2(descriptor, target)
        os.closerange(_STANDARD_STREAMS, os.sysconf("SC_OPEN_MAX"))
        os.chdir(folder)
        os.environ.update(variables)
        sys.path[:0] = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
        sys.dont_write_bytecode = sys.dont_write_bytecode or not entrant.bundle
        status = agent.main(*entrant.command[-2:])
    finally:
        os._exit(status)


class _Child:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._code: int | None = None

    def poll(self, options: int = os.WNOHANG) -> int | None:
        if self._code is None:
            found, status = os.waitpid(self.pid, options)
            self._code = os.waitstatus_to_exitcode(status) if found else None
        return self._code

    def wait(self) -> int:
        return self.poll(0) or 0
