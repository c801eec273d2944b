"""A C++ file in the making: the kernels asked for, and all that they use."""

import importlib.resources
import re
import textwrap
from dataclasses import dataclass
from typing import Any

from botdojo.export.cpp import names
from botdojo.export.cpp.code import Bounds
from botdojo.export.cpp.constants import Constants
from botdojo.export.cpp.inference import Inference, Type, Typed
from botdojo.export.cpp.source import Untranslatable, comment
from botdojo.export.cpp.statements import INDENT, FunctionWriter
from botdojo.export.cpp.structs import Structs

_PRAGMAS = """\
// Contests compile without optimisation, so the file asks for it. As in Numba, signed numbers
// wrap, and a product is rounded before it is added. Jammed loops would not be vectorised.
#ifndef __clang__
#pragma GCC optimize("O3,inline,unroll-loops,no-loop-unroll-and-jam,omit-frame-pointer")
#pragma GCC optimize("wrapv,no-math-errno,fp-contract=off")
#endif
#define INLINE inline __attribute__((always_inline))
"""
_TARGET = """\
#if defined __x86_64__ && !defined __clang__
#pragma GCC target("avx2,bmi,bmi2,lzcnt,popcnt")
#endif"""
"""It follows the prelude, which GCC could not otherwise inline where it initialises globals."""
_DECLARED = re.compile(r"^(?:struct|using) (\w+)|^(?![/ }]).*?(\w+)(?:\(| \{$)", re.MULTILINE)
"""What a paragraph of the prelude defines."""
_ITSELF = "\0"
"""Stands for a function's name until it is known whether an earlier one is the same."""
_WIDTH = 110


@dataclass
class Function:
    name: str
    writes: bool = True
    bounds: Bounds | None = None


class Translator:
    def __init__(self) -> None:
        self._prelude = _resource("prelude.hpp").strip().split("\n\n")
        self._taken = {name for paragraph in self._prelude for name in _declared(paragraph)}
        self._taken |= {"start_up"}
        self.inference = Inference()
        self.structs = Structs(self.inference, self._taken)
        self.constants = Constants(self.structs, self._taken, lambda *c: self.function(*c).name)
        self._functions: dict[Typed, Function] = {}
        self._open: dict[Typed, FunctionWriter] = {}
        self._by_text: dict[tuple[str, str], str] = {}
        self._definitions: list[str] = []

    def function(self, kernel: Any, arguments: tuple[Type, ...]) -> Function:
        """Translate a kernel for these types. Raises `UserError` with the line that prevents it."""
        typed = self.inference.typed(kernel, arguments)
        if typed in self._open and typed not in self._functions:  # It calls itself.
            self._functions[typed] = Function(name := self._name(typed))
            writer = self._open[typed]
            self._definitions.append(f"{writer.returns} {name}({writer.parameters});")
        if typed not in self._functions:
            try:
                self._write(typed)
            except Untranslatable as reason:
                line = getattr(reason.node, "lineno", typed.tree.lineno)
                raise typed.file.refusal(line, reason) from None
        return self._functions[typed]

    def _write(self, typed: Typed) -> None:
        self._open[typed] = writer = FunctionWriter(self, typed)
        body = writer.body()
        recursive = self._functions.get(typed)
        forced = typed.kernel.targetoptions.get("forceinline") and not recursive
        header = f"{'INLINE ' if forced else ''}{writer.returns} {_ITSELF}({writer.parameters})"
        text = "\n".join([*map(comment, typed.notes), f"{header} {{", *body, "}"])
        key = typed.tree.name, text
        if recursive or key not in self._by_text:
            self._by_text[key] = recursive.name if recursive else self._name(typed)
            self._definitions.append(text.replace(_ITSELF, self._by_text[key]))
        self._functions[typed] = Function(self._by_text[key], writer.writes, writer.bounds)
        if recursive:
            self._functions[typed] = recursive

    def _name(self, typed: Typed) -> str:
        own = typed.tree.name.lstrip("_")
        module = re.sub(r"\W", "", typed.kernel.py_func.__module__.rpartition(".")[2])
        self._taken.add(name := names.first_free([own, f"{module}_{own}"], self._taken))
        return name

    def file(self, title: list[str], main: list[str]) -> str:
        """`main` is the body of `int main(int argc, char** argv)`. It must call `start_up`."""
        start_up = ["void start_up() {", *(INDENT + s for s in self.constants.start_up), "}"]
        own = [
            *self.structs.definitions,
            "\n".join(self.constants.definitions),
            *self._definitions,
            "\n".join(start_up),
        ]
        body = "\n".join(map(_wrapped, "\n\n".join(filter(None, own)).split("\n")))
        ending = "\n".join(["int main(int argc, char** argv) {", *(INDENT + s for s in main), "}"])
        system = _resource("system.hpp").strip()
        parts = [
            "\n".join(map(comment, title)),
            _PRAGMAS + "\nnamespace { namespace bot {",
            *self._needed(body + system + ending),
            _TARGET,
            body,
            "} }",
            system,
            ending,
        ]
        return "\n\n".join(parts) + "\n"

    def _needed(self, code: str) -> list[str]:
        """The paragraphs of the prelude that this code uses, or that those do."""
        kept: list[str] = []
        for paragraph in reversed(self._prelude):
            declared = _declared(paragraph)
            used = set(re.findall(r"\w+", re.sub("//.*", "", "\n".join([code, *kept]))))
            if not declared or used & declared:
                kept.insert(0, paragraph)
        return kept


def _resource(name: str) -> str:
    return importlib.resources.files(__package__).joinpath(name).read_text()


def _declared(paragraph: str) -> set[str]:
    return {one or other for one, other in _DECLARED.findall(paragraph)}


def _wrapped(line: str) -> str:
    if len(line) <= _WIDTH or any(mark in line for mark in ('"', "'", "//")):
        return line
    indent = line[: len(line) - len(line.lstrip())] + 2 * INDENT
    return textwrap.fill(
        line, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
