"""A C++ expression, with what must be known to combine it with others."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numba
import numpy as np
from numba import types

from botdojo.export.cpp.inference import Type
from botdojo.search import bitboard

BITS = numba.typeof(bitboard.EMPTY)
Bounds = tuple[int, int]

# C++'s order of precedence, loosest first.
CHOICE, OR, AND, BIT_OR, BIT_XOR, BIT_AND, EQUALS, LESS, SHIFT, SUM, PRODUCT, PREFIX, ATOM = range(
    13
)
_LEVELS = {
    **{"||": OR, "&&": AND, "|": BIT_OR, "^": BIT_XOR, "&": BIT_AND, "==": EQUALS, "!=": EQUALS},
    **dict.fromkeys(("<", "<=", ">", ">="), LESS),
    **{"<<": SHIFT, ">>": SHIFT, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "%": PRODUCT},
}

ANY_MEMORY, ITEMS = ".*", ".[]"
"""In `Code.reads`, beside `.field` and the names of variables."""


@dataclass(frozen=True)
class Code:
    """Its value is always the one that Numba works out, though its type in C++ may be another."""

    text: str
    type: Type
    """In Numba."""
    held: Type = None
    """In C++, if that differs."""
    level: int = ATOM
    bounds: Bounds | None = None
    """Of a whole number. The closer they are, the fewer casts and masks it needs."""
    reads: frozenset[str] = frozenset()
    writes: bool = False
    """Whether working it out changes a record or an array."""
    constant: bool = False
    """Of an array or a record: that its contents never change."""
    items: tuple[Code, ...] | None = None
    """Of a tuple that is written out."""

    def __post_init__(self) -> None:
        if self.held is None:
            object.__setattr__(self, "held", self.type)

    @property
    def span(self) -> Bounds:
        return self.bounds or limits(self.type)

    @property
    def reads_memory(self) -> bool:
        return any(token.startswith(".") for token in self.reads)

    def at(self, level: int) -> str:
        """Its text, in brackets if it binds more loosely than `level`."""
        return self.text if self.level >= level else f"({self.text})"


def made_of(parts: Iterable[Code], text: str, kind: Type, **details: Any) -> Code:
    """An expression that reads and writes all that its parts do."""
    parts = list(parts)
    reads = frozenset(details.pop("reads", ())).union(*(part.reads for part in parts))
    writes = details.pop("writes", False) or any(part.writes for part in parts)
    return Code(text, kind, reads=reads, writes=writes, **details)


def call(name: str, arguments: list[Code], kind: Type, **details: Any) -> Code:
    return made_of(arguments, f"{name}({', '.join(a.text for a in arguments)})", kind, **details)


def infix(left: Code, symbol: str, right: Code, kind: Type, **details: Any) -> Code:
    """Bracketed wherever a reader might doubt C++'s precedence, which is not Python's."""
    level = _LEVELS[symbol]
    clear = PREFIX if BIT_OR <= level <= BIT_AND or level == SHIFT else level + 1
    clear = SHIFT if level in (EQUALS, LESS) else EQUALS if level <= AND else clear
    chains = left.level == level and level not in (EQUALS, LESS)
    text = f"{left.text if chains else left.at(clear)} {symbol} {right.at(clear)}"
    return made_of([left, right], text, kind, level=level, **details)


def after(before: list[Code], code: Code) -> Code:
    """An expression that makes some assignments first."""
    if not before:
        return code
    whole = made_of(steps := [*before, code], f"({', '.join(s.text for s in steps)})", code.type)
    return replace(whole, held=code.held, bounds=code.bounds)


def member(owner: Code, name: str, kind: Type, **details: Any) -> Code:
    is_pointer = owner.level == PREFIX and owner.text[0] == "*" and owner.text[1:].isidentifier()
    text = f"{owner.text[1:]}->{name}" if is_pointer else f"{owner.at(ATOM)}.{name}"
    return made_of([owner], text, kind, constant=owner.constant, **details)


def is_whole(kind: Type) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def is_number(kind: Type) -> bool:
    return is_whole(kind) or isinstance(kind, types.Float)


def limits(kind: Type) -> Bounds:
    return (0, 1) if isinstance(kind, types.Boolean) else (kind.minval, kind.maxval)


def fits(bounds: Bounds, kind: Type) -> bool:
    return limits(kind)[0] <= bounds[0] and bounds[1] <= limits(kind)[1]


def widened(kind: Type) -> Type:
    """The type of a variable for such a number."""
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def number_name(kind: Type) -> str:
    if isinstance(kind, types.Integer):
        return f"{kind.name[0]}{kind.bitwidth}"
    return {"float32": "float", "float64": "double"}.get(kind.name, "bool")


def literal(value: Any, spelling: str = "") -> Code:
    """A number, in the base in which `spelling` has it."""
    kind = numba.typeof(value)
    if isinstance(kind, types.Boolean):
        return Code(str(bool(value)).lower(), kind, bounds=(int(value),) * 2)
    if isinstance(kind, types.Float):
        text = str(value) + "f" * (kind == types.float32)
        if not math.isfinite(value):
            name = '__builtin_nan("")' if math.isnan(value) else "__builtin_inf()"
            text = "-" * bool(value < 0) + (name if kind == types.float64 else f"float({name})")
        return Code(text, kind, level=PREFIX if text[0] == "-" else ATOM)
    value = int(value)
    if value == -(2**63):
        return Code("i64(1ULL << 63)", kind, bounds=(value, value))
    base = spelling[:2].lower()
    if base in ("0x", "0o", "0b") and spelling.replace("_", "").isalnum():
        text = spelling.replace("_", "").replace("0o", "0").replace("0O", "0")
    else:
        text = f"0x{value:X}" if value > 2**32 and value % 1000 else str(value)
    held = types.int32 if abs(value) < 2**31 else types.int64 if value < 2**63 else types.uint64
    return Code(
        text + _SUFFIXES[held], kind, held, PREFIX if value < 0 else ATOM, bounds=(value, value)
    )


_SUFFIXES = {types.int32: "", types.int64: "LL", types.uint64: "ULL"}


def held_as(code: Code, held: Type) -> Code:
    """Cast in C++. The caller knows that the value stays the same, or mends `type` and `bounds`."""
    if code.held == held:
        return code
    if code.text.isdigit() and code.bounds and held in _SUFFIXES:
        return replace(code, text=code.text + _SUFFIXES[held], held=held)
    if code.text.isdigit() and code.bounds and isinstance(held, types.Float):
        return replace(literal(getattr(np, held.name)(code.bounds[0])), type=code.type)
    return replace(code, text=f"{number_name(held)}({code.text})", held=held, level=ATOM)


def converted(code: Code, kind: Type) -> Code:
    """A number as Numba converts it to another type."""
    if is_whole(code.type) and is_whole(kind) and fits(code.span, kind):
        return replace(code, type=kind, bounds=code.span)
    if code.type == kind:
        return code
    return replace(held_as(code, kind), type=kind, bounds=None)
