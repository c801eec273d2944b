"""A Python bot as a program: loading its class, and speaking its game's protocol on a stream."""

import contextlib
import importlib.util
import io
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from botdojo.core.bot import Bot, Client, Mind
from botdojo.core.errors import UserError, unknown
from botdojo.core.game import Game, load
from botdojo.core.referee import ClassBot, Entrant
from botdojo.play.bots import commands
from botdojo.play.bots.isolation import isolated
from botdojo.play.process.stderr import nodes_note


def load_builtin(game: Game, name: str) -> type[Bot[Any, Any]]:
    if name not in game.bots:
        raise unknown("bot", name, game.bots)
    builtin: type[Bot[Any, Any]] = load(game.bots[name].path)
    return builtin


def _load_class(program: ClassBot, folder: str, beside: str = "") -> type[Bot[Any, Any]]:
    """`beside` is the folder where it looks for data, if that is not `folder`."""
    file, name = program
    sys.path += [str(Path(folder, file).parent), folder]
    classes = {
        key: value
        for key, value in _run_file(Path(folder, file), Path(beside or folder, file)).items()
        if isinstance(value, type) and issubclass(value, Bot) and not value.__abstractmethods__
    }
    if not classes:
        raise UserError(f"{file} has no subclass of botdojo.Bot with an act method.")
    if name not in classes:
        raise unknown(f"class in {file}:", name, classes)
    return classes[name]


@contextlib.contextmanager
def loaded(
    game: Game, entrant: Entrant, frozen: Path | None = None
) -> Iterator[type[Bot[Any, Any]]]:
    """A Python bot's class. A frozen one works in a copy of its files: `frozen`, or a new one."""
    if not isinstance(program := entrant.program, ClassBot):
        yield load_builtin(game, entrant.python)
        return
    if not entrant.bundle:
        yield _load_class(program, entrant.folder)
        return
    frozen = frozen or commands.working_folder(entrant)
    if not entrant.workdir:  # A pickled class, or one of format 1, which froze no data.
        yield _load_class(program, str(frozen), entrant.folder)
        return
    packages = ["botdojo", load(game.client).__module__.partition(".")[0]]
    with isolated(Path(entrant.folder), frozen, entrant.workdir, packages):
        yield _load_class(program, str(frozen))


def _run_file(source: Path, original: Path) -> dict[str, Any]:
    name = source.stem
    if name in sys.modules or name in sys.stdlib_module_names or not name.isidentifier():
        name = f"bot_{name.encode().hex()}"
    spec = importlib.util.spec_from_file_location(name, source)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    module.__file__ = str(original)
    # Bytecode is matched to its source by size and whole seconds, which a quick edit can fool.
    sys.dont_write_bytecode = True
    try:
        exec(compile(source.read_bytes(), source, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(f"Cannot load {source.name}:\n{own_traceback(error)}") from None
    return vars(module)


def own_traceback(error: BaseException) -> str:
    """An exception's traceback, from the first frame that is the bot's own."""
    report = traceback.TracebackException.from_exception(error)
    ours = str(Path(__file__).parent.parent)
    theirs = [i for i, frame in enumerate(report.stack) if not frame.filename.startswith(ours)]
    if theirs or isinstance(error, SyntaxError):
        del report.stack[: theirs[0] if theirs else len(report.stack)]
    return "".join(report.format()).rstrip()


def warm_up(kind: type[Bot[Any, Any]]) -> None:
    """Compile, or load from the cache, all that a bot will run."""
    kind.warm_up()
    load_cached_code()


def load_cached_code() -> None:
    if cache := sys.modules.get("botdojo.core.jit_cache"):  # Other bots never import Numba.
        cache.preload()


def serve(
    game: Game, bot: Bot[Any, Any], reader: io.BufferedReader, writer: BinaryIO, token: str = ""
) -> None:
    """Play one game. Overlays and node counts go to stderr, ahead of each reply."""
    mind = Mind(bot)
    client: Client = load(game.client)(mind, token)
    reply: bytes | None = client.greeting()
    while reply is not None:
        sys.stderr.flush()
        if notes := bot.draw.take() + nodes_note(mind.counts):
            sys.stderr.buffer.write(notes)
            sys.stderr.buffer.flush()
        writer.write(reply)
        writer.flush()
        if not reader.peek(1):
            return
        mind.begin_turn()
        reply = client.answer(reader)
