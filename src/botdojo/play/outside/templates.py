"""The command line of an outside referee, in each convention."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from botdojo.core.errors import UserError
from botdojo.core.params import Value
from botdojo.play.bots import commands
from botdojo.play.config import GameConfig

OUR_PLACEHOLDERS = {"seed", "map", "players", "opening", "replay", "python"}

_CGARENA_WORD = re.compile(r"SEED|PLAYERS|P\d")
_CGARENA_SEAT = re.compile(r"\{P(\d)\}")
_PSYLEAGUE_SEAT = re.compile(r"%P(\d)%")
_PSYLEAGUE_ALL = "%ALL_PLAYERS%"
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?~\n]|^\s*(\w+=|cd\s|exit\b)")


def checked(name: str, config: GameConfig) -> GameConfig:
    """The game with each placeholder in one spelling. Refuses settings that would reach nothing."""
    found = commands.PLACEHOLDER.findall(config.referee)
    seats = [word for word in found if _CGARENA_WORD.fullmatch(word)]
    names = [*OUR_PLACEHOLDERS, *config.settings, *found]
    referee = commands.PLACEHOLDER.sub(
        lambda m: (
            m[0]
            if config.protocol == "cgarena" and m[1] in seats
            else commands.respell(m[0], names)
        ),
        config.referee,
    )
    config = msgspec.structs.replace(config, referee=referee)
    settings = {*config.settings, *placeholders(config) - OUR_PLACEHOLDERS}
    in_build = {word.lower() for word in commands.PLACEHOLDER.findall(config.build)}
    for setting in sorted(settings):
        if setting.lower() in OUR_PLACEHOLDERS:
            raise UserError(f"[games.{name}] cannot have a setting {setting!r}: botdojo fills it.")
        if setting.lower() in in_build:
            raise UserError(
                f"[games.{name}] has {{{setting}}} in `build`, but a referee is built once for "
                "all settings. Pass it in `referee`."
            )
        if setting not in placeholders(config):
            raise UserError(
                f"[games.{name}] declares the setting {setting!r}, which would not reach the "
                f"referee: its command has no {{{setting}}}."
            )
    return config


def placeholders(config: GameConfig) -> set[str]:
    """The `{names}` in a referee's command, with `{SEED}` as `seed` and seats left out."""
    names = {"seed" if n == "SEED" else n for n in commands.PLACEHOLDER.findall(config.referee)}
    return {name for name in names if not _CGARENA_WORD.fullmatch(name)} - {"python"}


def referee_words(
    config: GameConfig, values: Mapping[str, Value], scripts: Sequence[str]
) -> list[str]:
    values = {**values, "SEED": values["seed"], "python": sys.executable}
    if config.protocol == "psyleague":
        return _psyleague(config.referee, values, scripts)
    words = [commands.fill(word, values) for word in commands.split(config.referee)]
    if config.protocol == "cgarena":
        return [part for word in words for part in _cgarena(word, scripts)]
    if config.protocol == "halite":
        return [*words, *["--results-as-json"] * ("--results-as-json" not in words), *scripts]
    for seat, script in enumerate(scripts, start=1):
        words += [f"-p{seat}", script]
    return words


def _cgarena(word: str, scripts: Sequence[str]) -> Sequence[str]:
    if seat := _CGARENA_SEAT.fullmatch(word):
        return scripts[int(seat[1]) - 1 : int(seat[1])]
    return scripts if word == "{PLAYERS}" else [word]


def _psyleague(template: str, values: Mapping[str, Value], scripts: Sequence[str]) -> list[str]:
    """A shell command, in which bots are names within one folder."""
    names = [Path(script).name for script in scripts]

    def for_each_seat(match: re.Match[str]) -> str:
        word = match[0]
        if _PSYLEAGUE_ALL in word:
            return " ".join(word.replace(_PSYLEAGUE_ALL, name) for name in names)
        if any(not 1 <= int(seat) <= len(names) for seat in _PSYLEAGUE_SEAT.findall(word)):
            return ""
        return _PSYLEAGUE_SEAT.sub(lambda seat: names[int(seat[1]) - 1], word)

    line = re.sub(r"\S+", for_each_seat, template).replace("%DIR%", str(Path(scripts[0]).parent))
    line = commands.fill_shell(line, values)
    # Most commands have no use for the shell, and starting it costs as much as a quick game.
    return ["/bin/sh", "-c", line] if _SHELL_SYNTAX.search(line) else list(commands.split(line))
