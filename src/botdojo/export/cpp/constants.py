"""The globals of the C++ file: named constants, tables and the bot's memory."""

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numba
import numpy as np
from numba import types

from botdojo.core.jit import Array
from botdojo.export.cpp import data, names
from botdojo.export.cpp.code import BITS, Code, is_number, literal, widened
from botdojo.export.cpp.inference import Type
from botdojo.export.cpp.source import Namespace, Untranslatable, comment, definition_of
from botdojo.export.cpp.structs import Structs, is_uniform
from botdojo.search import bitboard
from botdojo.search.tables import maker_of

_MOST_LISTED = 1024
"""A constant array with more numbers than this is packed, as weights are."""


class Constants:
    def __init__(
        self, structs: Structs, taken: set[str], function: Callable[[Any, tuple[Type, ...]], str]
    ) -> None:
        """`function` translates the kernel that makes a table, and gives its name."""
        self._structs, self._taken, self._function = structs, taken, function
        self._codes: dict[Any, Code] = {}
        self._kept: list[Any] = []  # So that no `id` is used again.
        self.definitions: list[str] = []
        self.start_up: list[str] = []
        """Statements that fill the tables in."""

    def code(self, value: Any, name: str, namespace: Namespace) -> Code:
        """A constant, defined on its first use."""
        kind = numba.typeof(value)
        is_array = isinstance(value, np.ndarray)
        key = (
            id(value)
            if is_array
            else (name, kind, id(value) if _has_arrays(value) else repr(value))
        )
        if key not in self._codes:
            self._kept.append(value)
            definition = definition_of(name, namespace)
            name = self._claim(name or "CONSTANT")
            self._codes[key] = Code(name, kind, widened(kind), constant=True)
            if isinstance(value, np.ndarray | np.void):
                line = self._table(name, value)
            else:
                spelling = ""
                if definition and isinstance(definition.statement.value, ast.Constant):
                    spelling = definition.file.spelling(definition.statement.value)
                line = self._plain(name, value, kind, spelling)
            if isinstance(kind, types.Integer | types.Boolean):
                self._codes[key] = replace(self._codes[key], bounds=(int(value),) * 2)
            notes = definition.notes if definition else []
            self.definitions.append("\n".join([*map(comment, notes), line]))
        return self._codes[key]

    def variable(self, value: Any, name: str) -> str:
        """A global that starts with this value, and may change."""
        name = self._claim(name)
        if isinstance(value, np.ndarray | np.void):
            self.definitions.append(self._storage(name, np.asarray(value)))
        else:
            start = self._initializer(value, name, self.variable)
            kind = self._structs.variable(numba.typeof(value), name)
            self.definitions.append(f"{kind} {name} = {start};")
        return name

    def _claim(self, name: str) -> str:
        self._taken.add(name := names.first_free([name], self._taken))
        return name

    def _plain(self, name: str, value: Any, kind: Type, spelling: str) -> str:
        start = self._initializer(value, name, lambda v, n: self.code(v, n, {}).text, spelling)
        qualifier = "const" if _has_arrays(value) else "constexpr"
        return f"{qualifier} {self._structs.variable(kind)} {name} = {start};"

    def _initializer(
        self, value: Any, name: str, stored: Callable[[Any, str], str], spelling: str = ""
    ) -> str:
        kind = numba.typeof(value)
        if isinstance(value, np.ndarray | np.void):
            return stored(value, name)
        if isinstance(value, tuple):
            fields = getattr(value, "_fields", range(len(value)))
            items = ", ".join(
                self._initializer(item, f"{name}_{field}", stored)
                for field, item in zip(fields, value, strict=True)
            )
            return f"{{{{{items}}}}}" if is_uniform(kind) else f"{{{items}}}"
        if kind == BITS:
            words = bitboard.table([value])[0].tolist()
            return f"{{{', '.join(literal(word).text for word in words)}}}"
        if isinstance(value, str):
            return string(value)
        self._structs.variable(kind)  # Refuses what is not a number.
        return literal(value, spelling).text

    def _table(self, name: str, value: Array) -> str:
        array = np.asarray(value)
        if maker := maker_of(value):
            indices = [f"index{axis}" for axis in range(array.ndim)]
            function = self._function(maker, (types.int64,) * array.ndim)
            loops = "".join(
                map("for (i64 {} : range({})) ".format, indices, array.shape, strict=True)
            )
            entry = name + "".join(f"[{index}]" for index in indices)
            self.start_up.append(f"{loops}{entry} = {function}({', '.join(indices)});")
            return f"{self._type(name, array)} {name};  // made at start-up by {function}"
        if is_number(numba.from_dtype(array.dtype)) and array.size <= _MOST_LISTED:
            numbers = ", ".join(literal(number).text for number in array.flat)
            return f"constexpr {self._type(name, array)} {name} = {{{numbers}}};"
        return self._storage(name, array)

    def _storage(self, name: str, array: Array) -> str:
        line = f"{self._type(name, array)} {name};"
        self.start_up += data.filling(name, array)
        return line

    def _type(self, name: str, array: Array) -> str:
        if not array.flags.c_contiguous:
            raise Untranslatable(f"{name} must be in row order: wrap it in np.ascontiguousarray.")
        return self._structs.stored(numba.from_dtype(array.dtype), name, array.shape)


def _has_arrays(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_arrays, value))
    return isinstance(value, np.ndarray | np.void)


def string(text: str, quote: str = '"') -> str:
    if not text.isascii() or "\0" in text:
        raise Untranslatable("Only ASCII text is translated.")
    escapes = {"\n": "\\n", "\\": "\\\\", quote: "\\" + quote}
    body = (escapes.get(c) or (c if c.isprintable() else f"\\{ord(c):03o}") for c in text)
    return quote + "".join(body) + quote
