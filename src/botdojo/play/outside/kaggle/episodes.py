"""An episode downloaded from Kaggle's ladder, as a replay."""

import codecs
import itertools
from pathlib import Path
from typing import Any

import msgspec

from botdojo.core.engine import Fault, ranks
from botdojo.core.errors import UserError
from botdojo.core.registry import KAGGLE
from botdojo.core.replay import MAX_BYTES, EngineReplay, Frame, Move, Replay, Seat, pack
from botdojo.core.result import Result, Standing
from botdojo.play.outside.kaggle import protocol

FILE_NAME = "episode.json"

_NOT_AN_EPISODE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Specification(msgspec.Struct):
    observation: dict[str, dict[str, Any]]


class _Info(msgspec.Struct):
    TeamNames: list[str | None] | None = None


class _Episode(msgspec.Struct):
    name: str
    configuration: dict[str, Any]
    specification: _Specification
    steps: list[list[dict[str, Any]]]
    info: _Info | None = None


def environment_of(path: Path) -> str:
    """Empty if the file is no episode."""
    try:
        return _decode(path.read_bytes()).name
    except _NOT_AN_EPISODE:
        return ""


def _decode(data: bytes) -> _Episode:
    return msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Episode)


def read_episode(path: Path, environment: str) -> Replay:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
        episode = _decode(data := path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except _NOT_AN_EPISODE as error:
        raise UserError(f"{path} is not a Kaggle episode: {error}.") from None
    if episode.name != environment:
        raise UserError(f"{path} is an episode of {episode.name[:40]!r}, not of {environment}.")
    try:
        replay = _as_replay(episode)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"{path} is damaged: its steps are incomplete ({error!r}).") from None
    if any(seat["status"] == "ACTIVE" for seat in episode.steps[-1]):
        raise UserError(f"{path} stops before the end of its game.")
    replay.engine_replay = EngineReplay(FILE_NAME, data.removeprefix(codecs.BOM_UTF8))
    return replay


def _as_replay(episode: _Episode) -> Replay:
    steps, schemas = episode.steps, episode.specification.observation
    seats, frames, greeted = [Seat() for _ in steps[0]], [], set()
    for turn, (state, after) in enumerate(itertools.pairwise(steps)):
        moves = []
        for seat in (seat for seat in range(len(seats)) if state[seat]["status"] == "ACTIVE"):
            start = None if seat in greeted else episode.configuration
            line = protocol.input_line(protocol.observation_of(state, seat, schemas), start)
            status, action = protocol.FAULTS.get(after[seat]["status"]), after[seat].get("action")
            reply = None if status and action is None else protocol.reply_line(action)
            moves.append(Move(seat, reply, input=line))
            greeted.add(seat)
            if status and not seats[seat].fault:
                seats[seat].fault = Fault(status, turn, f"Kaggle says {after[seat]['status']}")
        frames.append(Frame(turn, pack(None), moves))
    frames.append(Frame(len(frames), pack(None)))
    scores, names = protocol.scores_of(steps[-1]), episode.info and episode.info.TeamNames
    players = [
        Standing(bot=(names and names[seat]) or f"seat {seat}", rank=rank, score=scores[seat])
        for seat, rank in enumerate(ranks(scores))
    ]
    for player, fault in zip(players, (seat.fault for seat in seats), strict=True):
        if fault:
            player.status, player.reason = fault.status, f"turn {fault.turn}: {fault.reason}"
    game = KAGGLE + episode.name
    result = Result(game=game, seed=0, turns=len(steps) - 1, players=players, seeded=False)
    return Replay(
        result=result, version=1, settings={}, seats=seats, board=pack(None), frames=frames
    )
