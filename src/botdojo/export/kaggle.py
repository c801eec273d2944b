"""A translated bot as a Kaggle agent: one Python file that holds the compiled program."""

import ast
import base64
import importlib.resources
import inspect
import lzma
import platform
import shutil
import string
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from botdojo.core.errors import UserError
from botdojo.export import proof, toolchain
from botdojo.export.kaggle_archive import archive, is_archive
from botdojo.export.submission import Submission
from botdojo.play.bots.bundles import File
from botdojo.play.outside.kaggle.agents import MAIN
from botdojo.rules.bot import KernelBot

KAGGLE = "Linux", "x86_64"
_KAGGLE_FLAGS = ("-target", "x86_64-linux-musl", "-mcpu=x86_64_v3")
_EMULATED_SEATS = 4


class Agent:
    """Making one checks all that can be checked at once."""

    def __init__(self, bot: KernelBot, name: str) -> None:
        self._nodes, self._as_archive = bot.params.nodes, is_archive(name)
        if not toolchain.has_zig():
            raise UserError('To compile for Kaggle, install the extra: pip install ".[export]"')
        file = bot.rules.file
        if not hasattr(file, "kaggle_input"):
            raise UserError(
                "For Kaggle, the rules file needs kaggle_input(observation, configuration), which "
                "returns a turn's input. See docs/export.md."
            )
        sources = {"kaggle_action": "kaggle_action = int"}
        for function in ("kaggle_input", "kaggle_action"):
            if hasattr(file, function):
                sources |= _standalone(function, getattr(file, function), set())
        self._bridge = "\n\n".join(sources.values())

    def submission(
        self, source: Path, recorded: Callable[[], list[proof.Transcript]]
    ) -> Submission:
        """It holds a build for this machine too, so that it can be tried here."""
        programs, transcripts = {}, recorded()
        notes: list[str] = []
        for machine in dict.fromkeys([KAGGLE, here := (platform.system(), platform.machine())]):
            flags = _KAGGLE_FLAGS if machine == KAGGLE else ()
            program = toolchain.build(
                [*toolchain.ZIG, *toolchain.CLANG_FLAGS, "-s", *flags], source
            )
            programs[machine] = base64.b64encode(lzma.compress(program.read_bytes())).decode()
            if machine == here:
                notes.insert(0, proof.claim(proof.check_replies([str(program)], transcripts)))
            else:
                notes.append(_emulate(program, transcripts[:_EMULATED_SEATS]))
        template = importlib.resources.files(__package__).joinpath("kaggle_agent.py.in").read_text()
        text = string.Template(template).substitute(
            bridge=self._bridge, nodes=self._nodes, programs=repr(programs)
        )
        data = archive({MAIN: File(text.encode())}) if self._as_archive else text.encode()
        return Submission(data, None, proof.turns_in(transcripts), notes)


def _emulate(program: Path, transcripts: list[proof.Transcript]) -> str:
    if not (qemu := shutil.which("qemu-x86_64-static") or shutil.which("qemu-x86_64")):
        return "That was this machine's build. With QEMU installed, Kaggle's is checked too."
    turns = proof.check_replies([qemu, "-cpu", "max", str(program)], transcripts)
    return f"So did the x86-64 build, under QEMU, on {turns:,} of them."


def _standalone(name: str, value: Any, seen: set[str]) -> Iterator[tuple[str, str]]:
    """The source of a global, after that of each global that it reads."""
    seen.add(name)
    if isinstance(value, FunctionType) and value.__name__ == name:
        tree = ast.parse(inspect.getsource(value))
        for node in ast.walk(tree):
            for field in {"annotation", "returns"} & set(node._fields):
                setattr(node, field, ast.Constant(...) if isinstance(node, ast.AnnAssign) else None)
        for used in sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}):
            if used in value.__globals__ and used not in {*seen, *value.__code__.co_varnames}:
                yield from _standalone(used, value.__globals__[used], seen)
        yield name, ast.unparse(tree)
    elif isinstance(value, ModuleType) and not value.__name__.startswith(("botdojo", "numba")):
        yield name, f"import {value.__name__} as {name}"
    else:
        try:
            ast.literal_eval(repr(value))
        except ValueError, SyntaxError:
            raise UserError(
                f"kaggle_input and kaggle_action cannot use {name}. On Kaggle they have only "
                "plain functions, and constants such as numbers, strings and tuples."
            ) from None
        yield name, f"{name} = {value!r}"
