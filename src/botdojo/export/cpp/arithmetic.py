"""Operators on numbers and bitboards, with Numba's meaning.

Numba computes in 64 bits, while C++ computes in `int` unless an operand is wider. A cast is written
only where the operands' bounds leave room for the two to differ.
"""

import ast
import itertools
import operator
from collections.abc import Callable
from dataclasses import replace

from numba import types

from botdojo.export.cpp import library
from botdojo.export.cpp.code import (
    BITS,
    CHOICE,
    OR,
    PREFIX,
    Bounds,
    Code,
    call,
    converted,
    fits,
    held_as,
    infix,
    is_number,
    is_whole,
    limits,
    literal,
    made_of,
    number_name,
)
from botdojo.export.cpp.inference import Type, signature_of, unify
from botdojo.export.cpp.source import Untranslatable

_RANKS = (types.int32, types.uint32, types.int64, types.uint64, types.float32, types.float64)
_EXACT_IN_DOUBLE = 2**53 - 1


def common(*codes: Code) -> Type:
    """The type in which C++ would combine these."""
    return max((c.held for c in codes if c.held in _RANKS), key=_RANKS.index, default=types.int32)


def balanced(left: Code, right: Code, kind: Type, *results: Bounds) -> tuple[Code, Code]:
    """Two numbers as `kind`, such that C++ combines them without losing them or `results`."""
    if isinstance(kind, types.Float):
        if common(left, right) == kind:
            return left, right
        if right.text.isdigit():
            return left, held_as(right, kind)
        return held_as(left, kind), right
    left, right = converted(left, kind), converted(right, kind)
    if all(fits(span, common(left, right)) for span in (left.span, right.span, *results)):
        return left, right
    wide = types.uint64 if kind == types.uint64 else types.int64
    left, right = (held_as(c, wide) if c.held == types.uint64 else c for c in (left, right))
    if common(left, right) == wide:
        return left, right
    return (left, held_as(right, wide)) if right.text.isdigit() else (held_as(left, wide), right)


def _check(*codes: Code) -> None:
    for code in codes:
        if not (is_number(code.type) or code.type == BITS):
            raise Untranslatable(
                "Operators are translated for numbers and bitboards only. "
                "For arrays and tuples, write a loop over the items."
            )


def binary(op: ast.AST, left: Code, right: Code) -> Code:
    _check(left, right)
    symbol, function = library.BINARY[type(op)]
    if left.type == BITS:
        return infix(left, symbol, right, BITS)
    signature = signature_of(function, left.type, right.type)
    kind = signature.return_type
    if symbol == "**":
        return _power(left, right, kind, is_whole(signature.args[1]))
    if isinstance(kind, types.Float):
        if symbol in ("//", "%"):
            name = "float_div" if symbol == "//" else "float_mod"
            return call(name, [held_as(left, kind), held_as(right, kind)], kind)
        left, right = balanced(left, right, kind)
        return infix(left, symbol, right, kind)
    left = converted(left, kind)
    if symbol in ("<<", ">>"):
        return _shift(left, symbol, right, kind)
    right = converted(right, kind)
    if symbol in ("//", "%") and not (left.span[0] >= 0 and right.span[0] > 0):
        return _divide(left, symbol, right, kind)
    bounds = _bounds(symbol, function, left.span, right.span, kind)
    left, right = balanced(left, right, kind, bounds or limits(kind))
    return infix(left, symbol[0], right, kind, held=common(left, right), bounds=bounds)


def _bounds(
    symbol: str, function: Callable[[int, int], int], left: Bounds, right: Bounds, kind: Type
) -> Bounds | None:
    """Of a result, or None if it may overflow."""
    if symbol == "%":
        return 0, right[1] - 1
    natural = [high for low, high in (left, right) if low >= 0]
    if symbol == "&" and natural:
        return 0, min(natural)
    if symbol in ("&", "|", "^"):
        size = 1 << max(end.bit_length() for end in left + right)
        bounds = (0 if len(natural) == 2 else -size), size - 1
    else:
        corners = list(itertools.starmap(function, itertools.product(left, right)))
        bounds = min(corners), max(corners)
    return bounds if fits(bounds, kind) else None


def _divide(left: Code, symbol: str, right: Code, kind: Type) -> Code:
    name = ("floor_" if kind.signed else "word_") + ("div" if symbol == "//" else "mod")
    function = operator.floordiv if symbol == "//" else operator.mod
    bounds = _bounds(symbol, function, left.span, right.span, kind) if right.span[0] > 0 else None
    return call(name, [left, right], kind, bounds=bounds)


def _shift(left: Code, symbol: str, count: Code, kind: Type) -> Code:
    """A count outside 0 to 63 is undefined in both languages. The mask is what processors do."""
    if not 0 <= count.span[0] <= count.span[1] < 64:
        count = infix(count, "&", literal(63), count.type, held=common(count), bounds=(0, 63))
    function = operator.lshift if symbol == "<<" else operator.rshift
    bounds = _bounds(symbol, function, left.span, count.span, kind)
    held = common(left)
    if not (fits(bounds or limits(kind), held) and count.span[1] < held.bitwidth):
        left = held_as(left, kind)
    return infix(left, symbol, count, kind, held=common(left), bounds=bounds)


def _power(base: Code, exponent: Code, kind: Type, whole_exponent: bool) -> Code:
    if whole_exponent:
        return call(f"raised<{number_name(kind)}>", [base, exponent], kind)
    return math_call("pow", [base, exponent], kind)


def math_call(name: str, arguments: list[Code], kind: Type) -> Code:
    """A function of C's maths library, in the precision of `kind`."""
    return call(f"__builtin_{name}{'f' * (kind == types.float32)}", arguments, kind)


def unary(op: ast.AST, operand: Code) -> Code:
    _check(operand)
    symbol, function = library.UNARY[type(op)]
    if not is_whole(operand.type):
        return _prefix(symbol, operand, operand.type)
    signature = signature_of(function, operand.type)
    kind, own = signature.return_type, signature.args[0]
    if kind == types.boolean:
        return negated(operand)
    own = kind if own == types.boolean else own  # Numba works in the operand's own width.
    low, high = sorted(map(function, operand.span))
    if fits((low, high), own):
        operand = operand if fits((low, high), common(operand)) else held_as(operand, kind)
        return _prefix(symbol, operand, kind, held=common(operand), bounds=(low, high))
    exact = _prefix(symbol, held_as(operand, kind), kind)
    return converted(replace(held_as(exact, own), type=own), kind)


def _prefix(symbol: str, operand: Code, kind: Type, **details: object) -> Code:
    return made_of([operand], symbol + operand.at(PREFIX + 1), kind, level=PREFIX, **details)


def negated(operand: Code) -> Code:
    return _prefix("!", operand, types.boolean)


def absolute(operand: Code) -> Code:
    _check(operand)
    if isinstance(operand.type, types.Float):
        return math_call("fabs", [operand], operand.type)
    low, high = operand.span
    if low >= 0:
        return operand
    bounds = (0, max(-low, high)) if low > limits(types.int64)[0] else None
    return converted(call("abs_int", [operand], types.int64, bounds=bounds), operand.type)


def compare(op: ast.AST, left: Code, right: Code) -> Code:
    _check(left, right)
    symbol, function = library.COMPARISONS[type(op)]
    if left.type != BITS:
        kind = unify(*signature_of(function, left.type, right.type).args)
        if not _compares_exactly(left, right):
            left, right = balanced(left, right, kind)
    return infix(left, symbol, right, types.boolean)


def _compares_exactly(left: Code, right: Code) -> bool:
    """Numba compares a signed word with an unsigned one as doubles, which shows if both are big."""
    if not (is_whole(left.type) and is_whole(right.type)):
        return False
    spans = left.span, right.span
    small = any(max(-low, high) < _EXACT_IN_DOUBLE for low, high in spans)
    return small and all(fits(span, common(left, right)) for span in spans)


def extreme(name: str, left: Code, right: Code) -> Code:
    """`min` or `max`."""
    _check(left, right)
    kind, bounds = unify(left.type, right.type), None
    left, right = balanced(left, right, kind)
    if is_whole(kind):
        low, high = map(min if name == "min" else max, left.span, right.span, strict=True)
        bounds = low, high
    return call(name, [left, right], kind, held=common(left, right), bounds=bounds)


def choice(test: Code, yes: Code | None, no: Code, kind: Type) -> Code:
    """`yes if test else no`. Without `yes` it is `test or no`, and works out `test` only once."""
    first, held, bounds = yes or test, kind, None
    if is_number(kind):
        first, no = balanced(first, no, kind)
        held = first.held if first.held == no.held else common(first, no)
        if is_whole(kind):
            bounds = min(first.span[0], no.span[0]), max(first.span[1], no.span[1])
    start = f"{test.at(OR)} ? {first.at(OR)} :" if yes else f"{first.at(OR)} ?:"
    text = f"{start} {no.text}"
    return made_of([test, first, no], text, kind, held=held, level=CHOICE, bounds=bounds)
