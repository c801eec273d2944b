"""From the words that a user types to referees and entrants, with every mistake caught early."""

import dataclasses
import os
import random
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botdojo.core.errors import UserError, suggestion, unknown
from botdojo.core.params import Value, convert_all, split_assignments
from botdojo.core.referee import Entrant, Referee
from botdojo.core.registry import game_names
from botdojo.play.bots import added, bundles, changes, commands, freezing, revisions
from botdojo.play.config import NAME, BotConfig, Config, load_config, read_config
from botdojo.play.home import CONFIG_NAME
from botdojo.play.native import Native
from botdojo.play.outside import Outside
from botdojo.play.process import fork_client
from botdojo.play.process.worker import Worker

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
    return resolve_all(referee, [spec], freeze=freeze, inspect=inspect)[0]


def resolve_all(
    referee: Referee, specs: Sequence[str], *, freeze: bool = True, inspect: bool = True
) -> list[Entrant]:
    """As `resolve`, for bots that play together, so that no build may replace another's program."""
    config, built = load_config(), set[str]()
    finders = [
        _Finder(referee, config, spec.strip(), freeze, built) for spec in dict.fromkeys(specs)
    ]
    # Builds in place come last, so that whatever they replace has been seen.
    finders.sort(key=lambda finder: finder.builds_in_place)
    found = {finder.spec: _resolve(finder, inspect) for finder in finders}
    for bot in found.values():
        if name := changes.changed_file(bot.folder, bot.watched):
            raise UserError(
                f"Another bot's build has replaced {name}, which {bot.name} runs. List the "
                f"`files` of each in {CONFIG_NAME}, so that it is built in a folder of its own."
            )
    return [found[spec.strip()] for spec in specs]


def check_unchanged(referee: AnyReferee, entrants: Sequence[Entrant]) -> None:
    """Raise `UserError` if a program that runs in place is no longer what it was when named."""
    for bot in entrants:
        changes.check_unchanged(bot.name, bot.folder, bot.watched)
    if isinstance(referee, Outside):
        changes.check_unchanged(f"The referee of {referee.name}", referee.folder, referee.watched)


def _resolve(finder: "_Finder", inspect: bool) -> Entrant:
    referee, spec = finder.referee, finder.spec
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
            return dataclasses.replace(entrant, params={**entrant.params, **given})
        with Worker() as worker:
            fields = worker.call(fork_client.describe, referee.name, entrant)
        entrant = dataclasses.replace(entrant, fields=fields)
    return with_params(dataclasses.replace(entrant, params={}), {**entrant.params, **given})


@dataclasses.dataclass
class _Finder:
    referee: Referee
    config: Config
    spec: str
    freeze: bool
    built: set[str]
    """The commands that have been run to build bots in place."""

    @property
    def builds_in_place(self) -> bool:
        match = _NAMED.fullmatch(self.spec)
        bot = self.config.bots.get(match["name"].lower()) if match else None
        return bool(bot and bot.build and not bot.files)

    def named(self, name: str, revision: str) -> Entrant | None:
        if name in self.config.bots:
            return self.configured(name, revision)
        if isinstance(self.referee, Native) and name in self.referee.game.bots:
            return self.builtin(self.referee, name, revision)
        if (version := added.everyone(self.referee.name).get(name)) is None:
            is_name = revision and not _is_file(self.spec) and revisions.repository(Path.cwd())
            return self.configured(name, revision) if is_name else None
        if revision:
            raise UserError(f"{name} was added as one fixed version, so it takes no @{revision}.")
        return dataclasses.replace(version.entrant, name=self.spec)

    def builtin(self, referee: Native, name: str, revision: str) -> Entrant:
        bot = referee.game.bots[name]
        editable = bot.path.startswith("botdojo.games.") and revisions.in_checkout()
        if revision and not editable:
            raise UserError(
                f"{self.spec} needs botdojo installed from a checkout: pip install -e ."
            )
        frozen = revision or (editable and self.freeze)
        bundle = revisions.freeze_builtins(referee.name, revision) if frozen else ""
        fields = {} if revision else bot.params.fields()
        return Entrant(self.spec, python=name, fields=fields, bundle=bundle)

    def python_file(self, path: Path, cls: str, revision: str) -> Entrant:
        self._check_native(path)
        if not (revision or path.is_file()):
            raise commands.missing_file(Path(), str(path))
        if revision or self.freeze:
            return freezing.python_class(Entrant(self.spec), path, cls, revision)
        return Entrant(self.spec, python=f"{path.name}:{cls}", folder=str(path.parent.absolute()))

    def _check_native(self, path: Path) -> None:
        if not isinstance(self.referee, Native):
            raise UserError(
                f"{self.referee.name} runs through its own referee, so its bots are programs, such "
                f"as 'python3 {path}', not Python classes."
            )

    def configured(self, name: str, revision: str) -> Entrant:
        with revisions.snapshot(self.config.folder, revision) as source:
            bots = read_config(source).bots if revision else self.config.bots
            if name not in bots:
                hint = suggestion(name, bots) if bots else "Is it committed?"
                raise UserError(f"{CONFIG_NAME} as of {revision} has no [bots.{name}]. {hint}")
            bot = _with_checked_commands(name, bots[name])
            entrant = self._listed(bot, source) if bot.files else self._unlisted(bot, revision)
        if bot.dialect and not isinstance(self.referee, Native):
            raise UserError(f"{name} has a dialect, which {self.referee.name}'s referee lacks.")
        if isinstance(self.referee, Native):
            dialect = convert_all(self.referee.game.dialect.fields(), bot.dialect, "dialect option")
            entrant = dataclasses.replace(entrant, dialect=dialect)
        return entrant

    def _listed(self, bot: BotConfig, source: revisions.WorkingCopy) -> Entrant:
        """A bot with `files`."""
        folder, patterns = source.folder, bot.files
        run, build = (freezing.relative_command(c, folder, patterns) for c in (bot.run, bot.build))
        entrant = Entrant(self.spec, folder=str(folder), build=build)
        files = freezing.listed_files(source, patterns, build)
        if python := _PYTHON.fullmatch(run.strip()):
            self._check_native(Path(python["file"]))
            if not (self.freeze or source.revision or build):  # Breakpoints are in the originals.
                return self._unlisted(bot, "")
            files = freezing.python_modules(source, python["file"], files, stand_ins=not build)
            entrant = dataclasses.replace(
                entrant,
                python=f"{Path(python['file'])}:{python['cls']}",
                params=_class_params(bot, python),
                workdir=freezing.workdir(folder, folder),
            )
        else:
            entrant = dataclasses.replace(entrant, command=commands.split(run), fields=bot.fields())
        entrant = dataclasses.replace(entrant, bundle=bundles.freeze(files))
        freezing.refuse_ignored(source, patterns, entrant.bundle, commands.bot_build(entrant))
        return entrant

    def _unlisted(self, bot: BotConfig, revision: str) -> Entrant:
        """A bot without `files`: built in place, and, unless it is a Python class, run there."""
        folder, python = self.config.folder, _PYTHON.fullmatch(bot.run.strip())
        if revision and (bot.build or not python):
            raise UserError(f"{self.spec} needs the bot's `files` listed in {CONFIG_NAME}.")
        if _parameters_in(bot.build, bot):
            raise UserError(
                f"{self.spec} has a parameter in `build`, so it needs its `files` listed in "
                f"{CONFIG_NAME}: each value is then built in a folder of its own."
            )
        if bot.build and bot.build not in self.built:
            bundles.run_build(commands.fill_shell(bot.build, {}), folder)
            self.built.add(bot.build)
        if python:
            entrant = self.python_file(folder / python["file"], python["cls"], revision)
            return dataclasses.replace(entrant, params=_class_params(bot, python))
        words = commands.split(bot.run)
        return _in_place(Entrant(self.spec, command=words, fields=bot.fields(), folder=str(folder)))

    def bare_command(self, name: str) -> Entrant:
        """`name` is set if the spec has the form of a name, though no bot has it."""
        here = Path.cwd()
        is_file = _is_file(self.spec)
        words = (self.spec,) if is_file else commands.split(self.spec)
        if is_file and not os.access(self.spec, os.X_OK):
            raise UserError(_advice_for_source(self.spec, self.referee.name))
        if is_file and "/" not in self.spec:
            words = (f"./{self.spec}",)
        elif name and shutil.which(self.spec) is None:
            known = [*self.config.bots, *added.everyone(self.referee.name)]
            known += self.referee.game.bots if isinstance(self.referee, Native) else ()
            raise UserError(f"Unknown bot {name!r}. {suggestion(name, known)}")
        commands.check_program(words, here, f"Bot {self.spec!r}")
        return _in_place(Entrant(self.spec, command=words, folder=str(here)))


def _in_place(entrant: Entrant) -> Entrant:
    watched = changes.fingerprints(commands.bot_words(entrant), Path(entrant.folder))
    return dataclasses.replace(entrant, watched=watched)


def _class_params(bot: BotConfig, python: re.Match[str]) -> dict[str, Value]:
    if python["rev"] or python["late_rev"]:
        raise UserError(f"`run` in {CONFIG_NAME} takes no revision: {bot.run}")
    defaults = {name: field.default for name, field in bot.fields().items()}
    return defaults | split_assignments(filter(str.strip, (python["params"] or "").split(",")))


def _parameters_in(command: str, bot: BotConfig) -> set[str]:
    """Those that a command names, as placeholders or as variables."""
    named = {*commands.PLACEHOLDER.findall(command), *commands.SHELL_VARIABLE.findall(command)}
    return {name for name in bot.params if named & {name, commands.variable(name)}}


def _with_checked_commands(name: str, bot: BotConfig) -> BotConfig:
    """The bot with placeholders spelt as its parameters are. Refuses what would stay unfilled."""
    known = [*bot.params, "python", "host", "port", "token"]
    run, build = (commands.respell(command, known) for command in (bot.run, bot.build))
    unplaced = bot.params.keys() - _parameters_in(f"{run} {build}", bot)
    for word in commands.PLACEHOLDER.findall(f"{run} {build}") if unplaced else ():
        if word not in known:
            hint = suggestion(word, unplaced)
            raise UserError(f"[bots.{name}] has {{{word}}}, which is no parameter. {hint}")
    for param in bot.params:
        lower, variable = param.lower(), commands.variable(param)
        for command, has_shell in ((run, "-c" in run.split()), (build, True)):
            for word in commands.SHELL_VARIABLE.findall(command):
                is_own = has_shell and (word == variable or re.search(rf"\b{word}=", command))
                if word.lower() in (lower, variable.lower()) and not is_own:
                    raise UserError(
                        f"[bots.{name}] has ${word}, which stays unfilled. Write {{{param}}}."
                    )
    return msgspec.structs.replace(bot, run=run, build=build)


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
