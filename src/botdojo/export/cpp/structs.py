"""Numba's types as C++ types, and the structs that records and tuples need."""

import sys
from typing import Any

import numba
import numpy as np
from numba import types

from botdojo.export.cpp import names
from botdojo.export.cpp.code import BITS, is_number, number_name, widened
from botdojo.export.cpp.inference import Inference, KernelType, Type
from botdojo.export.cpp.source import Definition, Untranslatable, comment, definition_of
from botdojo.search.bitboard import BITBOARD

_BITBOARD = numba.from_dtype(BITBOARD)


def is_static(kind: Type) -> bool:
    """Whether the type says all, so that C++ needs no value."""
    return isinstance(kind, KernelType) or kind == types.none


def is_uniform(kind: Type) -> bool:
    """Whether it is a tuple that becomes an `Array`, which can be looped over."""
    if not isinstance(kind, types.BaseAnonymousTuple) or len(set(map(widened, kind))) != 1:
        return False
    return is_number(kind[0]) or kind[0] == BITS or is_uniform(kind[0])


def holds_references(kind: Type) -> bool:
    is_tuple = isinstance(kind, types.BaseTuple)
    return any(map(holds_references, kind)) if is_tuple else isinstance(kind, types.Record)


def field_name(name: str) -> str:
    return name + "_" * (name in names.RESERVED)


def member_names(kind: Type) -> list[str]:
    """Of a tuple that is not uniform."""
    if isinstance(kind, types.BaseNamedTuple):
        return [field_name(name) for name in kind.fields]
    return [f"item{index}" for index in range(len(kind))]


class Structs:
    def __init__(self, inference: Inference, taken: set[str]) -> None:
        self._inference, self._taken = inference, taken
        self._names: dict[Any, str] = {_BITBOARD: "Bits"}
        self.definitions: list[str] = []

    def variable(self, kind: Type, hint: str = "") -> str:
        """The type of a variable, a parameter or a tuple's item. `hint` may name a new struct."""
        if is_number(kind):
            return number_name(widened(kind))
        if isinstance(kind, types.Record):
            return self.stored(kind, hint) + "&"
        if isinstance(kind, types.Array) and kind.layout == "C" and kind.ndim:
            rank = f", {kind.ndim}" * (kind.ndim > 1)
            return f"View<{self.stored(kind.dtype, hint)}{rank}>"
        if isinstance(kind, types.Array):
            raise Untranslatable(
                "Columns and strides are not translated. Loop over `range(len(...))`."
            )
        if is_uniform(kind):
            return f"Array<{self.variable(kind[0])}, {len(kind)}>"
        if isinstance(kind, types.BaseTuple) and len(kind):
            return self._tuple(kind)
        if isinstance(kind, types.CPointer):
            return self.stored(kind.dtype) + "*"
        if simple := {BITS: "Bits", types.unicode_type: "const char*"}.get(kind):
            return simple
        raise Untranslatable(
            f"A value of type {kind} is not translated. Use numbers, records, arrays, "
            "and tuples of those, and give a variable a value of one kind on every path."
        )

    def stored(self, kind: Type, hint: str = "", shape: tuple[int, ...] = ()) -> str:
        """The type of a record's field, or of an array's item, or of an array of this shape."""
        if isinstance(kind, types.NestedArray):
            return self.stored(kind.dtype, hint, shape + kind.shape)
        if shape:
            return f"Array<{self.stored(kind, hint)}, {', '.join(map(str, shape))}>"
        if isinstance(kind, types.Record):
            return self._names.get(kind) or self._record(kind, hint)
        if not is_number(kind):
            raise Untranslatable(f"Arrays and fields of {kind} are not translated. Use numbers.")
        return number_name(kind)

    def _claim(self, key: Any, name: str) -> str:
        self._names[key] = name = names.first_free([name], self._taken)
        self._taken.add(name)
        return name

    def _tuple(self, kind: Type) -> str:
        named = getattr(kind, "instance_class", None)
        fields = member_names(kind)
        items = tuple(map(self.variable, kind, fields, strict=True))
        if named:
            if (named, items) not in self._names:
                lines = [f"    {item} {field};" for item, field in zip(items, fields, strict=True)]
                self._define(self._claim((named, items), named.__name__.lstrip("_")), lines)
            return self._names[named, items]
        if len(kind) not in self._names:
            name, letters = self._claim(len(kind), f"Tuple{len(kind)}"), range(len(kind))
            self.definitions.append(
                f"template <{', '.join(f'class T{n}' for n in letters)}> "
                f"struct {name} {{ {' '.join(f'T{n} item{n};' for n in letters)} }};"
            )
        return f"{self._names[len(kind)]}<{', '.join(items)}>"

    def _record(self, kind: Type, hint: str) -> str:
        name, definition = self._origin(kind) or (hint, None)
        lines, end = [], 0
        for field, about in sorted(kind.fields.items(), key=lambda item: item[1].offset):
            if not field.isidentifier():
                raise Untranslatable(f"Name the field {field!r} as you would a variable.")
            above, beside = _notes_on(field, definition)
            lines += _padding(end, about.offset) + [f"    {comment(note)}" for note in above]
            lines.append(f"    {self.stored(about.type, field)} {field_name(field)};")
            lines[-1] += f"  {comment(' '.join(beside))}" * bool(beside)
            end = about.offset + kind.dtype[field].itemsize
        name = self._claim(kind, names.type_name(name))
        self._define(name, lines + _padding(end, kind.size), definition.notes if definition else [])
        return name

    def _define(self, name: str, lines: list[str], notes: list[str] | None = None) -> None:
        header = [*map(comment, notes or []), f"struct {name} {{"]
        self.definitions.append("\n".join([*header, *lines, "};"]))

    def _origin(self, kind: Type) -> tuple[str, Definition | None] | None:
        """The global that holds a record's type."""
        ours = [vars(m) for name, m in sorted(sys.modules.items()) if name.startswith("botdojo.")]
        for namespace in self._inference.namespaces + ours:
            for name, value in namespace.items():
                is_record = isinstance(value, np.dtype) and value.names == tuple(kind.fields)
                if is_record and numba.from_dtype(value) == kind:
                    return name, definition_of(name, namespace)
        return None


def has_c_layout(dtype: np.dtype[Any]) -> bool:
    """Whether its struct has each byte where NumPy does."""
    dtype = dtype.base
    if dtype.names is None:
        return True
    aligned = np.dtype([(name, dtype[name]) for name in dtype.names], align=True)
    return aligned == dtype and all(has_c_layout(dtype[name]) for name in dtype.names)


def _padding(start: int, end: int) -> list[str]:
    """Named, since C++ need not copy or clear a gap, and a state's hash may read it."""
    return [f"    char gap_at_{start}[{end - start}];"] if end > start else []


def _notes_on(field: str, definition: Definition | None) -> tuple[list[str], list[str]]:
    """The comments above a field, and beside it."""
    if definition:
        file, statement = definition.file, definition.statement
        for node in getattr(statement.value, "keywords", ()):
            if node.arg == field and node.lineno > statement.lineno:
                return file.comments_above(node), file.comments_in(node.lineno, node.end_lineno)
    return [], []
