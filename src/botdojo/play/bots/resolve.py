"""From the BOTs that a user types to entrants, with every mistake caught early."""

import dataclasses
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from botdojo.core.errors import UserError, suggestion
from botdojo.core.referee import Entrant, Referee
from botdojo.core.registry import game_package
from botdojo.play.bots import added, changes, commands, freezing, params, revisions
from botdojo.play.bots.configured import ConfiguredBots
from botdojo.play.bots.sources import freezing as source_freezing
from botdojo.play.bots.sources.languages import RULES
from botdojo.play.bots.spec import AnyBot, BotSpec, ClassInFile, Named, Source, parse
from botdojo.play.config import load_config
from botdojo.play.home import CONFIG_NAME
from botdojo.play.outside.kaggle import agents
from botdojo.play.outside.kaggle.referee import Kaggle
from botdojo.play.process import fork_client
from botdojo.play.process.worker import Worker


def resolve(referee: Referee, bot: AnyBot, *, freeze: bool = True, inspect: bool = True) -> Entrant:
    """The entrant that a BOT names.

    Without `freeze`, Python classes run from their own files. Without `inspect`, a Python file is
    not loaded, so its parameters are left unchecked.
    """
    return resolve_all(referee, [bot], freeze=freeze, inspect=inspect)[0]


def resolve_all(
    referee: Referee, bots: Sequence[AnyBot], *, freeze: bool = True, inspect: bool = True
) -> list[Entrant]:
    """As `resolve`, for bots that play together, so that no build may replace another's program."""
    resolver = _Resolver(referee, freeze, inspect)
    # Builds in place come last, so that whatever they replace has been seen.
    order = sorted(dict.fromkeys(bots), key=resolver.builds_in_place)
    found = {bot: resolver.resolve(bot) for bot in order}
    for entrant in found.values():
        if name := changes.changed_file(entrant.folder, entrant.watched):
            raise UserError(
                f"Another bot's build has replaced {name}, which {entrant.name} runs. List the "
                f"`files` of each in {CONFIG_NAME}, so that it is built in a folder of its own."
            )
    return _sharing_builds([found[bot] for bot in bots])


def _sharing_builds(entrants: list[Entrant]) -> list[Entrant]:
    """A source that plays with several sets of values is built once, the same way for all."""
    return [
        params.adjustable(bot)
        if any(other.bundle == bot.bundle and other.values() != bot.values() for other in entrants)
        else bot
        for bot in entrants
    ]


class _Resolver:
    def __init__(self, referee: Referee, freeze: bool, inspect: bool) -> None:
        self._referee, self._freeze, self._inspect = referee, freeze, inspect
        self._config = load_config()
        self._game = referee.game
        self._builtins = self._game.bots if self._game else {}
        self._added = added.everyone(referee.name)
        self._kaggle = referee if isinstance(referee, Kaggle) else None
        self._agents = (
            {name.lower(): name for name in self._kaggle.about.agents} if self._kaggle else {}
        )
        self._names = [*self._config.bots, *self._added, *{*self._builtins, *self._agents}]
        self._configured = ConfiguredBots(self._config, self._game, freeze)

    def builds_in_place(self, bot: AnyBot) -> bool:
        entry = (
            self._config.bots.get(self._parse(bot).head.lower()) if isinstance(bot, str) else None
        )
        return bool(entry and entry.build and not entry.files)

    def resolve(self, bot: AnyBot) -> Entrant:
        if isinstance(bot, str):
            spec = self._parse(bot)
            entrant, given = self._find(bot.strip(), spec), spec.params
            if self._kaggle:
                entrant = agents.as_agent(self._kaggle.environment, entrant)
        else:
            from botdojo.play.bots.class_objects import freeze_class  # It imports NumPy.

            entrant, given = freeze_class(bot), {}
        if entrant.python and not self._game:
            raise UserError(
                f"{self._referee.name} runs through its own referee, so its bots are programs or "
                f"source files, not Python classes such as {entrant.name}."
            )
        if entrant.python and not entrant.fields:
            if not self._inspect:
                return params.overridden(entrant, given, {})
            with Worker() as worker:
                fields = worker.call(fork_client.describe, self._referee.locator, entrant)
            entrant = dataclasses.replace(entrant, fields=fields)
        kept = {name: entrant.params[name] for name in entrant.attachments}  # Of an added bot.
        values = {name: value for name, value in entrant.params.items() if name not in kept}
        bare = dataclasses.replace(entrant, params=kept)
        return params.with_params(bare, values | dict(given), freeze=self._freeze)

    def _parse(self, text: str) -> BotSpec:
        return parse(text, self._names, {*RULES, *self._config.languages})

    def _find(self, text: str, spec: BotSpec) -> Entrant:
        if self._kaggle and text.lower() not in self._names and agents.is_archive(text):
            return agents.archived_agent(self._kaggle.environment, text)
        match spec:
            case ClassInFile():
                return freezing.class_in_file(
                    text, spec.file, spec.name, spec.revision, self._freeze
                )
            case Source():
                return self._source(text, spec)
            case Named():
                return self._named(text, spec)
        return self._command(text)

    def _named(self, text: str, spec: Named) -> Entrant:
        name, revision = spec.head.lower(), spec.revision
        if name in self._config.bots:
            return self._configured.entrant(text, name, revision)
        if self._kaggle and name in self._agents and not revision:
            return agents.own_agent(self._kaggle.environment, text, self._agents[name])
        if name in self._builtins:
            return self._builtin(text, name, revision)
        if name in self._added:
            if revision:
                raise UserError(
                    f"{name} was added as one fixed version, so it takes no @{revision}."
                )
            return dataclasses.replace(self._added[name].entrant, name=text)
        if Path(text).is_file() or shutil.which(text):
            return self._command(text)
        if revision and revisions.repository(Path.cwd()):  # It may have had that name then.
            return self._configured.entrant(text, name, revision)
        raise UserError(f"Unknown bot {spec.head!r}. {suggestion(spec.head, self._names)}")

    def _builtin(self, text: str, name: str, revision: str) -> Entrant:
        assert self._game is not None
        bot, game = self._builtins[name], self._game.name
        is_ours = not self._referee.bundle and game_package(game) == "botdojo"
        editable = is_ours and revisions.in_checkout()
        if revision and not editable:
            raise UserError(f"{text} needs botdojo installed from a checkout: pip install -e .")
        frozen = revision or (editable and self._freeze)
        bundle = revisions.freeze_builtins(game, revision) if frozen else ""
        return Entrant(
            text, python=name, fields={} if revision else bot.params.fields(), bundle=bundle
        )

    def _source(self, text: str, spec: Source) -> Entrant:
        path = Path(spec.head)
        if self._game and (name := source_freezing.bot_class(path)):
            return freezing.class_in_file(text, path, name, spec.revision, self._freeze)
        if not self._kaggle and text == spec.head and source_freezing.is_plain_script(path):
            return self._command(text)
        return source_freezing.source_bot(text, path, spec.revision, self._config)

    def _command(self, text: str) -> Entrant:
        here = Path.cwd()
        if not os.path.isfile(text):  # noqa: PTH113 (`Path.is_file` raises for a long command.)
            words = commands.split(text)
        elif os.access(text, os.X_OK):
            words = (text if "/" in text else f"./{text}",)
        else:
            raise UserError(
                f"{text} is not executable. Run 'chmod +x' on a program; for a source file, say "
                f"how to build it under [languages] in {CONFIG_NAME}."
            )
        commands.check_program(words, here, f"Bot {text!r}")
        return changes.watched(Entrant(text, command=words, folder=str(here)))
