"""Declaring the records that compiled code works on. This imports no Numba."""

from typing import cast

import numpy as np

wide = cast(type[int], np.int64)
"""Makes a constant or a narrow field a plain integer, so that a kernel is compiled only once."""


def record(**fields: object) -> np.dtype[np.void]:
    """An aligned record type. A field is a type, or (type, shape) for an array."""
    return np.dtype(list(fields.items()), align=True)
