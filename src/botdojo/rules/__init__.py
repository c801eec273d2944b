"""Games written as one rules file, and all that follows from one. See docs/rules.md.

A rules file imports the names below. They load on first use, since they bring in Numba.
"""

import importlib.util
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from botdojo.rules.toolkit import *  # noqa: F403


def __getattr__(name: str) -> object:
    if name.startswith("_") or importlib.util.find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)  # `from botdojo.rules import params` goes on to import it.
    return getattr(importlib.import_module(f"{__name__}.toolkit"), name)
