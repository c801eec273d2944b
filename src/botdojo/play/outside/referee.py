"""The referee of a game that `botdojo.toml` declares."""

import contextlib
import itertools
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botdojo.core.engine import Fault, ranks
from botdojo.core.errors import UserError
from botdojo.core.game import Map
from botdojo.core.params import Field, Value, convert_all
from botdojo.core.referee import Fixture, Outcome
from botdojo.core.replay import Frame, Move, Replay, Seat, pack
from botdojo.core.result import Result
from botdojo.play.bots import bundles, changes, commands, copies, freezing
from botdojo.play.bots.revisions import WorkingCopy
from botdojo.play.config import Config, GameConfig, declared_field
from botdojo.play.digest import digest_streams
from botdojo.play.loop import SeatedBot, game_facts, is_timed, standing
from botdojo.play.outside import engine_replay, jvm, outputs, templates, wrappers
from botdojo.play.outside.outputs import RefereeResult, VoidGame
from botdojo.play.outside.recording import Recording
from botdojo.play.outside.referee_process import RefereeProcess
from botdojo.play.outside.relay import Relay
from botdojo.play.process import process_tree
from botdojo.play.process.launch import copy_numbers, make_ready, start_player
from botdojo.play.replays import codingame

SEEDS = range(2**31)
"""What every known front end accepts."""

_OUR_PLACEHOLDERS = {"seed", "map", "players", "replay"}
_OPTIONS = {"map": "--map or --maps", "opening": "--opening or --openings"}
_SEED_ADVICE = {
    "brutaltester": "Referees take either '-seed {seed}' or '-d seed={seed}': try each.",
    "relayed": "Set send_seed = true only if the referee reads '###Seed', which few do.",
    "halite": "Put '--seed {seed}' in the command.",
    "psyleague": "Put {seed} in the command, and have the script pass it on.",
    "cgarena": "Put {SEED} in the command, and have the script pass it on.",
}

Played = tuple[RefereeResult | VoidGame, Sequence[SeatedBot], list[list[Move]]]


class Outside(msgspec.Struct, frozen=True, tag="outside"):
    """Runs a contest's own referee, once a game. `prepare` and `play` belong in a `Worker`."""

    name: str
    config: GameConfig
    folder: str
    bundle: str = ""
    watched: Mapping[str, str] = {}
    """If it runs in place: the digest of each file of its program."""

    @classmethod
    def declared(cls, name: str, project: Config) -> Outside:
        config = templates.checked(name, project.games[name])
        if config.build and not config.files:
            raise UserError(f"[games.{name}] has a build, so it must list its `files`.")
        if not config.files:
            words = commands.split(commands.fill_shell(config.referee, {}))
            return cls(
                name, config, str(project.folder), "", changes.fingerprints(words, project.folder)
            )
        config.referee = freezing.relative_command(config.referee, project.folder, config.files)
        config.build = freezing.relative_command(config.build, project.folder, config.files)
        files = freezing.listed_files(WorkingCopy(project.folder), config.files, config.build)
        return cls(name, config, str(project.folder), bundles.freeze(files))

    @property
    def game(self) -> None:
        return None

    @property
    def locator(self) -> str:
        return self.name

    @property
    def players(self) -> tuple[int, int]:
        return self.config.player_range

    @property
    def seeds(self) -> range:
        relayed = self.config.protocol == "relayed" and self.config.send_seed
        return SEEDS if relayed or "seed" in templates.placeholders(self.config) else range(0)

    @property
    def short_game(self) -> Mapping[str, Value]:
        return {}

    @property
    def seed_advice(self) -> str:
        return _SEED_ADVICE[self.config.protocol]

    def import_game(self, path: Path) -> Replay:
        has_scores = self.config.protocol == "brutaltester"
        return codingame.import_game(self, path, self.setting_fields(), same_scores=has_scores)

    def check_unchanged(self) -> None:
        changes.check_unchanged(f"The referee of {self.name}", self.folder, self.watched)

    def setting_fields(self) -> dict[str, Field]:
        """Those declared, and a text setting with no default for each other placeholder."""
        names = sorted(templates.placeholders(self.config) - _OUR_PLACEHOLDERS)
        declared = {name: declared_field(name, s) for name, s in self.config.settings.items()}
        return {name: Field(name, "str", None) for name in names} | declared

    def settings(self, given: Mapping[str, object]) -> dict[str, Value]:
        return convert_all(self.setting_fields(), given, "setting")

    def maps(self, word: str) -> list[Map]:
        if "map" not in templates.placeholders(self.config):
            raise UserError(f"{self.name} takes no maps: its referee's command has no {{map}}.")
        path = Path(word)
        if path.is_dir():
            files = (file for file in sorted(path.iterdir()) if not file.name.startswith("."))
            if maps := [_frozen_map(file) for file in files if file.is_file()]:
                return maps
            raise UserError(f"There is no file in {word}.")
        return [_frozen_map(path) if path.exists() else Map(word)]

    def openings(self, given: Sequence[str]) -> list[str]:
        if given and "opening" not in templates.placeholders(self.config):
            raise UserError(
                f"{self.name} takes no openings: its referee's command has no {{opening}}."
            )
        return list(given)

    def prepare(self, fixture: Fixture) -> None:
        make_ready(self.name, fixture.seats)
        commands.check_program(self._words(fixture), self._place(), f"The referee of {self.name}")

    def play(self, fixture: Fixture) -> Outcome:
        result = Result(game=self.name, seed=fixture.seed, seeded=bool(self.seeds))
        result.map = Path(fixture.map.name).name if fixture.map else ""
        words = self._words(fixture)
        conduct = self._relay if self.config.protocol == "relayed" else self._watch
        with contextlib.ExitStack() as whole, contextlib.ExitStack() as running:
            place, version = self._place(), f"{self.bundle} {self.watched}"
            quick = whole.enter_context(jvm.quick_start(words, place, version))
            referee = running.enter_context(RefereeProcess(quick, place, self.config.timeout))
            reported, seated_bots, moves = conduct(referee, fixture, running)
        result.starved = not fixture.strict_clock and any(seated.starved for seated in seated_bots)
        if isinstance(reported, VoidGame):
            failed = [seated.seat.fault is not None for seated in seated_bots]
            if all(failed) or not any(failed):
                result.void = (
                    f"The referee {reported}.{referee.last_words()}\nIts command, with the bots' "
                    f"own in place of their scripts, was: {self._repeatable(fixture, words)}"
                )
                return Outcome(result)
            _blame(seated_bots, reported)
            reported = outputs.from_failures(failed)
        _fill_in(result, reported, seated_bots, moves)
        if not fixture.keeps(result):
            return Outcome(result)
        replay = _replay(result, fixture, seated_bots, moves)
        if "replay" in templates.placeholders(self.config):
            replay.engine_replay = engine_replay.collect()
        return Outcome(result, replay.to_bytes())

    def _relay(
        self, referee: RefereeProcess, fixture: Fixture, running: contextlib.ExitStack
    ) -> Played:
        players = []
        for entrant, copy in zip(fixture.seats, copy_numbers(fixture.seats), strict=True):
            player = start_player(
                self.name, entrant, copy=copy, draw=fixture.draw, strict=fixture.strict_clock
            )
            running.callback(player.leave)
            players.append(player)
        relay = Relay(referee, players, self.config)
        try:
            return relay.play(fixture.seed), players, relay.moves
        except VoidGame as void:
            return void, players, relay.moves

    def _watch(
        self, referee: RefereeProcess, fixture: Fixture, running: contextlib.ExitStack
    ) -> Played:
        """The referee starts the bots itself, and prints a result at the end."""
        seated_bots = [SeatedBot(bot.name, Seat(params=bot.values())) for bot in fixture.seats]
        if self._takes_logs:
            for seat, seated in enumerate(seated_bots):
                referee.link.log(wrappers.open_log(seat), seated.log.write)
        reported = self._read_verdict(referee, len(seated_bots))
        running.close()  # Or a bot could add to its record, or leave one for the next game.
        recordings = [
            Recording.take(wrappers.record_path(seat), seat, seated.log)
            for seat, seated in enumerate(seated_bots)
        ]
        _find_faults(reported, seated_bots, recordings)
        return reported, seated_bots, [recording.moves for recording in recordings]

    def _read_verdict(self, referee: RefereeProcess, players: int) -> RefereeResult | VoidGame:
        try:
            if self.config.protocol == "halite":
                return outputs.from_halite(referee.read_all(), players)
            if self.config.protocol != "brutaltester":
                return outputs.from_json(referee.read_all(), players)
            faults = self.config.negative_is_fault
            return outputs.from_scores(referee.read_all(), players, negative_is_fault=faults)
        except VoidGame as void:
            return void

    @property
    def _takes_logs(self) -> bool:
        """In the JSON conventions, the user's own script reads the bots' stderr."""
        return self.config.protocol in ("brutaltester", "halite")

    def _place(self) -> Path:
        return copies.place(
            self.bundle, bundles.Build(commands.fill_shell(self.config.build, {})), self.folder
        )

    def _scripts(self, fixture: Fixture) -> list[str]:
        if self.config.protocol == "relayed":
            return []
        return [
            wrappers.script(entrant, seat, record=fixture.draw, take_log=self._takes_logs)
            for seat, entrant in enumerate(fixture.seats)
        ]

    def _words(self, fixture: Fixture) -> list[str]:
        values = {name: field.default for name, field in self.setting_fields().items()}
        values |= {**fixture.settings, "seed": fixture.seed, "players": len(fixture.seats)}
        values["map"] = _map_argument(fixture.map) if fixture.map else None
        if "replay" in templates.placeholders(self.config):
            values["replay"] = str(engine_replay.prepare_path(self.config.referee))
        if fixture.opening:
            if "opening" in fixture.settings:
                raise UserError("Give openings or --set opening, not both.")
            values["opening"] = fixture.opening
        for name in templates.placeholders(self.config):
            if values[name] is None:
                option = _OPTIONS.get(name, f"--set {name}=VALUE")
                raise UserError(f"The referee of {self.name} needs {{{name}}}: give {option}.")
        return templates.referee_words(self.config, values, self._scripts(fixture))

    def _repeatable(self, fixture: Fixture, words: list[str]) -> str:
        own = (" ".join(commands.bot_words(entrant)) for entrant in fixture.seats)
        by_script = dict(zip(self._scripts(fixture), own, strict=False))
        return shlex.join(by_script.get(word, word) for word in words)


def _frozen_map(path: Path) -> Map:
    """With its contents, so that it travels to a cluster and an edit changes no run."""
    return Map(path.name, WorkingCopy(path.parent.absolute()).read([path.name])[path.name].data)


def _map_argument(board: Map) -> str:
    if board.data is None:
        return board.name
    return str(bundles.unpack(bundles.freeze({board.name: bundles.File(board.data)})) / board.name)


def _find_faults(
    reported: RefereeResult | VoidGame,
    seated_bots: Sequence[SeatedBot],
    recordings: Sequence[Recording],
) -> None:
    """Those that the referee reports; or, if it gave no result, the crashes that came before."""
    if isinstance(reported, RefereeResult):
        failed = reported.failed
    elif not any(failed := [recording.surely_crashed for recording in recordings]):
        failed = [recording.crash is not None for recording in recordings]
    for seated, recording, at_fault in zip(seated_bots, recordings, failed, strict=True):
        seated.peak_mb = recording.peak_mb or None
        if at_fault:
            reason = "the referee reports a crash, a timeout or an illegal move"
            if recording.crash is not None:
                reason = process_tree.describe_exit(recording.crash)
            seated.seat.fault = Fault("crash", max(len(recording.moves) - 1, 0), reason)
        if at_fault or (not any(failed) and isinstance(reported, VoidGame)):
            seated.starved = recording.starved


def _blame(seated_bots: Sequence[SeatedBot], void: VoidGame) -> None:
    for seated in seated_bots:
        if fault := seated.seat.fault:
            reason = f"{fault.reason}, and then the referee {void}"
            seated.seat.fault = msgspec.structs.replace(fault, reason=reason)


def _fill_in(
    result: Result,
    reported: RefereeResult,
    seated_bots: Sequence[SeatedBot],
    moves: list[list[Move]],
) -> None:
    result.turns = max(map(len, moves))
    result.digest = digest_streams(moves, result.seed)
    if reported.seed is not None and reported.seed != str(result.seed):
        result.seeded = False
    for seat, (seated, rank) in enumerate(zip(seated_bots, ranks(reported.scores), strict=True)):
        # A bot that has not failed may have been sent last words, which need no reply.
        turns = [move for move in moves[seat] if move.reply is not None or seated.seat.fault]
        times = [m.seconds * 1000 for i, m in enumerate(turns) if is_timed(m, first=i == 0)]
        place = standing(seated, rank, reported.scores[seat], times)
        place.facts |= reported.bot_facts.get(seat, {})
        result.players.append(place)
    result.facts = game_facts(seated_bots) | reported.facts


def _replay(
    result: Result, fixture: Fixture, seated_bots: Sequence[SeatedBot], moves: list[list[Move]]
) -> Replay:
    """A replay with no states: turn N holds each bot's Nth exchange."""
    turns = [[move for move in turn if move] for turn in itertools.zip_longest(*moves)]
    return Replay(
        result=result,
        version=0,
        settings=dict(fixture.settings),
        seats=[seated.seat for seated in seated_bots],
        board=pack(None),
        frames=[Frame(turn, pack(None), played) for turn, played in enumerate([*turns, []])],
    )
