"""Calls: of kernels, of the prelude's primitives, and of the built-in functions."""

import ast
import functools
from typing import TYPE_CHECKING, Any

from numba import types

from botdojo.core import jit
from botdojo.export.cpp import arithmetic, library, structs
from botdojo.export.cpp.code import (
    ANY_MEMORY,
    BITS,
    CHOICE,
    PREFIX,
    Code,
    after,
    call,
    converted,
    held_as,
    is_number,
    is_whole,
    made_of,
    widened,
)
from botdojo.export.cpp.constants import string
from botdojo.export.cpp.inference import KernelType, Type, signature_of
from botdojo.export.cpp.simplify import Known
from botdojo.export.cpp.source import Untranslatable
from botdojo.search.nodes import copy_record

if TYPE_CHECKING:
    from botdojo.export.cpp.expressions import Expressions


def translate(writer: Expressions, node: ast.Call, kind: Type) -> Code:
    callee = writer.typed.types.get(node.func)
    if isinstance(callee, KernelType):
        function = callee.kernel
    elif isinstance(node.func, Known):
        function = node.func.value
    else:
        raise Untranslatable("Only a kernel may be called through a variable.")
    if function is jit.local:
        name = writer.scope.new_name("space")
        writer.scope.temporaries.append(f"{local_type(writer, node)} {name};")
        return Code(f"zeroed({name})", kind)
    arguments = [writer.code(argument) for argument in node.args]
    if library.is_named_tuple(function):
        return writer.tuple_of(arguments, kind)
    if function is ord and isinstance(node.args[0], Known):
        code = ord(node.args[0].value)
        return Code(string(chr(code), "'"), kind, types.int8, bounds=(code, code))
    before, arguments = writer.in_order(arguments)
    if function in library.PRIMITIVES:
        return after(before, _primitive(writer, function, arguments, kind))
    if jit.is_kernel(function):
        return after(before, _kernel(writer, function, arguments, kind))
    return after(before, _built_in(writer, function, arguments, kind))


def local_type(writer: Expressions, node: ast.expr) -> str | None:
    """The struct, if this is a call of `local`."""
    match node:
        case ast.Call(Known(value=jit.local), [dtype]):
            return writer.structs.stored(writer.typed.types[node], getattr(dtype, "name", ""))
    return None


def _effects(arguments: list[Code], writes: bool) -> dict[str, Any]:
    """A function can reach no memory but through its arguments."""
    reaches = not all(is_number(a.type) or a.type == BITS or a.constant for a in arguments)
    return {"reads": {ANY_MEMORY} if reaches else (), "writes": writes and reaches}


def _kernel(writer: Expressions, kernel: Any, arguments: list[Code], kind: Type) -> Code:
    function = writer.translator.function(kernel, tuple(argument.type for argument in arguments))
    given = [writer.passed(a, a.type) for a in arguments if not structs.is_static(a.type)]
    name, effects = writer.scope.outside(function.name), _effects(given, function.writes)
    return call(name, given, kind, held=widened(kind), bounds=function.bounds, **effects)


def _primitive(writer: Expressions, function: Any, arguments: list[Code], kind: Type) -> Code:
    if function is jit.bytes_of and not structs.has_c_layout(arguments[0].type.dtype):
        raise Untranslatable("This record is not aligned. Make it with `record(...)`.")
    primitive, name = library.PRIMITIVES[function], writer.scope.outside(function.__name__)
    effects = _effects(arguments, primitive.writes)
    return call(name, arguments, kind, bounds=primitive.bounds, **effects)


def _built_in(writer: Expressions, function: Any, arguments: list[Code], kind: Type) -> Code:
    first = arguments[0]
    if function is copy_record:
        text = f"{first.text} = {arguments[1].text}"
        return made_of(arguments, text, kind, level=CHOICE, writes=True)
    if function is len:
        is_text = first.type == types.unicode_type
        if isinstance(first.type, types.BaseTuple) and not structs.is_uniform(first.type):
            return Code(str(len(first.type)), kind, types.int32)
        return call("(i64)__builtin_strlen", [first], kind) if is_text else writer.length(first)
    if function is bool and first.type == BITS:
        return call("bool", arguments, kind)
    if not all(is_number(argument.type) for argument in arguments):
        raise Untranslatable(f"{function.__name__} is translated for numbers only. Write a loop.")
    if function in (min, max):
        name = function.__name__
        return functools.reduce(functools.partial(arithmetic.extreme, name), arguments)
    if function is divmod:
        if any(argument.writes for argument in arguments):
            raise Untranslatable("Assign divmod's arguments to variables first.")
        pair = [converted(argument, kind[0]) for argument in arguments]
        parts = [arithmetic.binary(op, *pair) for op in (ast.FloorDiv(), ast.Mod())]
        return writer.tuple_of(parts, kind)
    if function is abs:
        return arithmetic.absolute(first)
    if function in library.CASTS:
        return converted(first, kind)
    if function in library.MATH and not (function is round and len(arguments) > 1):
        return _math(function, arguments, kind)
    raise Untranslatable(f"This use of {function.__name__} is not translated. See docs/export.md.")


def _math(function: Any, arguments: list[Code], kind: Type) -> Code:
    name = library.MATH[function]
    if kind == types.boolean:
        return call(
            f"!!__builtin_{name}", [held_as(arguments[0], types.float64)], kind, level=PREFIX
        )
    if isinstance(kind, types.Float):
        return arithmetic.math_call(name, arguments, kind)
    (given,) = signature_of(function, arguments[0].type).args
    if is_whole(given):
        return converted(arguments[0], kind)
    return converted(arithmetic.math_call(name, arguments, given), kind)
