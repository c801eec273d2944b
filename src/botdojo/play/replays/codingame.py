"""A game from CodinGame's ladder. Its JSON lacks the bots' input, so the game is played again."""

import sys
import tempfile
from collections.abc import Container
from pathlib import Path

import msgspec

from botdojo.core.engine import ranks
from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant, Fixture, Referee
from botdojo.core.replay import MAX_BYTES, Move, Replay

_SCRIPT = Path(__file__).with_name("scripted_bot.py")
_ATTEMPTS = 3
"""On a busy machine, the referee may find even a recorded reply late."""


class _Frame(msgspec.Struct, rename="camel"):
    agent_id: int = -1
    stdout: str | None = None
    stderr: str | None = None


class _Person(msgspec.Struct):
    pseudo: str | None = None
    nickname: str | None = None


class _Agent(msgspec.Struct):
    index: int
    codingamer: _Person | None = None
    arenaboss: _Person | None = None


class _LadderGame(msgspec.Struct, rename="camel"):
    frames: list[_Frame]
    scores: list[float]
    referee_input: str
    agents: list[_Agent] = []

    def name(self, seat: int) -> str:
        people = (p for a in self.agents if a.index == seat for p in (a.codingamer, a.arenaboss))
        return next((n for p in people if p and (n := p.pseudo or p.nickname)), f"player {seat}")

    def answers(self, seat: int) -> list[_Frame]:
        return [frame for frame in self.frames if frame.agent_id == seat and frame.stdout]


def import_game(
    referee: Referee, path: Path, settings: Container[str], *, same_scores: bool = False
) -> Replay:
    """Play the ladder's seed and replies through the referee, which must reach the same result.

    `settings` are the referee's; any that the ladder's game names are passed on. Without
    `same_scores`, only ranks are compared.
    """
    game = _read(path)
    pairs = (line.partition("=") for line in game.referee_input.splitlines())
    given = {key.strip(): value.strip() for key, _, value in pairs}
    if not given.get("seed", "").removeprefix("-").isdecimal():
        raise UserError(f"{path} has no seed in its refereeInput.")
    if not referee.seeds:
        raise UserError(f"{referee.name} is given no seed, so {path} cannot be played again.")
    if not referee.players[0] <= len(game.scores) <= referee.players[1]:
        raise UserError(f"{path} has {len(game.scores)} players, which {referee.name} never has.")
    values = referee.settings({key: value for key, value in given.items() if key in settings})
    with tempfile.TemporaryDirectory() as folder:
        seats = tuple(_scripted(game, seat, Path(folder)) for seat in range(len(game.scores)))
        fixture = Fixture(seats, int(given["seed"]), values)
        for _ in range(_ATTEMPTS):
            outcome = referee.play(fixture)
            if not outcome.replay:
                raise UserError(f"{path} cannot be played again. {outcome.result.void}")
            replay = Replay.from_bytes(outcome.replay)
            if not (difference := _difference(game, replay, same_scores)):
                return _as_on_the_ladder(game, replay)
            if not replay.result.faulty:
                break
    raise UserError(
        f"{path} does not end here as it did on the ladder: {difference}. Is the referee the "
        "same version, in the same league, and does it honour the seed?"
    )


def _read(path: Path) -> _LadderGame:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
        document = msgspec.json.decode(path.read_text("utf-8-sig"))
        for wrapper in ("success", "gameResult"):  # The site's services differ in this.
            if isinstance(document, dict):
                document = document.get(wrapper, document)
        return msgspec.convert(document, _LadderGame)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{path} is not a game from CodinGame: {error}.") from None


def _scripted(game: _LadderGame, seat: int, folder: Path) -> Entrant:
    replies = folder / str(seat)
    replies.write_bytes("\0".join(frame.stdout or "" for frame in game.answers(seat)).encode())
    command = (sys.executable, "-I", "-S", str(_SCRIPT), str(replies))
    return Entrant(game.name(seat), command=command, folder=str(folder))


def _moves(replay: Replay, seat: int) -> list[Move]:
    return [move for frame in replay.frames if (move := frame.move(seat)) and move.reply]


def _difference(game: _LadderGame, replay: Replay, same_scores: bool) -> str:
    scores = [player.score for player in replay.result.players]
    if ranks(scores) != ranks(game.scores) or (same_scores and scores != game.scores):
        here, there = (" to ".join(f"{score:g}" for score in s) for s in (scores, game.scores))
        return f"the scores are {here}, not {there}"
    for seat in range(len(scores)):
        if (given := len(_moves(replay, seat))) != (wanted := len(game.answers(seat))):
            return f"{game.name(seat)} replies {given} times, not {wanted}"
    return ""


def _as_on_the_ladder(game: _LadderGame, replay: Replay) -> Replay:
    """With the ladder's stderr, and without the times and the memory of our scripts."""
    for seat, player in enumerate(replay.result.players):
        player.median_ms = player.worst_ms = player.peak_mb = None
        for move, frame in zip(_moves(replay, seat), game.answers(seat), strict=True):
            move.seconds, move.log = 0.0, (frame.stderr or "").encode()
    return replay
