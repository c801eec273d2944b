"""The referee of `kaggle:ENV`."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from botdojo.core.errors import UserError
from botdojo.core.game import Game, Map, Setup, load
from botdojo.core.params import Params, Value, convert_all
from botdojo.core.referee import Entrant, Fixture, Outcome
from botdojo.core.registry import KAGGLE, game_under_kaggle
from botdojo.core.replay import EngineReplay, Replay
from botdojo.core.result import Result
from botdojo.play.loop import run_game
from botdojo.play.outside.kaggle import agents, episodes, openings, package
from botdojo.play.process import launch
from botdojo.play.process.player import ProcessPlayer
from botdojo.play.process.worker import Worker

if TYPE_CHECKING:
    from botdojo.play.outside.kaggle.engine import KaggleEngine

_SHORT_GAME_STEPS = 50
_OPENING_ATTEMPTS = 200


class Kaggle(msgspec.Struct, frozen=True, tag="kaggle"):
    """`prepare` and `play` belong in a `Worker`, which alone imports Kaggle's package."""

    environment: str
    about: package.About

    @classmethod
    @functools.cache
    def named(cls, environment: str) -> Self:
        package.require()
        with Worker() as worker:
            return cls(environment, worker.call(package.describe, environment))

    @property
    def name(self) -> str:
        return KAGGLE + self.environment

    @property
    def game(self) -> Game | None:
        return game_under_kaggle(self.environment)

    @property
    def locator(self) -> str:
        return KAGGLE + self.game.name if self.game else self.name

    @property
    def players(self) -> tuple[int, int]:
        return self.about.player_counts[0], self.about.player_counts[-1]

    @property
    def bundle(self) -> str:
        return ""

    @property
    def seeds(self) -> range:
        return range(2**31)

    @property
    def short_game(self) -> Mapping[str, Value]:
        return {"episodeSteps": _SHORT_GAME_STEPS}

    @property
    def seed_advice(self) -> str:
        return "This environment has luck that no seed fixes, so tests need more games."

    def check_unchanged(self) -> None:
        """`prepare` compares the package's version, where the package is."""

    def settings(self, given: Mapping[str, object]) -> dict[str, Value]:
        return convert_all(self.about.settings, given, "setting")

    def maps(self, word: str) -> list[Map]:
        raise UserError(
            f"{self.name} takes no maps. `botdojo games {self.name}` lists its settings."
        )

    def openings(self, given: Sequence[str]) -> list[str]:
        for opening in given:
            openings.steps_of(opening)
        default = openings.DEFAULTS.get(self.environment)
        return list(given or ([default] if default else []))

    def import_game(self, path: Path) -> Replay:
        return episodes.read_episode(path, self.environment)

    def prepare(self, fixture: Fixture) -> None:
        from botdojo.play.outside.kaggle.engine import EnvironmentFailed

        if (version := package.describe(self.environment).version) != self.about.version:
            began = f"This run began with kaggle-environments {self.about.version}"
            raise UserError(f"{began}, and {version} is installed.")
        try:
            requests = self._engine(fixture).requests()
        except EnvironmentFailed as error:
            raise UserError(str(error)) from None
        if self.game and any(entrant.python for entrant in fixture.seats):
            load(self.game.client).check_input(next(iter(requests.values())).data)
        self._make_ready(fixture)

    def play(self, fixture: Fixture) -> Outcome:
        from botdojo.play.outside.kaggle.engine import UnluckyOpening

        self._make_ready(fixture)
        for attempt in range(_OPENING_ATTEMPTS):
            with contextlib.suppress(UnluckyOpening):
                return self._play(fixture, attempt)
        raise UserError(f"The opening {fixture.opening!r} keeps ending the game. Give --openings.")

    def _play(self, fixture: Fixture, attempt: int) -> Outcome:
        from botdojo.play.outside.kaggle.engine import EnvironmentFailed

        try:
            with contextlib.ExitStack() as running:
                engine, players = self._engine(fixture, attempt), []
                copies = launch.copy_numbers(fixture.seats)
                for seat, entrant in enumerate(fixture.seats):
                    seed = engine.setup.bot_seed(seat)
                    players.append(self._start(fixture, entrant, copies[seat], seed))
                    running.callback(players[-1].leave)
                replay = run_game(self, engine, players, record=fixture.keep != "never")
        except EnvironmentFailed as error:
            return Outcome(Result(game=self.name, seed=fixture.seed, void=str(error)))
        launch.check_reads(self.locator, fixture.seats)
        replay.result.digest, replay.settings = engine.digest, dict(fixture.settings)
        if not fixture.keeps(replay.result):
            return Outcome(replay.result)
        episode = engine.episode([entrant.name for entrant in fixture.seats])
        replay.engine_replay = EngineReplay(episodes.FILE_NAME, episode)
        return Outcome(replay.result, replay.to_bytes())

    @property
    def version(self) -> int:
        """Of the recorded states, of which there are none."""
        return 1

    def _engine(self, fixture: Fixture, attempt: int = 0) -> KaggleEngine:
        from botdojo.play.outside.kaggle.engine import KaggleEngine

        if (count := len(fixture.seats)) not in (counts := self.about.player_counts):
            wanted = " or ".join(map(str, counts))
            raise UserError(f"{self.name} is for {wanted} players, not {count}.")
        setup = Setup(fixture.seed, count, Params(), opening=fixture.opening)
        return KaggleEngine(self.environment, fixture.settings, setup, attempt)

    def _make_ready(self, fixture: Fixture) -> None:
        from botdojo.play.outside.kaggle import forking

        launch.make_ready(self.locator, fixture.seats)
        for entrant in filter(agents.is_agent, fixture.seats):
            forking.warm_up(entrant)

    def _start(self, fixture: Fixture, entrant: Entrant, copy: int, seed: int) -> ProcessPlayer:
        from botdojo.play.outside.kaggle import forking

        draw, strict = fixture.draw, fixture.strict_clock
        if agents.is_agent(entrant):
            return forking.start_agent(entrant, copy, seed, draw, strict)
        return launch.start_player(
            self.locator, entrant, copy=copy, seed=seed, draw=draw, strict=strict
        )
