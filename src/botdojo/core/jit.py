"""The Numba set-up: decorators for compiled code, and the few primitives that Numba lacks.

| Decorator     | For                                                                         |
|---------------|-----------------------------------------------------------------------------|
| `@kernel`     | rules and hooks, called from compiled code                                  |
| `@inlined`    | a kernel in a measured inner loop; costs compile time at every call site    |
| `@generic`    | a kernel that takes other kernels as arguments                              |
| `@entry`      | what Python calls; cached on disk together with all that it calls           |
| `@threaded`   | an entry that lets other threads run meanwhile                              |
| `@allocating` | an entry that may create arrays, slice-assign and sort, as may its kernels  |

All but the last run without reference counting, so they get their memory from the caller. None
checks bounds unless `NUMBA_BOUNDSCHECK=1`. `NUMBA_DISABLE_JIT=1` runs them as plain Python.
"""

import time
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils, event
from numba.cpython.unicode import _get_code_point
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, is_jitted, overload

from botdojo.core import budget
from botdojo.core.jit_cache import CachedDispatcher

Record = Any
"""One element of a NumPy record array. Compiled code passes it by reference."""
Array = Any
"""A NumPy array whose type is fixed by the call that compiles the function."""

_COMMON = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel[F: Callable[..., Any]](function: F) -> F:
    return cast(F, numba.jit(function, _nrt=False, **_COMMON))


def inlined[F: Callable[..., Any]](function: F) -> F:
    return cast(F, numba.jit(function, _nrt=False, forceinline=True, **_COMMON))


def generic[F: Callable[..., Any]](function: F) -> F:
    # Inlining at Numba's own level is what lets the calling entry be cached, hooks and all.
    return cast(F, numba.jit(function, _nrt=False, inline="always", **_COMMON))


def entry[F: Callable[..., Any]](function: F) -> F:
    return _cached(function, _nrt=False)


def threaded[F: Callable[..., Any]](function: F) -> F:
    return _cached(function, _nrt=False, nogil=True)


def allocating[F: Callable[..., Any]](function: F) -> F:
    return _cached(function, _nrt=True)


def is_kernel(function: object) -> bool:
    return callable(function) if numba.config.DISABLE_JIT else is_jitted(function)


def _cached[F: Callable[..., Any]](function: F, **options: bool) -> F:
    if numba.config.DISABLE_JIT:
        return function
    return cast(F, CachedDispatcher(function, _COMMON | options))


def _compiled_as(plain: Callable[..., Any], compiled: Callable[..., Any]) -> None:
    """Make compiled code run `compiled` wherever it calls `plain`."""
    options = {"_nrt": False, "forceinline": True}
    overload(plain, jit_options=options, strict=False)(lambda *types: compiled)


_TIMESPEC = numba.types.CPointer(numba.int64)
_CLOCK = time.CLOCK_MONOTONIC
_clock_gettime = numba.types.ExternalFunction("clock_gettime", numba.int32(numba.int32, _TIMESPEC))


def _stack_timespec(typing_context: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(numba.int64), 2)

    return _TIMESPEC(), build


def _ctpop(typing_context: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), build


def _stack_record(typing_context: Any, dtype: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # `alloca_once` would store a zero aggregate, which for a large record takes LLVM minutes.
        with builder.goto_entry_block():
            pointer = builder.alloca(context.get_data_type(dtype.dtype))
        pointer.align = 16
        cgutils.memset(builder, pointer, context.get_constant(numba.intp, dtype.dtype.size), 0)
        return pointer

    return dtype.dtype(dtype), build


def _byte_pointer(typing_context: Any, record: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], cgutils.voidptr_t)

    return numba.types.CPointer(numba.uint8)(record), build


_new_timespec = intrinsic(_stack_timespec)
_new_record = intrinsic(_stack_record)
_first_byte = intrinsic(_byte_pointer)
_count_ones = intrinsic(_ctpop)


def _now_ns() -> Any:
    timespec = _new_timespec()
    _clock_gettime(_CLOCK, timespec)
    return timespec[0] * 1_000_000_000 + timespec[1]


def popcount(word: Any) -> int:
    """How many bits of an unsigned 64-bit word are set."""
    return int(word).bit_count()


def lowest_bit(word: Any) -> int:
    """The index of the lowest set bit of a non-zero unsigned 64-bit word."""
    return (int(word) & -int(word)).bit_length() - 1


def local(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record on the stack: a kernel's own working space, gone when the kernel returns."""
    return np.zeros(1, dtype)[0]


def bytes_of(record: Record) -> Array:
    """A record's own bytes, to read and write by index. They have no length and no bounds."""
    return np.frombuffer(memoryview(record), np.uint8)


def char_at(string: str, index: int) -> int:
    """The code of a character, which `ord(string[index])` would allocate to find."""
    return ord(string[index])


overload(local, jit_options={"_nrt": False}, strict=False, inline="always")(
    lambda dtype: lambda dtype: _new_record(dtype)
)
_compiled_as(bytes_of, lambda record: _first_byte(record))
_compiled_as(char_at, lambda string, index: numba.int64(_get_code_point(string, index)))
_compiled_as(budget.now_ns, _now_ns)
_compiled_as(popcount, lambda word: _count_ones(word))
_compiled_as(lowest_bit, lambda word: numba.int64(trailing_zeros(word)))

spend = inlined(budget.spend)
next_meter = kernel(budget.next_meter)


def watch_compiler(on_start: Callable[[], object], on_end: Callable[[], object]) -> None:
    """Call back when Numba starts, and stops, compiling or loading code."""

    class Watcher(event.Listener):  # type: ignore[misc]
        depth = 0

        def on_start(self, _: object) -> None:
            self.depth += 1
            if self.depth == 1:
                on_start()

        def on_end(self, _: object) -> None:
            self.depth -= 1
            if self.depth == 0:
                on_end()

    event.register("numba:compiler_lock", Watcher())
