"""The bots of `botdojo.toml`, now or as of a revision."""

import dataclasses
import re

import msgspec

from botdojo.core.errors import UserError, suggestion
from botdojo.core.game import Game
from botdojo.core.params import Value, convert_all, variable
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles, changes, commands, freezing, revisions
from botdojo.play.bots.spec import ClassInFile, parse
from botdojo.play.config import BotConfig, Config, read_config
from botdojo.play.home import CONFIG_NAME


class ConfiguredBots:
    def __init__(self, config: Config, game: Game | None, freeze: bool) -> None:
        """`game` is None under an outside referee."""
        self._config, self._game, self._freeze = config, game, freeze
        self._built: set[str] = set()

    def entrant(self, text: str, name: str, revision: str) -> Entrant:
        """The bot `name`, which the user typed as `text`."""
        with revisions.snapshot(self._config.folder, revision) as source:
            bots = read_config(source).bots if revision else self._config.bots
            if name not in bots:
                hint = suggestion(name, bots) if bots else "Is it committed?"
                raise UserError(f"{CONFIG_NAME} as of {revision} has no [bots.{name}]. {hint}")
            bot = _with_checked_commands(name, bots[name])
            entrant = (
                self._listed(text, bot, source)
                if bot.files
                else self._unlisted(text, bot, revision)
            )
        if self._game:
            dialect = convert_all(self._game.dialect.fields(), bot.dialect, "dialect option")
            return dataclasses.replace(entrant, dialect=dialect)
        if bot.dialect:
            raise UserError(f"{name} has a dialect, which an outside referee lacks.")
        return entrant

    def _listed(self, text: str, bot: BotConfig, source: revisions.WorkingCopy) -> Entrant:
        """A bot with `files`."""
        folder, patterns = source.folder, bot.files
        run, build = (freezing.relative_command(c, folder, patterns) for c in (bot.run, bot.build))
        entrant = Entrant(text, folder=str(folder), build=build)
        files = freezing.listed_files(source, patterns, build)
        if isinstance(spec := parse(run), ClassInFile):
            if not (self._freeze or source.revision or build):  # Breakpoints are in the originals.
                return self._unlisted(text, bot, "")
            files = freezing.python_modules(source, str(spec.file), files, stand_ins=not build)
            entrant = dataclasses.replace(
                entrant,
                python=f"{spec.file}:{spec.name}",
                params=_class_params(bot, spec),
                workdir=freezing.workdir(folder, folder),
            )
        else:
            entrant = dataclasses.replace(entrant, command=commands.split(run), fields=bot.fields())
        entrant = dataclasses.replace(entrant, bundle=bundles.freeze(files))
        freezing.refuse_ignored(source, patterns, entrant.bundle, commands.bot_build(entrant))
        return entrant

    def _unlisted(self, text: str, bot: BotConfig, revision: str) -> Entrant:
        """A bot without `files`: built in place, and, unless it is a Python class, run there."""
        folder, spec = self._config.folder, parse(bot.run)
        if revision and (bot.build or not isinstance(spec, ClassInFile)):
            raise UserError(f"{text} needs the bot's `files` listed in {CONFIG_NAME}.")
        if _parameters_in(bot.build, bot):
            raise UserError(
                f"{text} has a parameter in `build`, so it needs its `files` listed in "
                f"{CONFIG_NAME}: each value is then built in a folder of its own."
            )
        if bot.build and bot.build not in self._built:
            bundles.run_build(commands.fill_shell(bot.build, {}), folder)
            self._built.add(bot.build)
        if isinstance(spec, ClassInFile):
            entrant = freezing.class_in_file(
                text, folder / spec.file, spec.name, revision, self._freeze
            )
            return dataclasses.replace(entrant, params=_class_params(bot, spec))
        words = commands.split(bot.run)
        return changes.watched(
            Entrant(text, command=words, fields=bot.fields(), folder=str(folder))
        )


def _class_params(bot: BotConfig, spec: ClassInFile) -> dict[str, Value]:
    if spec.revision:
        raise UserError(f"`run` in {CONFIG_NAME} takes no revision: {bot.run}")
    return {**{name: field.default for name, field in bot.fields().items()}, **spec.params}


def _parameters_in(command: str, bot: BotConfig) -> set[str]:
    """Those that a command names, as placeholders or as variables."""
    named = {*commands.PLACEHOLDER.findall(command), *commands.SHELL_VARIABLE.findall(command)}
    return {name for name in bot.params if named & {name, variable(name)}}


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
        lower, own = param.lower(), variable(param)
        for command, has_shell in ((run, "-c" in run.split()), (build, True)):
            for word in commands.SHELL_VARIABLE.findall(command):
                is_own = has_shell and (word == own or re.search(rf"\b{word}=", command))
                if word.lower() in (lower, own.lower()) and not is_own:
                    raise UserError(
                        f"[bots.{name}] has ${word}, which stays unfilled. Write {{{param}}}."
                    )
    return msgspec.structs.replace(bot, run=run, build=build)
