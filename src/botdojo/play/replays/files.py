"""Opening replays of every kind: ours, a contest's own, and those of outside referees."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.playback import Playback, Stage
from botdojo.core.registry import find_game, game_names
from botdojo.core.replay import MAGIC, MAX_BYTES, Replay, pack
from botdojo.core.shapes import Shape

NO_STATE = pack(None)


def open_replay(path: Path | str) -> Replay:
    """Load a botdojo replay, or one in the format of any installed game's contest."""
    path = Path(path)
    if not _is_foreign(path):
        return Replay.load(path)
    for game in map(find_game, game_names()):
        if game.import_replay and (replay := load(game.import_replay)(path)):
            imported: Replay = replay
            return imported
    raise UserError(f"{path} is not a botdojo replay, nor in a contest's format that it reads.")


def _is_foreign(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(MAGIC)) != MAGIC and path.stat().st_size <= MAX_BYTES
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def export_replay(replay: Replay) -> bytes:
    """The replay in its contest's own format."""
    if replay.engine_replay:
        return replay.engine_replay.data
    name = replay.result.game
    exporter = find_game(name).export_replay if has_states(replay) else None
    if exporter is None:
        raise UserError(f"This replay of {name} cannot be written in a contest's own format.")
    data: bytes = load(exporter)(replay)
    return data


def has_states(replay: Replay) -> bool:
    """False for a game under an outside referee, and for a position."""
    return any(frame.state != NO_STATE for frame in replay.frames)


def open_playback(replay: Replay) -> Playback[Any, Any]:
    if not has_states(replay):
        return Correspondence(replay)
    game = find_game(replay.result.game)
    if replay.version > game.version:
        raise UserError(f"This replay needs a newer version of {game.name}. Upgrade to open it.")
    playback: Playback[Any, Any] = load(game.playback)(replay)
    return playback


class Correspondence(Playback[None, None]):
    """A replay with no states: only what each bot was sent, and what it said and drew."""

    state_type = None

    def stage(self) -> Stage:
        """A world of no size, which leaves the player to frame whatever the bots drew."""
        return Stage(0, 0, [])

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        return []

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        return {}

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        for index, frame in enumerate(self.replay.frames):
            if (move := frame.move(seat)) and move.input is not None:
                yield index, Request(move.input, seconds=0)


def requests_until(replay: Replay, seat: int, turn: int | None) -> list[tuple[int, Request]]:
    """What a seat was asked, with the index of each frame, up to and including a turn."""
    if not 0 <= seat < len(replay.seats):
        raise UserError(f"This replay has seats 0 to {len(replay.seats) - 1}, not {seat}.")
    asked = []
    for index, request in open_playback(replay).requests(seat):
        asked.append((index, request))
        if turn is not None and replay.frames[index].turn > turn:
            break
    turns = [replay.frames[index].turn for index, _ in asked]
    if not asked:
        raise UserError(f"This replay does not record what seat {seat} was sent.")
    if turn is None:
        return asked
    if turn not in turns:
        nearest = min(turns, key=lambda other: abs(other - turn))
        raise UserError(f"Seat {seat} was not asked on turn {turn}. The nearest is {nearest}.")
    return [each for each, its_turn in zip(asked, turns, strict=True) if its_turn <= turn]
