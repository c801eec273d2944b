"""Python expressions as C++ ones."""

import ast
import functools
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from numba import types

from botdojo.export.cpp import arithmetic, calls, structs
from botdojo.export.cpp.code import (
    ANY_MEMORY,
    ATOM,
    BITS,
    ITEMS,
    PREFIX,
    Code,
    after,
    call,
    converted,
    held_as,
    infix,
    is_number,
    is_whole,
    literal,
    made_of,
    member,
    widened,
)
from botdojo.export.cpp.constants import string
from botdojo.export.cpp.inference import Type, Typed, unify
from botdojo.export.cpp.scope import Scope
from botdojo.export.cpp.simplify import Known
from botdojo.export.cpp.source import Untranslatable

if TYPE_CHECKING:
    from botdojo.export.cpp.translator import Translator

_LENGTHS = 0, 2**40
_ENDLESS = "1LL << 62"


class Expressions:
    def __init__(self, translator: Translator, typed: Typed, scope: Scope) -> None:
        self.translator, self.typed, self.scope = translator, typed, scope
        self.structs = translator.structs

    def code(self, node: ast.expr) -> Code:
        try:
            return self._code(node, self.typed.types[node])
        except Untranslatable as reason:
            reason.node = reason.node or node
            raise

    def _code(self, node: ast.expr, kind: Type) -> Code:
        match node:
            case Known():
                return self._known(node, kind)
            case ast.Name():
                return self.scope.read(node, kind)
            case ast.BinOp(left, op, right):
                before, (one, other) = self.in_order([self.code(left), self.code(right)])
                return after(before, arithmetic.binary(op, one, other))
            case ast.UnaryOp(ast.Not(), operand):
                return arithmetic.negated(self.condition(operand))
            case ast.UnaryOp(op, operand):
                return arithmetic.unary(op, self.code(operand))
            case ast.BoolOp():
                return self.condition(node) if kind == types.boolean else self._either(node, kind)
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp(test, yes, no):
                one, other = (self._branch(self.code(branch), kind) for branch in (yes, no))
                return arithmetic.choice(self.condition(test), one, other, kind)
            case ast.Tuple(items):
                return self.tuple_of([self.code(item) for item in items], kind)
            case ast.Subscript():
                return self.subscript(node)
            case ast.Attribute():
                return self.attribute(node)
            case ast.Call():
                return calls.translate(self, node, kind)
        raise Untranslatable("This kind of expression is not translated. See docs/export.md.")

    def _known(self, node: Known, kind: Type) -> Code:
        if structs.is_static(kind):
            return Code("", kind)
        if isinstance(node.value, str):
            return Code(string(node.value), kind)
        if is_number(kind) and not node.name:
            return literal(node.value, self.typed.file.spelling(node))
        code = self.translator.constants.code(node.value, node.name, node.namespace)
        return replace(code, text=self.scope.outside(code.text))

    def condition(self, node: ast.expr) -> Code:
        """An expression of which only the truth matters."""
        if isinstance(node, ast.BoolOp):
            return _joined(
                "||" if isinstance(node.op, ast.Or) else "&&", map(self.condition, node.values)
            )
        code = self.code(node)
        if not (is_number(code.type) or code.type == BITS):
            raise Untranslatable(
                "Only numbers and bitboards are true or false. Compare `len(...)`."
            )
        return code

    def _either(self, node: ast.BoolOp, kind: Type) -> Code:
        """`and` and `or` give one of their operands."""
        *earlier, result = [self.code(value) for value in node.values]
        for first in reversed(earlier):
            if isinstance(node.op, ast.Or):
                result = arithmetic.choice(first, None, result, kind)
            elif is_whole(first.type):
                result = arithmetic.choice(first, result, literal(0), kind)
            else:
                before, first = self.saved(first)
                result = after([before], arithmetic.choice(first, result, first, kind))
        return result

    def _branch(self, code: Code, kind: Type) -> Code:
        if isinstance(kind, types.Array):
            return self.view(code)
        return self.passed(code, kind)

    def _compare(self, node: ast.Compare) -> Code:
        left, links = self.code(node.left), []
        for op, operand in zip(node.ops, node.comparators, strict=True):
            before, (left, right) = self.in_order([left, self.code(operand)])
            is_member = isinstance(op, ast.In | ast.NotIn)
            if is_member and left.writes:
                saving, left = self.saved(left)
                before.append(saving)
            if operand is not node.comparators[-1] and right.writes:
                saving, right = self.saved(right)
                before.append(saving)
            link = (
                self._among(op, left, right) if is_member else arithmetic.compare(op, left, right)
            )
            links.append(after(before, link))
            left = right
        return _joined("&&", links)

    def _among(self, op: ast.cmpop, number: Code, options: Code) -> Code:
        if not isinstance(options.type, types.BaseTuple) or options.writes:
            raise Untranslatable("`in` is translated for a tuple of numbers only. Write a loop.")
        items = (self.item(options, index) for index in range(len(options.type)))
        found = _joined("||", (arithmetic.compare(ast.Eq(), number, item) for item in items))
        return found if isinstance(op, ast.In) else arithmetic.negated(found)

    def subscript(self, node: ast.Subscript) -> Code:
        code = self.code(node.value)
        if isinstance(code.type, types.Record | types.BaseTuple) and isinstance(node.slice, Known):
            key = node.slice.value
            if isinstance(code.type, types.BaseTuple):
                return self.item(code, key)
            return self._field(code, key if isinstance(key, str) else code.type.members[key][0])
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        while indices and _is_all(indices[-1]):
            indices = indices[:-1]
        for index in indices:
            if isinstance(index, ast.Slice) and index is indices[-1] and not index.step:
                code = self._slice(code, index)
            elif index in self.typed.types and isinstance(self.typed.types[index], types.Integer):
                code = self.indexed(code, self.code(index))
            else:
                raise Untranslatable(
                    "An index must be a whole number, or as the last one a slice with no step. "
                    'For a field of an array of records, write array[i]["field"].'
                )
        return code

    def _field(self, record: Code, name: str) -> Code:
        kind = record.type.typeof(name)
        reads = {f".{name}"} if is_number(kind) else set()
        return member(record, structs.field_name(name), kind, reads=reads)

    def indexed(self, array: Code, index: Code) -> Code:
        kind, held, token = array.type, None, ITEMS
        if structs.is_uniform(kind):
            item, held, token = unify(*kind), widened(kind[0]), ""
        elif isinstance(kind, types.CPointer):
            item, token = kind.dtype, ANY_MEMORY
        elif isinstance(kind, types.Array):
            item = kind.dtype if kind.ndim == 1 else types.Array(kind.dtype, kind.ndim - 1, "C")
        else:
            raise Untranslatable("Only a constant may index this. Use an array instead.")
        reads = {token} if token and is_number(item) and not array.constant else set()
        text = f"{array.at(ATOM)}[{index.text}]"
        return made_of([array, index], text, item, held=held, reads=reads, constant=array.constant)

    def _slice(self, array: Code, part: ast.Slice) -> Code:
        if not isinstance(array.type, types.Array):
            raise Untranslatable("Only arrays may be sliced. Name each item.")
        start = self.code(part.lower) if part.lower else literal(0)
        stop = self.code(part.upper) if part.upper else Code(_ENDLESS, types.int64)
        before, arguments = self.in_order([self.view(array), start, stop])
        return after(before, call(self.scope.outside("slice"), arguments, array.type))

    def view(self, array: Code) -> Code:
        return call(self.structs.variable(array.type), [array], array.type, constant=array.constant)

    def length(self, array: Code) -> Code:
        return call(self.scope.outside("len"), [array], types.int64, bounds=_LENGTHS)

    def attribute(self, node: ast.Attribute) -> Code:
        owner = self.code(node.value)
        kind = owner.type
        if isinstance(kind, types.Record) and node.attr in kind.fields:
            return self._field(owner, node.attr)
        if isinstance(kind, types.BaseNamedTuple):
            return self.item(owner, kind.fields.index(node.attr))
        if isinstance(kind, types.Array) and node.attr in ("shape", "size") and not owner.writes:
            lengths = [self.length(owner)]
            while len(lengths) < kind.ndim:
                lengths.append(self.length(owner := self.indexed(owner, literal(0))))
            if node.attr == "shape":
                return self.tuple_of(lengths, types.UniTuple(types.int64, kind.ndim))
            return functools.reduce(functools.partial(arithmetic.binary, ast.Mult()), lengths)
        raise Untranslatable(f".{node.attr} is not translated. Arrays have .shape and .size.")

    def item(self, whole: Code, index: int) -> Code:
        """Of a tuple, or of an array that is unpacked."""
        if whole.items and not whole.writes:
            return whole.items[index]
        if not isinstance(whole.type, types.BaseTuple) or structs.is_uniform(whole.held):
            code = self.indexed(replace(whole, type=whole.held), literal(index))
        else:
            stored = whole.held[index]
            code = member(
                whole, structs.member_names(whole.held)[index], stored, held=widened(stored)
            )
        kind = whole.type[index] if isinstance(whole.type, types.BaseTuple) else code.type
        return converted(code, kind) if is_number(kind) else code

    def tuple_of(self, items: list[Code], kind: Type) -> Code:
        """Braces are worked out from left to right, and allow no implicit narrowing."""
        parts = [
            held_as(item, widened(wanted))
            if is_number(wanted) and not (item.text.isdigit() and is_whole(wanted))
            else self.passed(item, wanted)
            for item, wanted in zip(items, kind, strict=True)
        ]
        text = f"{self.structs.variable(kind)}{{{', '.join(part.text for part in parts)}}}"
        return made_of(items, text, kind, items=tuple(items))

    def passed(self, code: Code, kind: Type) -> Code:
        """A value for a variable, parameter or result of this type. C++ converts most itself."""
        if not isinstance(kind, types.BaseTuple):
            return code
        if self.structs.variable(kind) == self.structs.variable(code.held):
            return code
        if code.items:
            return self.tuple_of(list(code.items), kind)
        saving, code = self.saved(code)
        return after([saving], self.tuple_of([self.item(code, n) for n in range(len(kind))], kind))

    def in_order(self, codes: list[Code]) -> tuple[list[Code], list[Code]]:
        """C++ works out operands in any order. Where that matters, the earlier ones are saved."""
        before, codes = [], list(codes)
        for index, code in enumerate(codes):
            if any(interfere(code, later) for later in codes[index + 1 :]):
                saving, codes[index] = self.saved(code)
                before.append(saving)
        return before, codes

    def saved(self, code: Code) -> tuple[Code, Code]:
        """An assignment to a new variable, and that variable."""
        name, kind = self.scope.new_name("saved"), self.structs.variable(code.type)
        if isinstance(code.type, types.Record):
            self.scope.temporaries.append(f"{kind[:-1]}* {name};")
            saving = replace(code, text=f"{name} = &{code.at(PREFIX)}")
            return saving, Code(f"*{name}", code.type, level=PREFIX)
        if structs.holds_references(code.type):
            raise Untranslatable("Assign this tuple to a variable first.")
        self.scope.temporaries.append(f"{kind} {name};")
        saving = replace(code, text=f"{name} = {self.passed(code, code.type).text}")
        return saving, Code(name, code.type, widened(code.type), bounds=code.bounds)


def interfere(one: Code, other: Code) -> bool:
    """Whether it matters which is worked out first."""
    if one.writes:
        return other.writes or other.reads_memory
    return other.writes and one.reads_memory


def _joined(symbol: str, tests: Iterable[Code]) -> Code:
    return functools.reduce(lambda left, right: infix(left, symbol, right, types.boolean), tests)


def _is_all(index: ast.expr) -> bool:
    return isinstance(index, ast.Slice) and not (index.lower or index.upper or index.step)
