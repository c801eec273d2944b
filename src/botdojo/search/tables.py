"""Constant tables that a kernel works out, so that an exported bot can make them as it starts.

    @kernel
    def _distance(cell, other):
        return abs(cell % WIDTH - other % WIDTH) + abs(cell // WIDTH - other // WIDTH)

    DISTANCES = tabulate(_distance, "i1", CELLS, CELLS)

Any other global array is written into the exported file number by number.
"""

import itertools
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from botdojo.core.jit import Array
from botdojo.search.bitboard import BITBOARD, table

_MADE: list[tuple[Array, Callable[..., Any]]] = []


def tabulate(kernel: Callable[..., Any], dtype: Any, *shape: int) -> Array:
    """The array whose entry `[i, j]` is `kernel(i, j)`: a number, or for `BITBOARD` a bitboard.

    The kernel may read earlier tables. It runs as plain Python, so importing compiles nothing.
    """
    plain = _as_python(kernel)
    with np.errstate(over="ignore"):  # Words wrap, as they do in compiled code.
        values = [*itertools.starmap(plain, itertools.product(*map(range, shape)))]
    array = (table(values) if dtype is BITBOARD else np.array(values, dtype)).reshape(shape)
    _MADE.append((array, kernel))
    return array


def maker_of(array: Array) -> Callable[..., Any] | None:
    """The kernel that an array was tabulated from, if it was."""
    return next((kernel for made, kernel in _MADE if made is array), None)


def _as_python(value: Any) -> Any:
    """A kernel as a plain function that calls plain functions. Any other value is left as it is."""
    if not hasattr(value, "py_func"):
        return value
    code, scope = value.py_func.__code__, value.py_func.__globals__
    names = {name: _as_python(scope[name]) for name in code.co_names if name in scope}
    return FunctionType(code, names, closure=value.py_func.__closure__)
