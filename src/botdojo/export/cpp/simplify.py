"""The first pass over a kernel: refuse what is outside the subset, and settle what is constant.

Afterwards every name is a local variable or a `Known`, no branch has a constant condition, calls
have only positional arguments, and `x += y` is an `Update`.
"""

import ast
import copy
import inspect
from collections.abc import Collection
from types import FunctionType, ModuleType
from typing import Any

from botdojo.core.jit import is_kernel
from botdojo.export.cpp import library
from botdojo.export.cpp.source import File, Namespace, Untranslatable, docstring_lines, scope_of


class Known(ast.expr):
    """A global, a closure's variable, or an attribute of one: Numba freezes them all."""

    value: Any
    name: str
    """Empty for a value that has no name, such as an argument's default."""
    namespace: Namespace


class Update(ast.Assign):
    """`x += y`, as `x = x + y`."""


_LOOP = "Write a `for` loop over an array that is in a record, or in the bot's memory."
_INSTEAD: dict[type[ast.AST], str] = {
    ast.List: "Lists are not translated. Write a tuple, or use an array in a `local` record.",
    ast.Dict: "Dictionaries are not translated. Use an array in the bot's memory.",
    ast.Set: "Sets are not translated. Write a tuple, or use the bits of an integer.",
    ast.ListComp: _LOOP,
    ast.GeneratorExp: _LOOP,
    ast.SetComp: _LOOP,
    ast.DictComp: _LOOP,
    ast.Try: "Exceptions cannot be caught. Test for the trouble with `if`.",
    ast.With: "`with` is not translated. Keep plain Python out of the turn.",
    ast.Match: "Write `if` and `elif`.",
    ast.Lambda: "Make it a kernel of its own.",
    ast.FunctionDef: "Make it a kernel of its own, outside this one.",
    ast.Yield: "Write the values into an array, and return how many there are.",
    ast.Starred: "Name each item.",
    ast.NamedExpr: "Assign it on a line of its own.",
    ast.JoinedStr: "Write the parts with `write_text` and `write_int`.",
    ast.Global: "Keep what changes in the bot's memory.",
    ast.Nonlocal: "Keep what changes in the bot's memory.",
    ast.Delete: "Leave it out.",
    ast.Import: "Import at the top of the file.",
    ast.ImportFrom: "Import at the top of the file.",
}


def known(value: Any, at: ast.AST, name: str = "", namespace: Namespace | None = None) -> Known:
    node = ast.copy_location(Known(), at)
    node.value, node.name, node.namespace = value, name, namespace or {}
    return node


def simplify(
    function: FunctionType, file: File, tree: ast.FunctionDef, absent: Collection[str]
) -> None:
    """Change `tree` in place. `absent` names the parameters that are given `None`."""
    try:
        if tree.args.vararg or tree.args.kwarg:
            raise Untranslatable("Give each parameter a name, without * or **.")
        tree.body = _Simplifier(function, absent).block(tree.body)
    except Untranslatable as reason:
        raise file.refusal(getattr(reason.node, "lineno", tree.lineno), reason) from None


class _Simplifier(ast.NodeTransformer):
    def __init__(self, function: FunctionType, absent: Collection[str]) -> None:
        self.function = function
        self.scope = scope_of(function) | dict.fromkeys(absent)
        code = function.__code__
        self.locals = {*code.co_varnames, *code.co_cellvars} - set(absent)

    def visit(self, node: ast.AST) -> Any:
        try:
            if type(node) in _INSTEAD:
                raise Untranslatable(_INSTEAD[type(node)])
            return super().visit(node)
        except Untranslatable as reason:
            reason.node = reason.node or node
            raise

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for statement in statements:
            if not (docstring_lines(statement) or isinstance(statement, ast.Pass) or ends(kept)):
                simple = self.visit(statement)
                kept += simple if isinstance(simple, list) else [simple]
        return kept

    def condition(self, node: ast.expr) -> ast.expr:
        """An expression of which only the truth matters: a `Known` if that is settled."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                node.operand = inner = self.condition(operand)
                return known(not inner.value, node) if isinstance(inner, Known) else node
            case ast.BoolOp(op, values):
                decisive, node.values = isinstance(op, ast.Or), []
                for value in map(self.condition, values):
                    if not isinstance(value, Known) or value.value == decisive:
                        node.values.append(value)
                        if isinstance(value, Known):
                            break
                if len(node.values) > 1:
                    return node
                return node.values[0] if node.values else known(not decisive, node)
        test: ast.expr = self.visit(node)
        return known(bool(test.value), node) if isinstance(test, Known) else test

    def visit_Constant(self, node: ast.Constant) -> Known:
        return known(node.value, node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.locals:
            return node
        if node.id not in self.scope or isinstance(node.ctx, ast.Store):
            raise Untranslatable(f"{node.id} is not defined here.")
        return known(self.scope[node.id], node, node.id, self.function.__globals__)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        node.value = owner = self.visit(node.value)
        if isinstance(owner, Known) and isinstance(owner.value, ModuleType | tuple | type):
            if not hasattr(owner.value, node.attr):
                raise Untranslatable(f"{owner.name} has no {node.attr}.")
            namespace = vars(owner.value) if isinstance(owner.value, ModuleType) else {}
            return known(getattr(owner.value, node.attr), node, node.attr, namespace)
        return node

    def visit_BinOp(self, node: ast.BinOp | ast.UnaryOp) -> ast.AST:
        """Python works out arithmetic on literals, in its own way, before Numba sees it."""
        if all(isinstance(n, ast.Constant) or not hasattr(n, "id") for n in ast.walk(node)):
            try:
                return known(eval(compile(ast.Expression(node), "", "eval"), {}), node)
            except ArithmeticError:
                pass
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        return self.condition(node) if isinstance(node.op, ast.Not) else self.visit_BinOp(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if isinstance(node.ops[0], ast.Is | ast.IsNot):
            absent = [isinstance(side, Known) and side.value is None for side in sides]
            if len(sides) > 2 or not any(absent):
                raise Untranslatable("`is` may only compare with None. Write `==`.")
            return known(all(absent) == isinstance(node.ops[0], ast.Is), node)
        values = [side.value for side in sides if isinstance(side, Known)]
        if len(values) == len(sides) == 2 and type(node.ops[0]) in library.COMPARISONS:
            return known(bool(library.COMPARISONS[type(node.ops[0])][1](*values)), node)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        node.test = test = self.condition(node.test)
        if isinstance(test, Known):
            return self.visit(node.body if test.value else node.orelse)
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute | ast.Name):
            node.func = self.visit(node.func)
        if isinstance(node.func, ast.Attribute):
            raise Untranslatable(f"The method {node.func.attr} is not translated. Write a loop.")
        callee = node.func.value if isinstance(node.func, Known) else None
        has_signature = is_kernel(callee) or library.is_named_tuple(callee)
        if isinstance(node.func, Known) and not has_signature:
            library.check(callee, node.func.name)
        node.args = [self.visit(argument) for argument in node.args]
        if has_signature:
            self._bind(node, getattr(callee, "py_func", callee))
        elif node.keywords:
            raise Untranslatable("Give these arguments by position, not by name.")
        return node

    def _bind(self, node: ast.Call, callee: Any) -> None:
        named = {str(keyword.arg): self.visit(keyword.value) for keyword in node.keywords}
        try:
            bound = inspect.signature(callee).bind(*node.args, **named)
        except TypeError as error:
            raise Untranslatable(f"{callee.__name__}: {error}.") from None
        bound.apply_defaults()
        values = bound.arguments.values()
        node.args = [one if isinstance(one, ast.expr) else known(one, node) for one in values]
        node.keywords = []

    def visit_If(self, node: ast.If) -> Any:
        node.test = test = self.condition(node.test)
        if isinstance(test, Known):
            return self.block(node.body if test.value else node.orelse)
        node.body, node.orelse = self.block(node.body), self.block(node.orelse)
        return node

    def visit_Assert(self, node: ast.Assert) -> Any:
        failure = ast.copy_location(ast.Raise(), node)
        test = ast.copy_location(ast.UnaryOp(ast.Not(), node.test), node)
        return self.visit(ast.copy_location(ast.If(test, [failure], []), node))

    def visit_Raise(self, node: ast.Raise) -> ast.Raise:
        return node

    def visit_While(self, node: ast.While) -> Any:
        node.test = test = self.condition(node.test)
        if isinstance(test, Known) and not test.value:
            return []
        return self._loop(node)

    def visit_For(self, node: ast.For) -> Any:
        match node.iter:
            case ast.Call(ast.Name("enumerate" | "zip" as name), sequences, []):
                _by_index(node, name, sequences)
                self.locals.add(node.target.id)  # type: ignore[attr-defined]
        node.target, node.iter = self.visit(node.target), self.visit(node.iter)
        return self._loop(node)

    def _loop(self, node: ast.For | ast.While) -> ast.stmt:
        if node.orelse:
            raise Untranslatable("A loop's `else` is not translated. Set a flag, or return early.")
        node.body = self.block(node.body)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None:
            return []
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        before = copy.deepcopy(node.target)
        before.ctx = ast.Load()
        value = ast.copy_location(ast.BinOp(before, node.op, node.value), node)
        return self.generic_visit(ast.copy_location(Update([node.target], value), node))


def ends(block: list[ast.stmt]) -> bool:
    """Whether what follows these statements cannot be reached."""
    match block[-1:]:
        case [ast.Return() | ast.Raise() | ast.Break() | ast.Continue()]:
            return True
        case [ast.If(_, body, orelse)]:
            return ends(body) and ends(orelse)
        case [ast.While(Known(), body)]:
            return not _breaks(body)
    return False


def _breaks(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(s, ast.Break) or (isinstance(s, ast.If) and _breaks(s.body + s.orelse))
        for s in block
    )


def _by_index(loop: ast.For, name: str, sequences: list[ast.expr]) -> None:
    """Turn a loop over `enumerate` or `zip` into one over `range`."""
    inside = [node for sequence in sequences for node in ast.walk(sequence)]
    assigned = {
        node.id
        for node in ast.walk(loop)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    varies = any(isinstance(n, ast.Call) or getattr(n, "id", "") in assigned for n in inside)
    if varies or (name == "enumerate" and len(sequences) != 1):
        raise Untranslatable(f"Loop over `range(len(...))` here, and not over `{name}`.")
    texts, index = [ast.unparse(sequence) for sequence in sequences], f"at_{loop.lineno}"
    items = [index] * (name == "enumerate") + [f"{text}[{index}]" for text in texts]
    lengths = ", ".join(f"len({text})" for text in texts)
    count = f"min({lengths})" if len(texts) > 1 else lengths
    header = f"for {index} in range({count}): {ast.unparse(loop.target)} = {', '.join(items)},"
    plain: Any = ast.parse(header).body[0]
    for node in ast.walk(plain):
        ast.copy_location(node, loop.target)
    loop.target, loop.iter, loop.body = plain.target, plain.iter, plain.body + loop.body
