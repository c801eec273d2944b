"""Statements that give records and arrays their contents. Large arrays are packed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from botdojo.core.jit import Array
from botdojo.export.cpp.code import literal
from botdojo.export.cpp.structs import field_name

_MOST_WRITTEN_OUT = 16
_BITS_A_CHARACTER = 15
_CHARACTERS_A_LINE = 2000
_FIRST_IDEOGRAPH, _IDEOGRAPHS, _FIRST_SYLLABLE = 0x3400, 0x6C00, 0xAC00
"""Chinese, and then Korean: letters that are one UTF-16 unit each, and that no editor changes."""

Path = tuple[str | None, ...]
"""From a variable to a number: a field's name, or None for an array's index."""


def filling(name: str, array: Array) -> Iterator[str]:
    """Lines that make a variable, which starts as zeros, equal to an array of any rank."""
    for path, numbers in _leaves(array, (None,) * array.ndim):
        used = numbers.view(f"u{numbers.itemsize}").ravel()
        if np.count_nonzero(used) <= _MOST_WRITTEN_OUT:
            for flat in np.flatnonzero(used):
                indices = iter(np.unravel_index(flat, numbers.shape))
                steps = (f".{step}" if step else f"[{next(indices)}]" for step in path)
                yield f"{name}{''.join(steps)} = {literal(numbers.flat[flat]).text};"
            continue
        loops, number = _loops(name, path)
        if np.all(used == used[0]):
            yield f"{loops}{number} = {literal(numbers.flat[0]).text};"
        else:
            text, low_bits = pack(numbers)
            starts = range(0, len(text), _CHARACTERS_A_LINE)
            yield "{"
            yield "    Packed weights = {"
            yield from (f'        u"{text[at : at + _CHARACTERS_A_LINE]}"' for at in starts)
            yield f"        , {low_bits}}};"
            yield f"    {loops}weights.read({number});"
            yield "}"


def _leaves(array: Array, path: Path) -> Iterator[tuple[Path, Array]]:
    if array.dtype.names is None:
        yield path, array
    for name in array.dtype.names or ():
        inner = (field_name(name), *(None,) * array.dtype[name].ndim)
        yield from _leaves(array[name], path + inner)


def _loops(name: str, path: Path) -> tuple[str, str]:
    loops, name = "", f"bot::{name}"
    for depth, step in enumerate(path):
        if step:
            name += f".{step}"
        else:
            loops, name = f"{loops}for (auto& item{depth} : {name}) ", f"item{depth}"
    return loops, name


def pack(numbers: Array) -> tuple[str, int]:
    """Rice codes of the numbers' bits, and how many low bits of each are written plainly."""
    signed = numbers.view(f"i{numbers.itemsize}").ravel().astype(np.int64)
    codes = (signed << 1 ^ signed >> 63).view(np.uint64)  # Small ones of either sign stay small.

    def cost(low_bits: int) -> Any:
        return (codes >> np.uint64(low_bits)).sum(dtype=float) + low_bits * len(codes)

    low_bits = min(range(64), key=cost)
    bits = "".join(
        "1" * (code >> low_bits) + "0" + f"{code:064b}"[64 - low_bits :] for code in codes.tolist()
    )
    bits += "0" * (-len(bits) % _BITS_A_CHARACTER)
    starts = range(0, len(bits), _BITS_A_CHARACTER)
    return "".join(_character(int(bits[at : at + _BITS_A_CHARACTER], 2)) for at in starts), low_bits


def _character(code: int) -> str:
    return chr(code + (_FIRST_IDEOGRAPH if code < _IDEOGRAPHS else _FIRST_SYLLABLE - _IDEOGRAPHS))
