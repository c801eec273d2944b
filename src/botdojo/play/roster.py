"""From the words that a user types to referees and entrants, with every mistake caught early."""

import dataclasses
import random
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from botdojo.core.errors import UserError, suggestion, unknown
from botdojo.core.params import convert_all, split_assignments
from botdojo.core.referee import Entrant, Referee
from botdojo.core.registry import game_names
from botdojo.play import added, bundles, commands, forking, snapshots
from botdojo.play.config import NAME, BotConfig, Config, load_config
from botdojo.play.native import Native
from botdojo.play.outside import Outside
from botdojo.play.table import Table

AnyReferee = Native | Outside

FRESH_SEEDS = 10**9
"""Fresh seeds are below this: short to type, and within every referee's range."""

_SUFFIXES = r"(?:@(?P<rev>[^:]+))?(?::(?P<params>.*?))?(?:@(?P<late_rev>[^:=,]+))?"
_NAMED = re.compile(rf"(?P<name>{NAME.pattern}){_SUFFIXES}")
_PYTHON = re.compile(rf"(?P<file>.+\.py):(?P<cls>\w+){_SUFFIXES}")


def find_referee(name: str) -> AnyReferee:
    """A game of `botdojo.toml`, or else an installed one."""
    config, key = load_config(), name.strip().lower()
    if key in config.games:
        return Outside.declared(key, config)
    if key not in game_names():
        raise unknown("game", name, [*game_names(), *config.games])
    return Native(key)


def check_players(referee: Referee, count: int) -> None:
    fewest, most = referee.players
    if not fewest <= count <= most:
        wanted = fewest if fewest == most else f"{fewest} to {most}"
        advice = "Name more bots; one may play twice." if count < fewest else "Name fewer bots."
        raise UserError(f"{referee.name} is for {wanted} players, not {count}. {advice}")


def choose_seed(referee: Referee, seed: int | None) -> int:
    if seed is None:
        return random.SystemRandom().randrange(FRESH_SEEDS)
    if (seeds := referee.seeds) and seed not in seeds:
        raise UserError(f"A seed for {referee.name} runs from {seeds[0]} to {seeds[-1]}.")
    return seed


def with_params(entrant: Entrant, values: Mapping[str, object]) -> Entrant:
    """The same bot, under the same name, with these parameters set too."""
    if values and not entrant.fields:
        raise UserError(f"{entrant.name}: this bot declares no parameters.")
    try:
        params = {**entrant.params, **convert_all(entrant.fields, values)}
    except UserError as error:
        raise UserError(f"{entrant.name}: {error}") from None
    return dataclasses.replace(entrant, params=params)


def resolve(referee: Referee, spec: str, *, freeze: bool = True, inspect: bool = True) -> Entrant:
    """The entrant that a BOT argument names.

    Without `freeze`, Python bots run from their own files. Without `inspect`, a Python file is
    not loaded, so its parameters are left unchecked.
    """
    spec = spec.strip()
    finder = _Finder(referee, load_config(), spec, freeze)
    match = _PYTHON.fullmatch(spec) or _NAMED.fullmatch(spec)
    revision = (match["rev"] or match["late_rev"] or "") if match else ""
    entrant: Entrant | None
    if match and match.re is _PYTHON:
        entrant = finder.python_file(Path(match["file"]), match["cls"], revision)
    elif not match or (entrant := finder.named(match["name"].lower(), revision)) is None:
        return finder.bare_command(match["name"] if match else "")
    given = split_assignments(filter(str.strip, (match["params"] or "").split(",")))
    if entrant.python and not entrant.fields:
        if not inspect:
            return dataclasses.replace(entrant, params=given)
        with Table() as table:
            fields = table.call(forking.describe, referee.name, entrant)
        entrant = dataclasses.replace(entrant, fields=fields)
    return with_params(dataclasses.replace(entrant, params={}), {**entrant.params, **given})


@dataclasses.dataclass
class _Finder:
    referee: Referee
    config: Config
    spec: str
    freeze: bool

    def named(self, name: str, revision: str) -> Entrant | None:
        if name in self.config.bots:
            return self.configured(self.config.bots[name], revision)
        if isinstance(self.referee, Native) and name in self.referee.game.bots:
            return self.builtin(self.referee, name, revision)
        if (version := added.everyone(self.referee.name).get(name)) is None:
            return None
        if revision:
            raise UserError(f"{name} was added as one fixed version, so it takes no @{revision}.")
        return dataclasses.replace(version.entrant, name=self.spec)

    def builtin(self, referee: Native, name: str, revision: str) -> Entrant:
        bot = referee.game.bots[name]
        editable = bot.path.startswith("botdojo.games.") and snapshots.in_checkout()
        if revision and not editable:
            raise UserError(
                f"{self.spec} needs botdojo installed from a checkout: pip install -e ."
            )
        frozen = revision or (editable and self.freeze)
        bundle = snapshots.freeze_builtins(referee.name, revision) if frozen else ""
        fields = {} if revision else bot.params.fields()
        return Entrant(self.spec, python=name, fields=fields, bundle=bundle)

    def python_file(self, path: Path, cls: str, revision: str) -> Entrant:
        if not isinstance(self.referee, Native):
            raise UserError(
                f"{self.referee.name} runs through its own referee, so its bots are programs, such "
                f"as 'python3 {path}', not Python classes."
            )
        if not (revision or path.is_file()):
            raise commands.missing_file(Path(), str(path))
        folder, bundle = path.parent.absolute(), ""
        if revision or self.freeze:
            bundle = bundles.freeze(snapshots.snapshot(folder, revision).python_files(path.name))
        return Entrant(self.spec, python=f"{path.name}:{cls}", folder=str(folder), bundle=bundle)

    def configured(self, bot: BotConfig, revision: str) -> Entrant:
        folder = self.config.folder
        dialect = {}
        if isinstance(self.referee, Native):
            dialect = convert_all(self.referee.game.dialect.fields(), bot.dialect, "dialect option")
        python = _PYTHON.fullmatch(bot.run.strip())
        if python:
            entrant = self.python_file(folder / python["file"], python["cls"], revision)
            defaults = {name: field.default for name, field in bot.fields().items()}
            entrant = dataclasses.replace(entrant, params=defaults)
        else:
            words = commands.split(bot.run)
            entrant = Entrant(self.spec, command=words, fields=bot.fields(), folder=str(folder))
        if bot.files:
            source = snapshots.snapshot(folder, revision)
            files = source.collect(bot.files)
            if python:
                files |= source.python_files(python["file"])
                entrant = dataclasses.replace(entrant, python=f"{python['file']}:{python['cls']}")
            entrant = dataclasses.replace(
                entrant, bundle=bundles.freeze(files), build=bot.build, folder=str(folder)
            )
        elif revision and not python:
            raise UserError(f"{self.spec} needs the bot's `files` listed in botdojo.toml.")
        elif bot.build:
            bundles.run_build(bot.build, folder)
        return dataclasses.replace(entrant, dialect=dialect)

    def bare_command(self, name: str) -> Entrant:
        """`name` is set if the spec has the form of a name, though no bot has it."""
        here = Path.cwd()
        is_file = _is_file(self.spec)
        words = (self.spec,) if is_file else commands.split(self.spec)
        if is_file and shutil.which(f"./{self.spec}" if name else self.spec) is None:
            raise UserError(_advice_for_source(self.spec, self.referee.name))
        if is_file and "/" not in self.spec:
            words = (f"./{self.spec}",)
        elif name and shutil.which(self.spec) is None:
            known = [*self.config.bots, *added.everyone(self.referee.name)]
            known += self.referee.game.bots if isinstance(self.referee, Native) else ()
            raise UserError(f"Unknown bot {name!r}. {suggestion(name, known)}")
        commands.check_program(words, here, f"Bot {self.spec!r}")
        return Entrant(self.spec, command=words, folder=str(here))


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # A long command line is no valid path.
        return False


def _advice_for_source(file: str, game: str) -> str:
    if file.endswith(".py"):
        return f"Name the class, as in {file}:MyBot, or run it as a program: 'python3 {file}'."
    return (
        f"{file} is not executable. Run 'chmod +x' on a program, or have a source file built: "
        f"botdojo add {game} {file} --name NAME"
    )
