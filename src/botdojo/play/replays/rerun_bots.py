"""The bot of a rerun: a Python one in this process, where debuggers see it, or else a program."""

import bdb
import contextlib
import dataclasses
import functools
import io
import pdb
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from botdojo.core.bot import Bot
from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.game import Game, Setup
from botdojo.core.params import Field, Value, convert_all
from botdojo.core.referee import BuiltinBot, Entrant, Referee
from botdojo.core.replay import Move, Replay
from botdojo.play.bots.params import start_params
from botdojo.play.local import LocalPlayer
from botdojo.play.loop import BotFailure
from botdojo.play.process.launch import make_ready, start_player
from botdojo.play.process.player import ProcessPlayer
from botdojo.play.process.stderr import StderrLog
from botdojo.play.serve import loaded, own_traceback

_NO_LIMIT_SECONDS = 1e9
_EXIT_SECONDS = 3.0
"""How long a program gets to exit at the end of its input: a profiler writes its report then."""


class RerunBot(ABC):
    log: StderrLog
    adopted: dict[str, Value]
    """The recorded parameters that replaced its own."""
    repeats_nodes = False

    @abstractmethod
    def ask(self, request: Request, recorded: Move | None, *, pause: bool) -> bytes:
        """Raises `BotFailure`."""


@contextlib.contextmanager
def start_rerun_bot(
    referee: Referee,
    entrant: Entrant,
    replay: Replay,
    seat: int,
    params: Mapping[str, Value],
    draw: bool,
) -> Iterator[RerunBot]:
    """Start a bot with a seat's seed and token, and with `params` where it sets none itself."""
    seed = replay.seats[seat].seed
    token = Setup(replay.result.seed, len(replay.seats), None).token(seat)
    game = referee.game
    # A built-in bot of another revision needs that revision of botdojo, so a process of its own.
    if game and entrant.python and not (isinstance(entrant.program, BuiltinBot) and entrant.bundle):
        searched = any(m.nodes for frame in replay.frames for m in frame.moves if m.seat == seat)
        with loaded(game, entrant) as kind:
            yield _InProcess(game, kind, entrant, seed, token, params, draw, searched)
        return
    adopted = _adopt(entrant.fields, entrant.params, params)
    entrant = dataclasses.replace(entrant, params={**entrant.params, **adopted})
    make_ready(referee.locator, [entrant])
    tcp = game.tcp_arguments if game else ()
    player = start_player(
        referee.locator, entrant, seed=seed, token=token, tcp_arguments=tcp, draw=draw
    )
    try:
        yield _Program(player, adopted)
        player.wind_down(_EXIT_SECONDS)
    finally:
        player.leave()


def _adopt(
    fields: Mapping[str, Field], given: Mapping[str, object], recorded: Mapping[str, Value]
) -> dict[str, Value]:
    return {
        name: value
        for name, value in recorded.items()
        if name in fields and name not in given and value != fields[name].default
    }


class _InProcess(RerunBot):
    def __init__(
        self,
        game: Game,
        kind: type[Bot[Any, Any]],
        entrant: Entrant,
        seed: int,
        token: str,
        params: Mapping[str, Value],
        draw: bool,
        searched: bool,
    ) -> None:
        given = convert_all(kind.Params.fields(), start_params(entrant))
        self.adopted = _adopt(kind.Params.fields(), given, params)
        self.repeats_nodes = searched and given.get("nodes", 0) in (0, params.get("nodes"))
        try:
            kind.warm_up()
            self._bot = kind.create(seed=seed, draw=draw, **self.adopted, **given)
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"Cannot start {entrant.name}:\n{own_traceback(error)}") from None
        self._player = LocalPlayer(game, self._bot, entrant.name, token)
        self._counts: Sequence[int] | None = None
        self.log = self._player.log

    def ask(self, request: Request, recorded: Move | None, *, pause: bool) -> bytes:
        # A turn on which the recorded bot failed has no counts, so it gets the previous turn's.
        if self.repeats_nodes and recorded and recorded.reply is not None:
            self._counts = recorded.nodes
        if pause:
            self._bot.act = functools.partial(_step_into, self._bot.act)  # type: ignore[method-assign]
        try:
            with self._logged() if self._bot.draw else contextlib.nullcontext():
                return self._player.ask_again(request, self._counts, recorded).data
        except bdb.BdbQuit:
            raise
        except Exception as error:
            if pause:
                pdb.post_mortem(error.__traceback__)
            raise BotFailure("crash", f"raised an exception\n{own_traceback(error)}") from None

    @contextlib.contextmanager
    def _logged(self) -> Iterator[None]:
        log = io.StringIO()
        try:
            with contextlib.redirect_stderr(log):
                yield
        finally:
            self.log.write(log.getvalue().encode(errors="replace"))


def _step_into(act: Callable[..., object], *arguments: object) -> object:
    action = pdb.runcall(act, *arguments)
    if action is None:  # The user has quit pdb.
        sys.exit()
    return action


class _Program(RerunBot):
    def __init__(self, player: ProcessPlayer, adopted: dict[str, Value]) -> None:
        self._player = player
        self.log = player.log
        self.adopted = adopted

    def ask(self, request: Request, recorded: Move | None, *, pause: bool) -> bytes:
        if pause:
            if not sys.stdin.isatty():
                raise UserError("Waiting for a debugger to be attached needs a terminal.")
            input(f"The bot is process {self._player.pid}. Attach a debugger, then press Enter. ")
        if not request.optional:  # In a real-time game, the time is what ends a reply.
            request = dataclasses.replace(request, seconds=_NO_LIMIT_SECONDS)
        return self._player.ask(request).data
