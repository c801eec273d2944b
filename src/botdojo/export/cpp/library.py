"""The functions and operators, other than kernels, that translated code may use."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from botdojo.core import budget, jit, text
from botdojo.export.cpp.source import Untranslatable
from botdojo.search import bitboard, nodes

Operators = dict[type[ast.AST], tuple[str, Callable[..., Any]]]

BINARY: Operators = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
}
COMPARISONS: Operators = {
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
}
UNARY: Operators = {
    ast.USub: ("-", operator.neg),
    ast.UAdd: ("+", operator.pos),
    ast.Invert: ("~", operator.invert),
}


@jit.kernel
def send(reply: jit.Record) -> None:
    """In C++, writes a `TEXT` to the standard output and empties it."""
    reply["size"] = 0


class Primitive(NamedTuple):
    """A function that the prelude has under the same name."""

    writes: bool = False
    bounds: tuple[int, int] | None = None


PRIMITIVES: dict[Any, Primitive] = {
    jit.popcount: Primitive(bounds=(0, 64)),
    jit.lowest_bit: Primitive(bounds=(0, 64)),
    jit.bytes_of: Primitive(),
    jit.char_at: Primitive(),
    budget.now_ns: Primitive(),
    text.wait_for_input: Primitive(writes=True),
    send: Primitive(writes=True),
    bitboard.load: Primitive(),
    bitboard.store: Primitive(writes=True),
    bitboard.only: Primitive(),
    bitboard.has: Primitive(),
    bitboard.count: Primitive(bounds=(0, bitboard.SIZE)),
    bitboard.first: Primitive(bounds=(0, bitboard.SIZE)),
    bitboard.last: Primitive(bounds=(-1, bitboard.SIZE)),
    bitboard.rest: Primitive(),
}

CASTS = {int, float, bool, np.bool_, np.float32, np.float64} | {
    getattr(np, f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)
}

_SHARED = "sqrt exp expm1 log log1p log2 log10 sin cos tan sinh cosh tanh hypot copysign fabs"
_ROUNDING, _TESTS = "floor ceil trunc", "isnan isinf isfinite"
MATH: dict[Any, str] = {
    **{
        getattr(module, name): name
        for module in (math, np)
        for name in f"{_SHARED} {_ROUNDING} {_TESTS}".split()
    },
    **{getattr(math, name): name for name in ["erf", "erfc", "asin", "acos", "atan", "atan2"]},
    math.pow: "pow",
    np.rint: "rint",
    round: "rint",
}
"""By function of numbers, its name in C."""

_OTHERS = {len, range, min, max, abs, divmod, ord, jit.local, nodes.copy_record}
_INSTEAD = {
    "print": "The standard output is the contest's. Draw in `explain`, which is not exported.",
    **dict.fromkeys(
        ("zeros", "ones", "empty", "full", "array", "arange", "zeros_like", "empty_like"),
        "Nothing is allocated in a turn. Use `local(RECORD)`, or an array in the bot's memory.",
    ),
    **dict.fromkeys(
        ("random", "rand", "randint", "randrange", "choice", "shuffle", "uniform"),
        "Use `below(rng, n)` or `uniform(rng)`, which give the same numbers in both languages.",
    ),
}


def is_named_tuple(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def check(function: Any, name: str) -> None:
    """Refuse a call of anything but a kernel that is not listed here."""
    if not (callable(function) and any(function in t for t in (PRIMITIVES, CASTS, MATH, _OTHERS))):
        instead = _INSTEAD.get(name, "Write it out as a function with @kernel above it.")
        raise Untranslatable(f"{name} is not translated. {instead}")
