"""Names in C++: Python's own, wherever C++ allows them."""

import itertools
import keyword
from collections.abc import Container, Iterable

_KEYWORDS = """
    alignas alignof and_eq asm auto bitand bitor bool case catch char char16_t char32_t compl const
    const_cast constexpr decltype default delete do double dynamic_cast enum explicit export extern
    false float friend goto inline int linux long mutable namespace new noexcept not_eq nullptr
    operator or_eq private protected public register reinterpret_cast short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true typedef typeid
    typename typeof union unix unsigned using virtual void volatile wchar_t xor xor_eq INLINE
"""
_HELPERS = """
    bot i8 i16 i32 i64 u8 u16 u32 u64 View Row Array Range Bits Packed abs_int
    floor_div floor_mod word_div word_mod float_div float_mod zeroed min max raised
"""

RESERVED = frozenset([*_KEYWORDS.split(), *keyword.kwlist, *_HELPERS.split()])
"""Names that not even a local variable may have."""


def spelled(name: str, taken: Container[str] = RESERVED) -> str:
    """C++ keeps leading underscores for itself, and Python needs them only for privacy."""
    bare = name.lstrip("_")
    bare = bare if bare.isidentifier() else "_" + bare
    return bare + "_" * (bare in taken)


def first_free(wishes: Iterable[str], taken: Container[str]) -> str:
    """The first wish that is free, or else the first with a number."""
    names = [spelled(wish) for wish in wishes]
    numbered = (f"{names[0].rstrip('_')}_{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain(names, numbered) if name not in taken)


def type_name(name: str) -> str:
    """`MOVE_LIST` as `MoveList`."""
    return "".join(word.capitalize() for word in name.split("_")) or "Record"
