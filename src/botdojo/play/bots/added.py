"""Named versions of source files, kept by `botdojo add`: one JSON file each, under `bots/`."""

import dataclasses
import re
import shlex
import time
from pathlib import Path

import msgspec

from botdojo.core.errors import UserError, suggestion, unknown
from botdojo.core.referee import Entrant
from botdojo.core.registry import find_game, game_names
from botdojo.play.bots import bundles, commands, freezing
from botdojo.play.bots.revisions import WorkingCopy
from botdojo.play.config import NAME, BuildRule, Config, load_config
from botdojo.play.home import home, write_atomically
from botdojo.play.process import fork_client
from botdojo.play.process.launch import make_ready
from botdojo.play.process.worker import Worker

FORMAT = 1

_NODE_PRELUDE = Path(__file__).with_name("codingame.cjs")
_CPP = BuildRule("./bot", "g++ -std=c++20 -O2 -pthread {file} -o bot")
RULES = {
    "c": BuildRule("./bot", "gcc -O2 {file} -o bot -lm"),
    "cc": _CPP,
    "cpp": _CPP,
    "go": BuildRule("./bot", "go build -o bot {file}"),
    "java": BuildRule(
        "java -cp . Player", "mkdir src && cp {file} src/Player.java && javac -d . src/Player.java"
    ),
    "jar": BuildRule("java -jar {file}"),
    "js": BuildRule(f"node --require ./{_NODE_PRELUDE.name} {{file}}"),
    "py": BuildRule("{python} {file}"),
    "rb": BuildRule("ruby {file}"),
    "rs": BuildRule("./bot", "rustc -O --edition 2021 --crate-name bot {file} -o bot"),
    "sh": BuildRule("sh {file}"),
}
"""By suffix. `[languages.SUFFIX]` in `botdojo.toml` replaces or adds a rule."""


class Added(msgspec.Struct):
    format: int
    entrant: Entrant
    time: float
    retired: bool = False


def add(game: str, file: Path | str, name: str) -> Entrant:
    """Keep and build this version of a source file, or of `file.py:Class`, under a new name."""
    config = load_config()
    _check_name(game, name, config)
    entrant = _freeze(str(file), name, config)
    with Worker() as worker:
        if entrant.python:
            fields = worker.call(fork_client.describe, game, entrant)
            entrant = dataclasses.replace(entrant, fields=fields)
        worker.call(make_ready, game, [entrant])
    _save(game, Added(FORMAT, entrant, time.time()))
    return entrant


def everyone(game: str) -> dict[str, Added]:
    """All that were added for a game, oldest first, by name in lower case."""
    found = [_load(path) for path in _folder(game).glob("*.json")]
    return {bot.entrant.name.lower(): bot for bot in sorted(found, key=lambda bot: bot.time)}


def active(game: str) -> list[str]:
    return [bot.entrant.name for bot in everyone(game).values() if not bot.retired]


def retire(game: str, name: str) -> None:
    """Give a bot no more league games. Its results stay, and it can still be named."""
    known = everyone(game)
    if name.lower() not in known:
        raise unknown("added bot", name, known)
    _save(game, msgspec.structs.replace(known[name.lower()], retired=True))


def _check_name(game: str, name: str, config: Config) -> None:
    if not NAME.fullmatch(name):
        raise UserError(f"The name {name!r} may hold only letters, digits and _ . + -")
    builtin = find_game(game).bots if game in game_names() and game not in config.games else {}
    if name.lower() in (*everyone(game), *config.bots, *builtin):
        raise UserError(f"There is already a bot called {name!r}. Choose another name.")


def _freeze(file: str, name: str, config: Config) -> Entrant:
    python = re.fullmatch(r"(.+\.py):(\w+)", file)
    path = Path(python[1] if python else file)
    if not path.is_file():
        raise commands.missing_file(Path(), str(path))
    if python:
        return freezing.python_class(Entrant(name), path, python[2])
    present, suffix = WorkingCopy(path.parent.absolute()), path.suffix[1:].lower()
    if suffix == "py":
        files = freezing.python_files(present, path.name, stand_ins=False)
    else:
        files = present.collect([path.name])
    freezing.refuse_absolute_paths(present.folder, {path.name: files[path.name]})
    rules = RULES | config.languages
    if not suffix and files[path.name].executable:
        rules[suffix] = BuildRule("{file}")
    if suffix not in rules:
        raise UserError(
            f"There is no rule for .{suffix} files; [languages.{suffix}] in botdojo.toml can give "
            f"one. {suggestion(suffix, rules)}"
        )
    rule, values = rules[suffix], {"file": f"./{path.name}", "stem": path.stem}
    if _NODE_PRELUDE.name in rule.run:
        files[_NODE_PRELUDE.name] = bundles.File(_NODE_PRELUDE.read_bytes())
    run, build = (commands.respell(text, [*values, "python"]) for text in (rule.run, rule.build))
    return Entrant(
        name,
        command=tuple(commands.fill(word, values) for word in commands.split(run)),
        folder=str(present.folder),
        bundle=bundles.freeze(files),
        build=commands.fill(build, {key: shlex.quote(value) for key, value in values.items()}),
    )


def _folder(game: str) -> Path:
    return home() / "bots" / game.lower()


def _save(game: str, bot: Added) -> None:
    write_atomically(_folder(game) / f"{bot.entrant.name.lower()}.json", msgspec.json.encode(bot))


class _Header(msgspec.Struct):
    format: int


def _load(path: Path) -> Added:
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Header).format > FORMAT:
            raise UserError(f"{path} was written by a newer botdojo. Upgrade to use it.")
        return msgspec.json.decode(data, type=Added)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged: {error}.") from None
