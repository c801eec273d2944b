"""Joining a program's source files into the one file that CodinGame takes, and trying it."""

import shlex
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.core.result import Result
from botdojo.export import toolchain
from botdojo.export.joining.cpp import join_cpp
from botdojo.export.joining.python import join_python
from botdojo.export.joining.reading import read_source
from botdojo.export.joining.rust import join_rust
from botdojo.export.submission import Shrink, Submission, characters, fitted
from botdojo.play import referees
from botdojo.play.bots import bundles, commands
from botdojo.play.bots.sources import cargo, editing
from botdojo.play.bots.sources.lexing import syntax_of
from botdojo.play.single import play_game

_OPTIMISE = '#pragma GCC optimize("O2,inline")\n'


def join_sources(game: str, entrant: Entrant) -> Submission:
    folder = bundles.unpack(entrant.bundle, bundles.Build("", editing.edit_for(entrant)))
    main = folder / entrant.sources[0]
    notes: list[str] = []
    try:
        text, losses = fitted(_writer(main, len(entrant.sources), notes))
    except UserError as error:
        raise UserError(str(error).replace(f"{folder}/", "")) from None
    with tempfile.TemporaryDirectory() as empty:
        joined = Path(empty, f"submission{main.suffix}")
        joined.write_text(text, "utf-8")
        if package := cargo.package_of(main):  # For the crates that it uses.
            joined.with_name(cargo.MANIFEST).write_text(package.manifest(joined.parent, [joined]))
        turns, outcome = _try(game, joined, entrant)
    return Submission(text.encode(), characters(text), turns, [*notes, *losses, outcome])


def _writer(main: Path, files: int, notes: list[str]) -> Callable[[Shrink], str]:
    syntax = syntax_of(main.name)
    if syntax == "python":
        return lambda shrink: join_python(main, shrink)
    if syntax == "cpp":
        text = join_cpp(main)
        if "GCC optimize" not in text:
            text = _OPTIMISE + text
            notes.append(f"The site does not optimise, so it starts with {_OPTIMISE.strip()}.")
    elif syntax == "rust":
        text = join_rust(main)
    elif files == 1:
        text = read_source(main)
    else:
        raise UserError(f"{main.name} has several files. Only C++, Rust and Python are joined.")
    return lambda shrink: shrink(text, syntax) if syntax else text


def _try(game: str, joined: Path, original: Entrant) -> tuple[int, str]:
    """Build it alone, as the contest would, and play it against itself."""
    bot = str(joined)
    if joined.suffix.lower() in (".cpp", ".cc", ".cxx"):
        if not (compiler := toolchain.cpp_compiler()):
            return 0, toolchain.NO_COMPILER
        try:
            bot = shlex.quote(str(toolchain.build(compiler, joined)))
        except UserError:
            bundles.unpack(original.bundle, commands.bot_build(original))  # It names their files.
            raise
    elif joined.suffix.lower() == ".rs" and not shutil.which("rustc"):
        return 0, "It could not be checked, as rustc is not installed."
    result = _self_play(game, bot)
    faults = [place for place in result.players if place.status != "ok"]
    played = f"Built as the contest would, it played a game of {result.turns:,} turns"
    if not faults:
        return result.turns, f"{played} with no fault."
    problem = f"{faults[0].status}, {faults[0].reason}"
    # Some referees end every game with a fault, such as a move into a wall.
    usual = {place.status for place in _self_play(game, original.name, result.seed).players}
    if result.turns <= 1 or any(place.status not in usual & {"invalid"} for place in faults):
        last_words = f"\n{faults[0].stderr}".rstrip()
        raise UserError(f"The joined file failed ({problem}). Nothing was written.{last_words}")
    return result.turns, f"{played}, which ended as the original's do ({problem})."


def _self_play(game: str, bot: str, seed: int | None = None) -> Result:
    referee = referees.find_referee(game)
    seats = [bot] * referees.fitting_seats(referee, 2)
    return play_game(game, *seats, seed=seed, draw=False).result
