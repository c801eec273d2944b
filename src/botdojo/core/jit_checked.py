"""`@checked`: an entry in which a mistake raises an error at its line instead of doing harm.

Every kernel that it reaches is compiled again, apart from its fast twin, with tests for an index
out of range, a division by zero, a number too large for its field, and a loop or a recursion that
does not end. Numba's own `boundscheck` tells neither the line nor the index.
"""

import functools
import inspect
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, cast

import numba
import numpy as np
from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import (
    callconv,
    cgutils,
    compiler,
    compiler_machinery,
    cpu,
    ir,
    ir_utils,
    lowering,
    typed_passes,
    types,
)
from numba.core.dispatcher import Dispatcher

from botdojo.core import jit
from botdojo.core.jit_cache import CachedDispatcher
from botdojo.core.jit_digest import Dependencies, is_ours

MAX_LOOPS = 10**8
"""How often the loops of one call may go round."""
MAX_DEPTH = 2000
"""How many calls of itself a kernel may be inside."""

_OPTIONS = {"boundscheck": True, "error_model": "python", "forceinline": False}
_OWN_SOURCE = Path(__file__).read_bytes()
_RESULTS: dict[object, tuple[Any, str]] = {}
_WORKED_ON = ("constraint", "inst", "self")
"""What Numba's passes call the thing in hand."""
_WORD = llvm.IntType(64)
_SYMBOL = "botdojo_values_at_fault"
_values_at_fault = np.zeros(4, np.int64)
"""What compiled code leaves for the `{}` of its message, which is itself a constant."""
binding.add_symbol(_SYMBOL, _values_at_fault.ctypes.data)


def checked[F: Callable[..., Any]](function: F) -> F:
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = _CheckedDispatcher(
        function, cast(Any, jit.entry(function)).targetoptions | _OPTIONS
    )
    dispatcher._compiler.pipeline_class = _Compiler
    return cast(F, dispatcher)


class _CheckedDispatcher(CachedDispatcher):
    def _folder(self, dependencies: Dependencies) -> Path:
        """Its errors name lines, so code that has only moved is compiled again too."""
        folder = super()._folder(dependencies)
        places = repr(dependencies.places()).encode() + _OWN_SOURCE
        return folder.with_name(f"{folder.name}-{zlib.crc32(places):08x}")


class KernelError(Exception):
    """A mistake that checked code met. Its arguments are a message, a file and a line."""

    def __init__(self, message: str, file: str, line: int) -> None:
        super().__init__(message.format(*_values_at_fault))
        self.file, self.line = file, line


class CompileError(Exception):
    """Numba's `cause` for refusing a user's function, and the line in it if that is known."""

    def __init__(self, cause: Exception, function: Any, line: int | None = None) -> None:
        self.cause, self.function, self.line = cause, function, line


def must_return_a_number(kernel: Any, *, whole: bool) -> None:
    """Have checked code refuse this kernel if it can return anything else."""
    kinds = (numba.types.Integer, numba.types.Boolean) + (() if whole else (numba.types.Float,))
    _RESULTS[getattr(kernel, "py_func", kernel)] = kinds, "a whole number" if whole else "a number"


def _line_of(error: Exception, code: CodeType) -> int | None:
    """Where the error says, or else at what the compiler was working on when it was raised."""
    frames = [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)]
    subjects = [error, *(frame.get(name) for frame in frames[::-1] for name in _WORKED_ON)]
    places = (vars(subject).get("loc") for subject in subjects if hasattr(subject, "__dict__"))
    return next((at.line for at in places if at and at.filename == code.co_filename), None)


@functools.cache
def _twin(kernel: Any) -> Any:
    # With no wrapper for Python to call, a small kernel compiles in half the time.
    options = kernel.targetoptions | _OPTIONS | {"no_cpython_wrapper": True}
    return numba.jit(kernel.py_func, pipeline_class=_Compiler, **options)


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _CallTwins(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Replaces each kernel that a function names with its checked twin."""

    _name = "call_checked_twins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        for block in code.blocks.values():
            for assign in block.find_insts(ir.Assign):
                if isinstance(named := _named_object(code, assign.value), Dispatcher):
                    assign.value = ir.Global(named.py_func.__name__, _twin(named), assign.loc)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _named_object(code: Any, value: Any) -> object:
    """What a global, a closure's variable or `module.name` stands for; otherwise None."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = _named_object(code, ir_utils.guard(ir_utils.get_definition, code, value.value))
        return getattr(owner, value.attr, None) if inspect.ismodule(owner) else None
    return None


class _LocatedErrors(callconv.CPUCallConv):  # type: ignore[misc]
    """Turns whatever compiled code raises into a `KernelError` at the line being lowered."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.lower = context.lower

    def return_user_exc(
        self, builder: Any, kind: Any, exc_args: Any = None, *place: Any, **named: Any
    ) -> None:
        if builder is not self.lower.builder:  # One of Numba's own helpers, which all code shares.
            super().return_user_exc(builder, kind, exc_args, *place, **named)
            return
        words = " ".join(map(str, exc_args or ())).replace("{", "{{").replace("}", "}}")
        message, values = words or f"{kind.__name__} is raised here", []
        if kind is IndexError and (index := self.lower.index_being_read()):
            message, values = index
        self.fail(builder, message, values)

    def fail(self, builder: Any, message: str, values: list[Any]) -> None:
        slots = builder.module.globals.get(_SYMBOL) or llvm.GlobalVariable(
            builder.module, llvm.ArrayType(_WORD, len(_values_at_fault)), _SYMBOL
        )
        for slot, value in enumerate(values):
            builder.store(value, cgutils.gep_inbounds(builder, slots, 0, slot))
        place = self.lower.loc
        super().return_user_exc(builder, KernelError, (message, place.filename, place.line))


class _Context(cpu.CPUContext):  # type: ignore[misc]
    call_conv = property(_LocatedErrors)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self.context.__class__, self.context.lower = _Context, self  # It is this lowering's copy.
        self.context.error_model = callconv.PythonErrorModel(self.call_conv)
        self._instruction: Any = None
        loops = ir_utils.compute_cfg_from_blocks(self.func_ir.blocks).loops()
        self._loop_places = {
            id(self.blocks[head]): min(
                (self.blocks[label].terminator.loc for label in loop.body), key=lambda at: at.line
            )
            for head, loop in loops.items()
        }
        self._depth = cgutils.add_global_variable(self.module, _WORD, "depth")
        self._depth.linkage, self._depth.initializer = "internal", _WORD(0)

    def pre_lower(self) -> None:
        super().pre_lower()
        self._rounds = cgutils.alloca_once_value(self.builder, _WORD(0))

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if id(block) in self._loop_places:
            self.loc = self._loop_places[id(block)]
            self._count(self._rounds, MAX_LOOPS, "this loop does not end")

    def lower_inst(self, instruction: Any) -> Any:
        self._instruction = instruction
        if isinstance(instruction, ir.SetItem | ir.StaticSetItem):
            self._check_that_it_fits(instruction)
        return super().lower_inst(instruction)

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        self._count(self._depth, MAX_DEPTH, "this recursion does not end")
        result = super()._lower_call_RecursiveCall(*call)
        self.builder.store(self.builder.sub(self.builder.load(self._depth), _WORD(1)), self._depth)
        return result

    def _count(self, counter: Any, limit: int, message: str) -> None:
        count = self.builder.add(self.builder.load(counter), _WORD(1))
        self.builder.store(count, counter)
        with cgutils.if_unlikely(self.builder, self.builder.icmp_signed(">", count, _WORD(limit))):
            self.builder.store(_WORD(0), counter)
            self.call_conv.fail(self.builder, message, [])

    def _check_that_it_fits(self, store: Any) -> None:
        """Only signed fields are checked: hashes and bitboards are meant to wrap."""
        target, source = self.typeof(store.target.name), self.typeof(store.value.name)
        is_record = isinstance(target, types.Record) and isinstance(store.index, str)
        field = target.typeof(store.index) if is_record else getattr(target, "dtype", None)
        if isinstance(source, types.Integer) and field in types.signed_domain - {types.int64}:
            value = self._as_word(self.loadvar(store.value.name), source)
            kept = self.builder.sext(self.builder.trunc(value, llvm.IntType(field.bitwidth)), _WORD)
            with cgutils.if_unlikely(self.builder, self.builder.icmp_signed("!=", kept, value)):
                self.call_conv.fail(
                    self.builder, f"{{}} does not fit in a field of {field}", [value]
                )

    def index_being_read(self) -> tuple[str, list[Any]] | None:
        """A message and its values, if the present instruction indexes by whole numbers."""
        access = self._instruction
        access = access.value if isinstance(access, ir.Assign) else access
        if isinstance(access, ir.SetItem | ir.StaticSetItem):
            array = access.target
        elif isinstance(access, ir.Expr) and access.op in ("getitem", "static_getitem"):
            array = access.value
        else:
            return None
        index = access.index if isinstance(access.index, ir.Var) else access.index_var
        if index is None:
            return None
        kind, value = self.typeof(index.name), self.loadvar(index.name)
        parts = [(value, kind)]
        if isinstance(kind, numba.types.BaseTuple):
            parts = list(zip(cgutils.unpack_tuple(self.builder, value), kind, strict=True))
        if len(parts) > len(_values_at_fault) or not all(
            isinstance(kind, types.Integer) for _, kind in parts
        ):
            return None
        shape = getattr(self.typeof(array.name), "shape", None)
        message = f"the index [{', '.join(['{}'] * len(parts))}] is out of range"
        message += f" for an array of shape {list(shape)}" if shape else ""
        return message, [self._as_word(*part) for part in parts]

    def _as_word(self, value: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, value, kind, types.int64)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "checked_lowering"
    lowering_class = _Lower


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        """Numba would wrap an error in a page for each caller. One of ours passes through them."""
        try:
            result = super().compile_extra(function)
        except CompileError:
            raise
        except Exception as error:
            if is_ours(function.__module__):
                raise
            raise CompileError(error, function, _line_of(error, function.__code__)) from None
        kinds, words = _RESULTS.get(function, (object, ""))
        if not isinstance(result.signature.return_type, kinds):
            found = str(result.signature.return_type).replace("none", "None")
            raise CompileError(TypeError(f"it must always return {words}, not {found}"), function)
        return result

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        kinds = [kind for kind, _ in pipeline.passes]
        pipeline.passes[kinds.index(typed_passes.NativeLowering)] = (_Lowering, "lower with checks")
        typing = kinds.index(typed_passes.NopythonTypeInference)
        pipeline.passes.insert(typing, (_CallTwins, "call checked twins"))
        pipeline.finalize()
        return [pipeline]
