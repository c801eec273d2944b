"""Opening replays of every kind: ours, a contest's own, and those of outside referees."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from botdojo.core.engine import Request
from botdojo.core.errors import UserError
from botdojo.core.game import Game, load
from botdojo.core.playback import Playback, Stage
from botdojo.core.referee import Referee
from botdojo.core.registry import KAGGLE, declared_games, find_game, game_names, is_rules_file
from botdojo.core.replay import MAGIC, MAX_BYTES, Replay, pack
from botdojo.core.shapes import Shape
from botdojo.play.bots import bundles
from botdojo.play.config import load_config
from botdojo.play.home import project_folder
from botdojo.play.outside.kaggle import episodes
from botdojo.play.replays.picture import Picture

NO_STATE = pack(None)


def open_replay(path: Path | str) -> Replay:
    """Load a botdojo replay, or one in the format of any installed game's contest."""
    path = Path(path)
    if not _is_foreign(path):
        return Replay.load(path)
    for game in declared_games():
        if game.import_replay and (replay := load(game.import_replay)(path)):
            imported: Replay = replay
            return imported
    if environment := episodes.environment_of(path):
        return episodes.read_episode(path, environment)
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
    exporter = game_of(replay).export_replay if has_states(replay) else None
    if exporter is None:
        raise UserError(f"This replay of {name} cannot be written in a contest's own format.")
    data: bytes = load(exporter)(replay)
    return data


def game_of(replay: Replay) -> Game:
    """The game that recorded these states. Of a rules file, that is the version frozen then."""
    name = replay.result.game
    if not (replay.rules_file or is_rules_file(name)):
        return find_game(name)
    from botdojo.play.native import Native

    bundle, file = replay.rules_file or ("", "")
    if not bundles.holds(bundle, file):
        raise UserError(
            f"This replay needs {name} as it was then, which only the project that played it has. "
            "There, `botdojo view --html` makes a page that opens anywhere."
        )
    return Native(name, bundle, file).game


def referee_of(replay: Replay) -> Referee:
    """The referee that goes by the name of the replay's game today."""
    from botdojo.play.referees import find_referee

    name = replay.result.game
    if is_rules_file(name) and not _is_trusted(replay):
        raise UserError(f"This is a game of {name}: work in the project that has that file.")
    is_known = name.startswith(KAGGLE) or name in (*game_names(), *load_config().games)
    if not (is_known or is_rules_file(name)):
        raise UserError(f"This is a game of {name}: work where a botdojo.toml declares that.")
    return find_referee(name)


def _is_trusted(replay: Replay) -> bool:
    """A replay from anywhere must not choose the code to run, unless that is the project's."""
    project, name = project_folder().resolve(), replay.result.game
    path = Path(os.path.normpath(project / name))
    if path.is_relative_to(project) and path.is_file():
        return b"botdojo.rules" in path.read_bytes()
    bundle, file = replay.rules_file or ("", "")
    return path.name == Path(file).name and bundles.holds(bundle, file)


def has_states(replay: Replay) -> bool:
    """False for a game under an outside referee, and for a position."""
    return any(frame.state != NO_STATE for frame in replay.frames)


def open_playback(replay: Replay) -> Playback[Any, Any]:
    if not has_states(replay):
        return StreamPlayback(replay)
    game = game_of(replay)
    if replay.version > game.version:
        raise UserError(f"This replay needs a newer version of {game.name}. Upgrade to open it.")
    playback: Playback[Any, Any] = load(game.playback)(replay)
    return playback


class StreamPlayback(Playback[None, None]):
    """A replay with no states: only what each bot was sent, and what it said and drew."""

    state_type = None

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay)
        self.picture = functools.cache(self._picture)

    def stage(self) -> Stage:
        """With no picture it has no size, which leaves the player to frame what the bots drew."""
        picture = self.picture(0)
        return picture.stage if picture else Stage(0, 0, [])

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        """No seat is sent the whole truth, so the first one's input stands for it."""
        picture = self.picture(seat or 0)
        return picture.scene(index, self.stage()) if picture else []

    def _picture(self, seat: int) -> Picture | None:
        config = load_config()
        if not (name := config.pictures.get(self.replay.result.game)):
            return None
        turns = [(index, ask.data.decode(errors="replace")) for index, ask in self.requests(seat)]
        return Picture(config.folder, name, turns)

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
