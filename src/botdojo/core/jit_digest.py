"""A digest of all that Numba would compile into a function, read from the loaded objects.

That is its bytecode, the value of every global and closure cell that it reads, and the same for
every callee, wherever that lives. Comments, line numbers and paths are no part of it.
"""

import dis
import enum
import functools
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import imputils
from numba.core.typing import templates

_LIBRARIES = {"builtins", "enum", "llvmlite", "numba", "numpy", "typing"}
"""Packages whose code is named rather than read. The cache's key holds their versions."""
_LITERALS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...))
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


class Dependencies:
    """The functions that one function reaches, and the digest of them all."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._objects: list[object] = []
        self._numbers: dict[int, int] = {}
        self._lines: list[object] = []
        self._modules: dict[ModuleType, set[str]] = {}
        """Each module that the code holds, with the attributes already described."""
        self._names: set[str] = set()
        self._homes: set[str] = set()
        """The modules that define the functions and classes reached."""
        self._describe(function)
        self._follow()
        self._add_operators()
        self._follow()
        self.digest = hashlib.sha256(repr(self._lines).encode()).hexdigest()[:24]

    def __contains__(self, function: object) -> bool:
        return id(function) in self._numbers

    def places(self) -> list[object]:
        """The files and lines of the user's own functions, which the digest leaves out."""
        functions = (each for each in self._objects if isinstance(each, FunctionType))
        return [
            (each.__code__.co_filename, list(each.__code__.co_lines()))
            for each in functions
            if not (is_library(each.__module__) or is_ours(each.__module__))
        ]

    def _follow(self) -> None:
        """Describe each object that has only a number so far, and those that it leads to."""
        while len(self._lines) < len(self._objects):
            while len(self._lines) < len(self._objects):
                self._lines.append(self._contents(self._objects[len(self._lines)]))
            # Any function may be handed a module, so any name may be one of its attributes.
            for module, seen in list(self._modules.items()):
                if fresh := sorted(vars(module).keys() & self._names - seen):
                    seen.update(fresh)
                    self._number({name: vars(module)[name] for name in fresh})

    def _add_operators(self) -> None:
        """Add the extensions of operators, methods and casts, which no code calls by name."""
        self._number(
            [
                extension
                for extension in _extensions().get(None, ())
                if extension.module in self._homes or not is_ours(extension.module)
            ]
        )

    def _number(self, value: object) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return self._numbers[id(value)]

    def _describe(self, value: Any) -> object:
        """A value itself, or the number of an object that may be large or refer to itself."""
        if type(value) in _LITERALS or isinstance(value, np.number | np.bool_):
            return repr(value), type(value).__name__
        if isinstance(value, tuple):
            kind = self._number(type(value))
            return kind, [self._describe(item) for item in value]
        if isinstance(value, np.dtype):
            return repr(value)
        return self._number(value)

    def _contents(self, value: Any) -> object:
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, np.ndarray | np.generic):
            layout = (repr(value.dtype), value.shape, value.strides)
            return layout, hashlib.sha256(_without_padding(value)).hexdigest()
        if isinstance(value, ModuleType):
            if not is_library(value.__name__):
                self._modules[value] = set()
            return value.__name__
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, numba.types.Type):
            return describe_type(value)
        if isinstance(value, ir.Type | ir.Constant):
            return str(value)
        if isinstance(value, Mapping):
            return self._each(value.items())
        if isinstance(value, set | frozenset):
            return self._each(sorted(value, key=repr))
        if isinstance(value, list):
            return self._each(value)
        return self._instance(value)

    def _each(self, values: Iterable[object]) -> list[object]:
        return [self._describe(value) for value in values]

    def _function(self, function: FunctionType) -> object:
        cells = self._each(_closure(function))
        if is_library(function.__module__):
            return function.__module__, function.__qualname__, cells
        code, scope = _read_code(function.__code__), function.__globals__
        self._names |= code.names
        self._homes.add(function.__module__)
        values = self._each((name, scope[name]) for name in code.globals if name in scope)
        defaults = self._each((function.__defaults__, function.__kwdefaults__))
        extensions = self._each(_extensions().get(function, ()))
        return function.__module__, code.digest, cells, values, defaults, extensions

    def _class(self, kind: Any) -> object:
        members: list[object] = [getattr(kind, "_fields", None)]
        if not is_library(kind.__module__):
            self._homes.add(kind.__module__)
            members += [getattr(kind, "_field_defaults", None)]
        if issubclass(kind, enum.Enum):
            members += [(name, member.value) for name, member in kind.__members__.items()]
        if compiled := getattr(kind, "class_type", None):  # A jitclass.
            members += [dict(compiled.struct), compiled.jit_methods, compiled.jit_props]
            members += [compiled.jit_static_methods]
        return kind.__module__, kind.__qualname__, self._each(members)

    def _instance(self, value: Any) -> object:
        if isinstance(value, numba.core.dispatcher.Dispatcher):
            fixed = () if value._can_compile else tuple(value.signatures)
            options = sorted(value.targetoptions.items())
            return self._each((value.py_func, options, value.locals, fixed))
        if isinstance(value, functools.partial):
            return self._each((value.func, value.args, value.keywords))
        if callable(value) and hasattr(value, "__name__"):
            # An intrinsic, a ufunc, a builtin or a method.
            inner = (getattr(value, name, None) for name in ("__wrapped__", "__func__"))
            return value.__name__, getattr(value, "__module__", None), self._each(inner)
        if isinstance(value, _LITERALS) or not hasattr(value, "__dict__"):
            return self._number(type(value)), repr(value)
        public = {name: item for name, item in vars(value).items() if name != "__objclass__"}
        return self._number(type(value)), self._each(public.items())


def is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "botdojo"


def describe_type(kind: Any) -> object:
    """A Numba type's name, with the field names that it leaves out."""
    if isinstance(kind, numba.types.BaseTuple | tuple):
        return str(kind), getattr(kind, "fields", None), [describe_type(item) for item in kind]
    if isinstance(kind, numba.types.Dispatcher):
        return Dependencies(kind.dispatcher).digest
    return str(kind)


def _without_padding(array: Any) -> bytes:
    """The bytes of an array. Those between a record's fields may be anything, and are left out."""
    if array.dtype.names is None:
        return bytes(array.tobytes())
    return b"".join(_without_padding(array[name]) for name in array.dtype.names)


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # Not assigned yet.
            yield None


class _Code(NamedTuple):
    digest: str
    globals: tuple[str, ...]
    names: frozenset[str]
    """All that could be the name of an attribute."""


@functools.cache
def _read_code(code: CodeType) -> _Code:
    inner = [_read_code(value) for value in code.co_consts if isinstance(value, CodeType)]
    constants = [
        sorted(map(repr, value)) if isinstance(value, frozenset) else value
        for value in code.co_consts
        if not isinstance(value, CodeType)
    ]
    arguments = (code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames)
    body = (code.co_code, code.co_exceptiontable, code.co_names, constants)
    text = repr((code.co_qualname, arguments, body, [part.digest for part in inner]))
    read = {*_globals_read(code), *(name for part in inner for name in part.globals)}
    names = {*code.co_names, *(value for value in constants if isinstance(value, str))}
    names.update(*(part.names for part in inner))
    return _Code(hashlib.sha256(text.encode()).hexdigest(), tuple(sorted(read)), frozenset(names))


def _globals_read(code: CodeType) -> Iterator[str]:
    # `dis.get_instructions` would add a quarter of a second to each start of a large game.
    high = 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0


class _Extension(NamedTuple):
    """Something that `numba.extending` was told, by code other than Numba's own."""

    module: str
    implementation: FunctionType
    details: object


def _extensions() -> Mapping[object, list[_Extension]]:
    """By the Python function that each compiles, or under None if it extends anything else."""
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    lists = (*vars(typing).values(), *vars(lowering).values())
    return _find_extensions(sum(len(entries) for entries in lists if isinstance(entries, list)))


@functools.lru_cache(maxsize=1)
def _find_extensions(registered: int) -> Mapping[object, list[_Extension]]:
    found = defaultdict(list)
    for target, implementation, details in _registrations():
        # Numba wraps some of them in closures of its own.
        parts = (implementation, *_closure(implementation))
        modules = [part.__module__ for part in parts if isinstance(part, FunctionType)]
        if module := next((name for name in modules if not is_library(name)), None):
            named = isinstance(target, FunctionType) and not is_library(target.__module__)
            extension = _Extension(module, implementation, details if named else (target, details))
            found[target if named else None].append(extension)
    return dict(found)


def _registrations() -> Iterator[tuple[object, FunctionType, object]]:
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    for template in (*typing.functions, *typing.attributes):
        own = getattr(template, "_overload_func", None) or vars(template).get("generic")
        if isinstance(own, FunctionType):
            options = (getattr(template, "_attr", None), getattr(template, "_jit_options", None))
            yield getattr(template, "key", None), own, options
    for own, *target in (*lowering.functions, *lowering.getattrs, *lowering.setattrs):
        if isinstance(own, FunctionType):
            yield target[0], own, tuple(target[1:])
    for own, kinds in (*lowering.casts, *lowering.constants):
        if isinstance(own, FunctionType):
            yield None, own, kinds
