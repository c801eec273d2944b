"""A seat's game, turn by turn, for looking through in Python."""

import dataclasses
import json
from collections.abc import Callable
from typing import Any

from botdojo.core.engine import Request
from botdojo.core.game import load
from botdojo.core.registry import KAGGLE
from botdojo.core.replay import Move, Replay
from botdojo.play.local import LocalPlayer
from botdojo.play.replays.files import game_of, has_states, open_playback, requests_until
from botdojo.play.replays.positions import Witness


@dataclasses.dataclass(frozen=True)
class Turn:
    turn: int
    observation: Any
    """What a Python bot or a Kaggle agent is shown. Under other referees, the text sent."""
    action: str | None
    """Its reply as text; None if it gave none."""
    seconds: float
    log: str
    terms: dict[str, float]


def turns(replay: Replay, seat: int) -> list[Turn]:
    """Those on which the seat had to choose: a protocol's handshakes are left out."""
    asked, playback = requests_until(replay, seat, None), open_playback(replay)
    observe = _observer(replay, seat) if has_states(replay) else _as_text
    if replay.result.game.startswith(KAGGLE):
        observe = _of_kaggle
    found = []
    for index, request in asked:
        frame = replay.frames[index]
        move = frame.move(seat) or Move(seat, None)
        if (observation := observe(request, move)) is not None:
            action = None if move.reply is None else playback.reply_text(move.reply).strip()
            log, terms = move.log.decode(errors="replace"), playback.overlay(index, seat).terms
            found.append(Turn(frame.turn, observation, action, move.seconds, log, terms))
    return found


def _as_text(request: Request, move: Move) -> str:
    return request.data.decode(errors="replace")


def _of_kaggle(request: Request, move: Move) -> Any:
    return json.loads(request.data)["observation"]


def _observer(replay: Replay, seat: int) -> Callable[[Request, Move], Any]:
    game = game_of(replay)
    witness = Witness(load(game.bots["idle"].path).create(seed=replay.seats[seat].seed))
    player = LocalPlayer(game, witness)

    def observe(request: Request, move: Move) -> Any:
        witness.observation = None
        player.ask(request, ())
        if move.reply is not None:
            player.client.overrule(move.reply)
        return witness.observation

    return observe
