"""Recording a Python bot's games on a node budget, and requiring the same replies of a program."""

import contextlib
import itertools
import os
import select
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

from botdojo.core.engine import Reply, Request
from botdojo.core.errors import UserError
from botdojo.core.game import Game, Setup, load
from botdojo.core.rng import new_rng
from botdojo.play.local import LocalPlayer
from botdojo.play.loop import run_game
from botdojo.rules.bot import KernelBot

NODES = 2000
"""For each turn, unless the bot has a count of its own."""
_REPLY_SECONDS = 120


@dataclass
class Transcript:
    """What one seat was told in one game, and what it replied."""

    arguments: list[str]
    """Those that make the exported program think the same thoughts."""
    turns: list[tuple[bytes, bytes]] = field(default_factory=list)


class _Recorder(LocalPlayer):
    def __init__(self, game: Game, bot: KernelBot) -> None:
        super().__init__(game, bot)
        self.transcript = Transcript([str(bot.params.nodes), str(new_rng(bot.seed)["word"]), "0"])

    def ask(self, request: Request, script: Sequence[int] | None = None) -> Reply:
        reply = super().ask(request)
        self.transcript.turns.append((request.data, reply.data))
        return reply


def record_games(game: Game, new_bot: Callable[[int], KernelBot], turns: int) -> list[Transcript]:
    """Games against itself, with each count of players. `new_bot` is given a seed."""
    transcripts: list[Transcript] = []
    counts = itertools.cycle(range(game.players[0], game.players[1] + 1))
    for seed, count in enumerate(counts):
        setup = Setup(seed, count, game.settings())
        players = [_Recorder(game, new_bot(setup.bot_seed(seat))) for seat in range(count)]
        run_game(game, load(game.engine)(setup), players, record=False)
        transcripts += [player.transcript for player in players]
        if turns_in(transcripts) >= turns or seed >= turns:
            break
    return transcripts


def turns_in(transcripts: Sequence[Transcript]) -> int:
    return sum(len(transcript.turns) for transcript in transcripts)


def check_replies(command: Sequence[str], transcripts: Sequence[Transcript]) -> int:
    """Returns how many turns were the same, which is all of them, or raises `UserError`."""
    for transcript in transcripts:
        pipe, words = subprocess.PIPE, [*command, *transcript.arguments]
        with subprocess.Popen(words, stdin=pipe, stdout=pipe, bufsize=0) as program:
            assert program.stdin and program.stdout
            try:
                for turn, (told, expected) in enumerate(transcript.turns, 1):
                    with contextlib.suppress(BrokenPipeError):
                        program.stdin.write(told)
                    if (reply := _reply(program.stdout)) != expected:
                        raise UserError(_difference(turn, reply, expected))
            finally:
                program.kill()
    return turns_in(transcripts)


def _reply(stream: IO[bytes]) -> bytes:
    """An exported bot writes each reply in one piece."""
    ready, _, _ = select.select([stream], [], [], _REPLY_SECONDS)
    return os.read(stream.fileno(), 1 << 16) if ready else b""


def _difference(turn: int, reply: bytes, expected: bytes) -> str:
    said = f"replied {reply.decode(errors='replace')!r}" if reply else "gave no reply"
    return (
        f"On its turn {turn} the exported bot {said}, where the Python bot replied "
        f"{expected.decode(errors='replace')!r}. Nothing was written. The usual causes are a turn "
        "that depends on plain Python or on the clock, and an index that is out of range, which "
        "NUMBA_BOUNDSCHECK=1 finds."
    )


def claim(turns: int) -> str:
    return f"Compiled, it gave the Python bot's reply on all {turns:,} turns of recorded games."
