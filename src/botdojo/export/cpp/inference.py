"""The type of every expression in a kernel, as Numba infers it.

Numba's types belong to its own intermediate code. So each expression `e` is rewritten as
`probe(17, e)`, Numba types that copy of the function, and the type of each probe's argument is read
off. No machine code is made, since a call of another kernel is typed in the same way.
"""

import ast
import contextlib
import copy
from collections import defaultdict
from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba import types
from numba.core import compiler, errors, rewrites, ssa, typed_passes, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from botdojo.core.jit import is_kernel
from botdojo.export.cpp.simplify import Known, simplify
from botdojo.export.cpp.source import File, docstring_lines, tree_of

Type = Any
"""One of `numba.types`."""


@dataclass(eq=False)
class Typed:
    """A kernel for one list of argument types."""

    kernel: Any
    file: File
    tree: ast.FunctionDef
    notes: list[str]
    parameters: dict[str, Type]
    types: dict[ast.AST, Type]
    returns: Type


class _Probe(types.Callable, types.Dummy):  # type: ignore[misc]
    """A function that has a type and no code. This one returns its last argument."""

    def get_call_type(self, context: Any, arguments: Any, named: Any) -> Any:
        return typing.signature(arguments[-1], *arguments)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, signature: Any) -> Any:
        return self


_PROBE = _Probe("probe")


class KernelType(_Probe):
    """Stands for a kernel where Numba's own type would compile it."""

    def __init__(self, kernel: Any, inference: Inference) -> None:
        self.kernel, self.inference = kernel, inference
        super().__init__(f"kernel {kernel.__name__} {id(kernel)} {id(inference)}")

    def get_call_type(self, context: Any, arguments: Any, named: Any) -> Any:
        return typing.signature(self.inference.returns(self.kernel, arguments), *arguments)


def plain(kind: Type) -> Type:
    """Without the values that Numba knows of constants."""
    if isinstance(kind, types.BaseTuple):
        items = [plain(item) for item in kind]
        return types.BaseTuple.from_types(items, getattr(kind, "instance_class", None))
    return types.unliteral(kind)


def unify(*kinds: Type) -> Type:
    return kinds[0] if len(set(kinds)) == 1 else cpu_target.typing_context.unify_types(*kinds)


def signature_of(function: Any, *arguments: Type) -> Any:
    """The types that Numba converts an operator's arguments to, and that of its result."""
    context = cpu_target.typing_context
    return context.resolve_function_type(context.resolve_value_type(function), arguments, {})


class Inference:
    def __init__(self) -> None:
        cpu_target.target_context.refresh()
        self._typed: dict[Any, Typed | None] = {}
        self.namespaces: list[dict[str, Any]] = []
        """The globals of each kernel seen."""

    def type_of(self, value: Any) -> Type:
        return KernelType(value, self) if is_kernel(value) else numba.typeof(value)

    def typed(self, kernel: Any, arguments: tuple[Type, ...]) -> Typed:
        self.returns(kernel, arguments)
        typed = self._typed[kernel, tuple(map(plain, arguments))]
        assert typed
        return typed

    def returns(self, kernel: Any, arguments: tuple[Type, ...]) -> Type:
        key = kernel, (arguments := tuple(map(plain, arguments)))
        if key not in self._typed:
            self._typed[key] = None
            try:
                with global_compiler_lock:
                    self._typed[key] = self._infer(kernel, arguments)
            except BaseException:
                del self._typed[key]
                raise
        if typed := self._typed[key]:
            return typed.returns
        # It calls itself. Only Numba's whole compiler can tell what it then returns.
        real = tuple(numba.typeof(a.kernel) if isinstance(a, KernelType) else a for a in arguments)
        kernel.compile(real)
        return kernel.overloads[real].signature.return_type

    def _infer(self, kernel: Any, arguments: tuple[Type, ...]) -> Typed:
        function = kernel.py_func
        self.namespaces.append(function.__globals__)
        file, tree = tree_of(function)
        if kernel.targetoptions.get("fastmath") or kernel.locals:
            raise file.refusal(tree.lineno, "Leave out `fastmath` and `locals`: use @kernel.")
        notes = docstring_lines(tree.body[0])
        names = function.__code__.co_varnames[: len(arguments)]
        parameters = dict(zip(names, arguments, strict=True))
        simplify(function, file, tree, [n for n in names if parameters[n] == types.none])
        marker = _Marker(self, file)
        try:
            probed, returns = _run_numba(marker.marked(tree, names), arguments)
        except errors.NumbaError as error:
            where = getattr(error, "loc", None)
            line = where.line if where and where.filename == file.path else tree.lineno
            raise file.refusal(line, _first_lines(error)) from None
        if isinstance(returns, types.Optional):
            raise file.refusal(tree.lineno, "Return a value on every path, and never None.")
        return Typed(kernel, file, tree, notes, parameters, marker.types(probed), plain(returns))


def _run_numba(function: FunctionType, arguments: tuple[Type, ...]) -> tuple[Any, Type]:
    """Each probe's number and type, and the type of the result."""
    code = compiler.run_frontend(function)
    state = SimpleNamespace(func_ir=code, typemap=None, calltypes=None)
    rewrites.rewrite_registry.apply("before-inference", state)
    typemap, returns, calls, _ = typed_passes.type_inference_stage(
        cpu_target.typing_context,
        cpu_target.target_context,
        ssa.reconstruct_ssa(code),
        arguments,
        None,
    )
    made = (c for c in calls if getattr(c, "op", "") == "call" and typemap[c.func.name] == _PROBE)
    return [(typemap[c.args[0].name].literal_value, typemap[c.args[1].name]) for c in made], returns


def _first_lines(error: Exception) -> str:
    lines = [line.strip(" >") for line in str(error).splitlines() if line.strip()]
    return "Numba cannot compile it: " + " ".join(lines[:2])[:300]


class _Marker:
    """Makes the copy of a function in which each expression goes through a probe."""

    def __init__(self, inference: Inference, file: File) -> None:
        self._inference, self._file = inference, file
        self._globals: dict[str, Any] = {"__name__": __name__, "_probe": _typed_as(_PROBE)}
        self._marked: list[ast.AST] = []
        self._known: dict[ast.AST, Type] = {}

    def marked(self, tree: ast.FunctionDef, parameters: tuple[str, ...]) -> FunctionType:
        module: Any = ast.parse(f"def {tree.name}({', '.join(parameters)}): pass")
        ast.increment_lineno(module, tree.lineno - 1)
        module.body[0].body += self._copy(tree.body)
        exec(compile(ast.fix_missing_locations(module), self._file.path, "exec"), self._globals)
        function: FunctionType = self._globals[tree.name]
        return function

    def types(self, probed: list[tuple[int, Type]]) -> dict[ast.AST, Type]:
        """Python repeats some code, such as a loop's test, so one expression may have several."""
        found = defaultdict(list)
        for number, kind in probed:
            found[self._marked[number]].append(plain(kind))
        return self._known | {node: unify(*kinds) for node, kinds in found.items()}

    def _copy(self, node: Any, *, mark: bool = True, test: bool = False) -> Any:
        if isinstance(node, list):
            return [self._copy(item, test=test) for item in node]
        if isinstance(node, Known):
            return ast.copy_location(self._constant(node), node)
        if isinstance(node, ast.Raise):
            return ast.copy_location(ast.Raise(ast.Name("ValueError", ast.Load())), node)
        if not isinstance(node, ast.AST):
            return node
        twin: Any = copy.copy(node)
        joins = test and isinstance(node, ast.BoolOp)
        negates = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        for field, child in ast.iter_fields(node):
            is_index = field == "slice" and isinstance(child, ast.Tuple)
            is_test = field == "test" or joins or negates
            setattr(twin, field, self._copy(child, mark=not is_index, test=is_test))
        if isinstance(node, ast.BoolOp):  # Python would drop, untyped, what follows a constant.
            twin.values = [
                self._probed(new, old) if isinstance(old, Known) else new
                for new, old in zip(twin.values, node.values, strict=True)
            ]
        if isinstance(node, ast.If | ast.For | ast.While):
            twin.body = twin.body or [ast.Pass()]
        stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if not mark or joins or stored or not isinstance(node, ast.expr) or type(node) is ast.Slice:
            return twin
        return self._probed(twin, node)

    def _probed(self, twin: ast.expr, node: ast.expr) -> ast.expr:
        self._marked.append(node)
        arguments = [ast.Constant(len(self._marked) - 1), twin]
        return ast.copy_location(ast.Call(ast.Name("_probe", ast.Load()), arguments, []), node)

    def _constant(self, node: Known) -> ast.expr:
        value = node.value
        if is_kernel(value):
            self._known[node] = kind = self._inference.type_of(value)
            value = _typed_as(kind)
        elif not callable(value):
            self._known[node] = self._type_of_constant(node)
        if value is None or type(value) in (bool, int, float, str):
            return ast.Constant(value)
        self._globals[name := f"_k{len(self._globals)}"] = value
        return ast.Name(name, ast.Load())

    def _type_of_constant(self, node: Known) -> Type:
        with contextlib.suppress(ValueError, errors.NumbaError):
            if not isinstance(node.value, list | set | dict):
                return numba.typeof(node.value)
        reason = f"{node.name or node.value} is a {type(node.value).__name__}."
        raise self._file.refusal(node.lineno, f"{reason} Use a 64-bit number, a tuple or an array.")


def _typed_as(kind: Type) -> object:
    return SimpleNamespace(_numba_type_=kind)
