"""The referee of an installed game or a rules file."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botdojo.core.engine import Engine
from botdojo.core.errors import UserError, suggestion
from botdojo.core.game import SEEDS, Game, Map, Setup, load
from botdojo.core.params import Value, convert_all
from botdojo.core.referee import Fixture, Outcome
from botdojo.core.registry import find_game, game_in
from botdojo.core.replay import Replay
from botdojo.play.bots import bundles
from botdojo.play.loop import run_game
from botdojo.play.process.launch import check_reads, copy_numbers, make_ready, start_player
from botdojo.play.replays import codingame

MAX_MAP_BYTES = 4 << 20


class Native(msgspec.Struct, frozen=True, omit_defaults=True, tag="native"):
    """Runs the game's `Engine`. `prepare` and `play` belong in a `Worker`."""

    name: str
    bundle: str = ""
    """The digest of a user's rules file, frozen with all that it imports."""
    file: str = ""
    """The path of that file in the bundle."""

    @property
    def game(self) -> Game:
        return game_in(self.locator, self.name) if self.bundle else find_game(self.name)

    @property
    def locator(self) -> str:
        """What `find_game` finds this very game by, in any process of this machine."""
        return str(bundles.unpack(self.bundle) / self.file) if self.bundle else self.name

    @property
    def players(self) -> tuple[int, int]:
        return self.game.players

    @property
    def seeds(self) -> range:
        return SEEDS

    @property
    def short_game(self) -> Mapping[str, Value]:
        return self.game.short_game

    @property
    def seed_advice(self) -> str:
        return ""

    def import_game(self, path: Path) -> Replay:
        reader = self.game.import_replay
        replay: Replay | None = load(reader)(path) if reader else None
        return replay or codingame.import_game(self, path, self.game.settings.fields())

    def check_unchanged(self) -> None:
        pass

    def settings(self, given: Mapping[str, object]) -> dict[str, Value]:
        return convert_all(self.game.settings.fields(), given, "setting")

    def maps(self, word: str) -> list[Map]:
        game, path = self.game, Path(word)
        for kind in game.map_kinds:
            if kind.lower() == word.lower():
                return [Map(kind)]
        if game.read_map is None and not game.map_kinds:
            raise UserError(f"{game.name} has no maps to choose from: the seed makes the map.")
        if game.read_map is None or not path.exists():
            files = path.parent.glob(f"*{game.map_suffix}") if game.read_map else ()
            hint = suggestion(word, [*game.map_kinds, *map(str, files)])
            raise UserError(f"{word!r} is neither a kind of map nor a file. {hint}")
        if not path.is_dir():
            return [_read_map(game.read_map, path)]
        files = (file for file in path.iterdir() if file.name.lower().endswith(game.map_suffix))
        if found := sorted(file for file in files if not file.name.startswith(".")):
            return [_read_map(game.read_map, file) for file in found]
        raise UserError(f"There is no {game.map_suffix} file in {word}.")

    def openings(self, given: Sequence[str]) -> list[str]:
        if openings := self.game.openings:
            return list(load(openings)(given))
        if given:
            raise UserError(f"{self.name} takes no openings: the seed varies its games.")
        return []

    def prepare(self, fixture: Fixture) -> None:
        self._engine(fixture)
        make_ready(self.locator, fixture.seats)

    def play(self, fixture: Fixture) -> Outcome:
        engine = self._engine(fixture)
        make_ready(self.locator, fixture.seats)
        with contextlib.ExitStack() as running:
            players = []
            for seat, entrant in enumerate(fixture.seats):
                player = start_player(
                    self.locator,
                    entrant,
                    copy=copy_numbers(fixture.seats)[seat],
                    seed=engine.setup.bot_seed(seat),
                    token=engine.setup.token(seat),
                    tcp_arguments=self.game.tcp_arguments,
                    draw=fixture.draw,
                    strict=fixture.strict_clock,
                )
                running.callback(player.leave)
                player.cpu_limit = engine.cpu_limit
                players.append(player)
            replay = run_game(self.game, engine, players, record=fixture.keep != "never")
        replay.rules_file = (self.bundle, self.file) if self.bundle else None
        check_reads(self.locator, fixture.seats)
        return Outcome(replay.result, replay.to_bytes() if fixture.keeps(replay.result) else None)

    def _engine(self, fixture: Fixture) -> Engine:
        game = self.game
        dialects = {
            seat: game.dialect.parse(entrant.dialect, "dialect option")
            for seat, entrant in enumerate(fixture.seats)
            if entrant.dialect
        }
        settings = game.settings.parse(fixture.settings, "setting")
        engine: Engine = load(game.engine)(
            Setup(
                fixture.seed, len(fixture.seats), settings, fixture.map, dialects, fixture.opening
            )
        )
        return engine


def _read_map(reader: str, path: Path) -> Map:
    try:
        if path.stat().st_size > MAX_MAP_BYTES:
            raise UserError(f"{path} is larger than the limit of {MAX_MAP_BYTES >> 20} MB a map.")
        found: Map = load(reader)(path)
    except OSError as error:
        raise UserError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text.") from None
    return found
