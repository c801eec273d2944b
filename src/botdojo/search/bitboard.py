"""Sets of up to 192 cells as one integer, in Python and in compiled code alike.

In Python a bitboard is a plain `int`. In compiled code it is a 192-bit integer that lives in
three registers and knows `&`, `|`, `^`, `~`, `<<`, `>>`, `==` and truth, so one source serves both:

    reached |= (reached << 1 | reached >> 1) & load(state["floor"])

Records and tables hold bitboards as `BITBOARD` fields, through `load` and `store`. A constant that
compiled code reads must be wrapped in `Constant`. Python and entries cannot pass them to each other
except in such fields.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.imputils import lower_constant
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from botdojo.core.jit import Array, Record
from botdojo.core.records import record

SIZE = 192
BITBOARD = record(low="<u8", middle="<u8", high="<u8")

Bits = int


class Constant(int):
    """A bitboard that compiled code may read from a global."""


EMPTY: Bits = Constant(0)


class _BitsType(types.Type):  # type: ignore[misc]
    pass


_BITS = _BitsType("bitboard")
_WIDE, _WORD = ir.IntType(SIZE), ir.IntType(64)
_WORD_STARTS = range(0, SIZE, 64)
_WORD_MASK = 2**64 - 1

register_model(_BitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WIDE))
typeof_impl.register(Constant)(lambda value, context: _BITS)
lower_constant(_BitsType)(lambda context, builder, kind, value: _WIDE(int(value)))


def _emits[F: Callable[..., Any]](
    emit: Callable[..., Any], result: Any, *kinds: Any
) -> Callable[[F], F]:
    """Compile calls of a function, on arguments of these kinds, to what `emit` builds."""

    def typer(given: tuple[Any, ...]) -> Any:
        return result if all(map(isinstance, given, kinds, strict=True)) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        widened = (
            context.cast(builder, value, kind, types.int64)
            if isinstance(kind, types.Integer)
            else value
            for value, kind in zip(values, signature.args, strict=True)
        )
        return emit(builder, *widened)

    def register(function: F) -> F:
        by_arity = {1: lambda a: typer((a,)), 2: lambda a, b: typer((a, b))}
        type_callable(function)(lambda context: by_arity[len(kinds)])
        lower_builtin(function, *kinds)(lower)
        return function

    return register


def _register_operators() -> None:
    build = ir.IRBuilder
    for name, emit in (("and", build.and_), ("or", build.or_), ("xor", build.xor)):
        for spelling in (f"__{name}__", f"__i{name}__"):
            _emits(emit, _BITS, _BitsType, _BitsType)(getattr(operator, spelling))
    shift = (_BITS, _BitsType, types.Integer)
    _emits(lambda b, x, n: b.shl(x, b.zext(n, _WIDE)), *shift)(operator.lshift)
    _emits(lambda b, x, n: b.lshr(x, b.zext(n, _WIDE)), *shift)(operator.rshift)
    _emits(build.not_, _BITS, _BitsType)(operator.invert)
    test = (types.boolean, _BitsType)
    _emits(lambda b, x: b.icmp_unsigned("!=", x, _WIDE(0)), *test)(bool)
    _emits(lambda b, x: b.icmp_unsigned("==", x, _WIDE(0)), *test)(operator.not_)
    _emits(lambda b, x, y: b.icmp_unsigned("==", x, y), *test, _BitsType)(operator.eq)
    _emits(lambda b, x, y: b.icmp_unsigned("!=", x, y), *test, _BitsType)(operator.ne)


_register_operators()


def _emit_load(builder: Any, field: Any) -> Any:
    return builder.load(builder.bitcast(field, _WIDE.as_pointer()), align=8)


def _emit_store(builder: Any, field: Any, bits: Any) -> None:
    builder.store(bits, builder.bitcast(field, _WIDE.as_pointer()), align=8)


# A wide shift by a variable goes through memory, so these two work a word at a time.
def _emit_only(builder: Any, cell: Any) -> Any:
    bit, bits = builder.shl(_WORD(1), builder.and_(cell, _WORD(63))), _WIDE(0)
    for start in _WORD_STARTS:
        here = builder.icmp_unsigned("==", builder.and_(cell, _WORD(-64)), _WORD(start))
        word = builder.zext(builder.select(here, bit, _WORD(0)), _WIDE)
        bits = builder.or_(bits, builder.shl(word, _WIDE(start)))
    return bits


def _emit_has(builder: Any, bits: Any, cell: Any) -> Any:
    word = builder.trunc(bits, _WORD)
    for start in _WORD_STARTS[1:]:
        later = builder.trunc(builder.lshr(bits, _WIDE(start)), _WORD)
        word = builder.select(builder.icmp_unsigned(">=", cell, _WORD(start)), later, word)
    return builder.trunc(builder.lshr(word, builder.and_(cell, _WORD(63))), ir.IntType(1))


def _emit_first(builder: Any, bits: Any) -> Any:
    return builder.trunc(builder.cttz(bits, ir.IntType(1)(0)), _WORD)


def _emit_last(builder: Any, bits: Any) -> Any:
    return builder.sub(_WORD(SIZE - 1), builder.trunc(builder.ctlz(bits, ir.IntType(1)(0)), _WORD))


@_emits(_emit_load, _BITS, types.Record)
def load(field: Record) -> Bits:
    """The value of a `BITBOARD` field or table entry."""
    return int.from_bytes(field.tobytes(), "little")


@_emits(_emit_store, types.none, types.Record, _BitsType)
def store(field: Record, bits: Bits) -> None:
    field["low"], field["middle"], field["high"] = _words(bits)


@_emits(_emit_only, _BITS, types.Integer)
def only(cell: int) -> Bits:
    """The set of one cell."""
    return 1 << int(cell)


@_emits(_emit_has, types.boolean, _BitsType, types.Integer)
def has(bits: Bits, cell: int) -> bool:
    return bool(bits >> int(cell) & 1)


@_emits(lambda b, bits: b.trunc(b.ctpop(bits), _WORD), types.int64, _BitsType)
def count(bits: Bits) -> int:
    return bits.bit_count()


@_emits(_emit_first, types.int64, _BitsType)
def first(bits: Bits) -> int:
    """The lowest cell of a set that is not empty."""
    return (bits & -bits).bit_length() - 1


@_emits(_emit_last, types.int64, _BitsType)
def last(bits: Bits) -> int:
    """The highest cell of a set that is not empty."""
    return bits.bit_length() - 1


@_emits(lambda b, bits: b.and_(bits, b.sub(bits, _WIDE(1))), _BITS, _BitsType)
def rest(bits: Bits) -> Bits:
    """A set without its lowest cell. With `first`, it is how compiled code loops over a set."""
    return bits & (bits - 1)


def members(bits: Bits) -> Iterator[int]:
    """The cells of a set, lowest first. For Python only."""
    while bits:
        yield first(bits)
        bits = rest(bits)


def table(boards: Iterable[Bits]) -> Array:
    """Bitboards as an array, for compiled code to `load` from."""
    return np.array([_words(bits) for bits in boards], BITBOARD)


def _words(bits: Bits) -> tuple[int, int, int]:
    return bits & _WORD_MASK, bits >> 64 & _WORD_MASK, bits >> 128 & _WORD_MASK
