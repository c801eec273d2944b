"""Assignments: to variables, fields, items and slices, of one value or of several at once."""

import ast

from numba import types

from botdojo.export.cpp import arithmetic, calls, library
from botdojo.export.cpp.code import (
    ANY_MEMORY,
    PREFIX,
    Code,
    call,
    is_number,
    is_whole,
    widened,
)
from botdojo.export.cpp.expressions import Expressions, interfere
from botdojo.export.cpp.simplify import Update
from botdojo.export.cpp.source import Untranslatable
from botdojo.export.cpp.structs import is_static
from botdojo.export.cpp.variables import Place

_WRAPPING = ("+", "-", "*", "&", "|", "^")
"""Operators whose low bits depend only on their operands' low bits."""
_MERGED = ("i64", "u64", "float", "double", "bool", "Bits")
SHORT_LINE = 90
"""Statements are put on one line only if that stays shorter than this."""


class Assignments:
    """Writes the lines of one statement."""

    def __init__(self, writer: Expressions, place: Place) -> None:
        self._writer, self._scope, self._place = writer, writer.scope, place
        self._declared: set[str] = set()
        self.lines: list[str] = []
        self.writes = False
        """Whether they change a record or an array."""

    def merged_lines(self) -> list[str]:
        """With neighbouring declarations of one type on one line, as they are in Python."""
        merged: list[str] = []
        for line in self.lines:
            kind, _, rest = line.partition(" ")
            follows = kind in _MERGED and merged and merged[-1].startswith(f"{kind} ")
            if follows and len(merged[-1] + rest) < SHORT_LINE:
                merged[-1] = f"{merged[-1][:-1]}, {rest}"
            else:
                merged.append(line)
        return merged

    def statement(self, node: ast.Assign) -> None:
        target, writer = node.targets[0], self._writer
        if isinstance(node, Update) and isinstance(node.value, ast.BinOp):
            return self._update(target, node.value)
        is_alone = len(node.targets) == 1
        if is_alone and (struct := self._new_local(target, node.value)):
            variable = self._scope.variables[self._scope.groups[target]]
            return self.lines.append(f"{struct} {variable.name} = {{}};")
        if is_alone and isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            return self._together(target.elts, list(map(writer.code, node.value.elts)))
        value = writer.code(node.value)
        if len(node.targets) > 1 and (value.reads or value.writes):
            value = self._kept(value, "value")
        for target in node.targets:
            self.assign(target, value)
        return None

    def _new_local(self, target: ast.expr, value: ast.expr) -> str | None:
        """The struct, if a variable can itself be the record that `local` makes.

        Inside a block it cannot, as that record lasts until the function returns.
        """
        struct = isinstance(target, ast.Name) and calls.local_type(self._writer, value)
        if struct and len(self._place) == 1:
            return None if self._scope.variables[self._scope.groups[target]].is_pointer else struct
        return None

    def assign(self, target: ast.expr, value: Code) -> None:
        self.writes |= value.writes
        if isinstance(target, ast.Tuple):
            if not (value.items or value.text.isidentifier()):
                value = self._kept(value, "parts")
            count = range(len(target.elts))
            self._together(
                target.elts, list(value.items or (self._writer.item(value, n) for n in count))
            )
        elif isinstance(target, ast.Name):
            self._to_variable(target, value)
        else:
            self._to_memory(target, value)

    def _together(self, targets: list[ast.expr], values: list[Code]) -> None:
        """All values are worked out before any is assigned."""
        changed = [self._changed_by(target) for target in targets]
        early = [
            any(_sees(value, token) for tokens in changed[:index] for token in tokens)
            for index, value in enumerate(values)
        ]
        if any(early) and any(value.writes for value in values):
            early = [True] * len(values)
        values = [
            self._kept(value, f"new_{getattr(target, 'id', 'value')}") if first else value
            for target, value, first in zip(targets, values, early, strict=True)
        ]
        for target, value in zip(targets, values, strict=True):
            self.assign(target, value)

    def _changed_by(self, target: ast.expr) -> set[str]:
        """As in `Code.reads`."""
        if isinstance(target, ast.Tuple):
            return set().union(*map(self._changed_by, target.elts))
        if isinstance(target, ast.Name):
            variable = self._scope.variables.get(self._scope.groups[target])
            return {variable.name} if variable else set()
        place = self._target(target)
        if is_number(place.type) and not place.writes:
            return {token for token in place.reads if token.startswith(".")}
        return {ANY_MEMORY}

    def _kept(self, value: Code, wish: str) -> Code:
        """In a new variable."""
        self.writes |= value.writes
        name, kind = self._scope.new_name(wish), self._writer.structs.variable(value.type)
        self.lines.append(f"{kind} {name} = {self._writer.passed(value, value.type).text};")
        return Code(name, value.type, widened(value.type), bounds=value.bounds)

    def _to_variable(self, target: ast.Name, value: Code) -> None:
        group = self._scope.groups[target]
        if is_static(group.type):
            return
        variable = self._scope.variables[group]
        if len(group.assignments) == 1 and is_whole(value.type) and not group.may_be_unset:
            self._scope.bounds[group] = value.span
        declares = self._scope.declares(target, self._place) and variable.name not in self._declared
        self._declared.add(variable.name)
        value = self._writer.passed(value, group.type)
        text = f"&{value.at(PREFIX)}" if variable.is_pointer else value.text
        self.lines.append(f"{variable.declaration if declares else variable.name} = {text};")

    def _target(self, target: ast.expr) -> Code:
        if isinstance(target, ast.Attribute):
            return self._writer.attribute(target)
        assert isinstance(target, ast.Subscript)
        return self._writer.subscript(target)

    def _to_memory(self, target: ast.expr, value: Code) -> None:
        self.writes, place = True, self._target(target)
        if place.writes and interfere(value, place):
            value = self._kept(value, "value")
        if not isinstance(place.type, types.Array):
            if not (is_number(value.type) or isinstance(value.type, types.Record)):
                raise Untranslatable("Assign each field, or copy a record of the same type.")
            self.lines.append(f"{place.text} = {value.text};")
        elif is_number(value.type):
            if value.writes and interfere(value, place):
                value = self._kept(value, "value")
            self.lines.append(call(self._scope.outside("fill"), [place, value], None).text + ";")
        else:
            raise Untranslatable("A slice may be given one number. To copy an array, write a loop.")

    def _update(self, target: ast.expr, operation: ast.BinOp) -> None:
        """`x += y`, which reads `x` before it works out `y`."""
        writer, symbol = self._writer, library.BINARY[type(operation.op)][0]
        old, change = writer.code(operation.left), writer.code(operation.right)
        self.writes |= change.writes or not isinstance(target, ast.Name)
        if old.writes or interfere(old, change):
            name = self._scope.new_name("target")
            self.lines.append(f"auto& {name} = {old.text};")
            old = Code(name, old.type, reads=frozenset({ANY_MEMORY}))
        place = old.text
        if interfere(old, change):
            old = self._kept(old, "before")
        new = arithmetic.binary(operation.op, old, change)
        in_place = old.text == place
        if isinstance(target, ast.Name):
            variable = self._scope.variables[self._scope.groups[target]]
            if variable.name != old.text:
                return self._to_variable(target, new)
        if in_place and _can_shorten(old, symbol, change, new):
            return self.lines.append(f"{place} {symbol[0]}= {change.text};")
        return self.lines.append(f"{place} = {new.text};")


def _can_shorten(old: Code, symbol: str, change: Code, new: Code) -> bool:
    """Whether C++'s own `+=` gives the same."""
    if isinstance(old.held, types.Integer) and is_whole(new.type) and symbol in _WRAPPING:
        return True
    spellings = [f"{old.text} {symbol[0]} {text}" for text in (change.text, f"({change.text})")]
    return new.text in spellings and (is_number(old.type) or symbol in _WRAPPING)


def _sees(value: Code, changed: str) -> bool:
    """Whether working out a value is affected by an assignment."""
    if not changed.startswith("."):
        return changed in value.reads
    everything = ANY_MEMORY in value.reads or (changed == ANY_MEMORY and value.reads_memory)
    return value.writes or everything or changed in value.reads
