"""One kernel as one C++ function."""

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING

from numba import types

from botdojo.export.cpp import structs
from botdojo.export.cpp.assignments import SHORT_LINE, Assignments
from botdojo.export.cpp.code import Bounds, Code, after, call, is_number, is_whole, widened
from botdojo.export.cpp.constants import string
from botdojo.export.cpp.expressions import Expressions
from botdojo.export.cpp.inference import Typed
from botdojo.export.cpp.scope import Scope, Variable
from botdojo.export.cpp.simplify import Known
from botdojo.export.cpp.source import Untranslatable, comment
from botdojo.export.cpp.variables import Place, item_type

if TYPE_CHECKING:
    from botdojo.export.cpp.translator import Translator

INDENT = "    "


class FunctionWriter:
    def __init__(self, translator: Translator, typed: Typed) -> None:
        self._typed, self._structs = typed, translator.structs
        self._scope = Scope(typed, translator.structs)
        self._writer = Expressions(translator, typed, self._scope)
        self._results: list[Bounds] = []
        self._commented: set[int] = set()
        self._start: list[str] = []
        self.writes = False
        """Whether it changes a record or an array. Known after `body`."""
        void = typed.returns == types.none
        self.returns = "void" if void else self._structs.variable(typed.returns)
        self.parameters = ", ".join(map(self._parameter, self._scope.parameters()))

    @property
    def bounds(self) -> Bounds | None:
        """Of its result. Known after `body`."""
        if not self._results:
            return None
        return min(low for low, _ in self._results), max(high for _, high in self._results)

    def _parameter(self, variable: Variable) -> str:
        group = variable.group
        if variable.is_pointer:
            given = self._scope.new_name(f"given_{variable.name}")
            self._start.append(f"{variable.declaration} = &{given};")
            return f"{variable.type} {given}"
        unchanged = [g for g, v in self._scope.variables.items() if v is variable] == [group]
        if isinstance(group.type, types.BaseTuple) and unchanged and len(group.assignments) == 1:
            return f"const {variable.type}& {variable.name}"
        return variable.declaration

    def body(self) -> list[str]:
        lines = list(self._block(self._typed.tree.body, ()))
        return [INDENT + line for line in self._start + self._scope.temporaries] + lines

    def _block(self, body: list[ast.stmt], outer: Place) -> Iterator[str]:
        for index, node in enumerate(body):
            place = (*outer, index)
            try:
                lines = [*map(_unset, self._scope.declared_before(place))]
                above, beside = self._comments(node)
                own = list(self._statement(node, place))
            except Untranslatable as reason:
                reason.node = reason.node or node
                raise
            if beside and own:
                own[0] += f"  {comment(' '.join(beside))}"
            yield from (INDENT + line for line in [*map(comment, above), *lines, *own])

    def _comments(self, node: ast.stmt) -> tuple[list[str], list[str]]:
        if node.lineno in self._commented:
            return [], []
        self._commented.add(node.lineno)
        file, last = self._typed.file, None if hasattr(node, "body") else node.end_lineno
        return file.comments_above(node), file.comments_in(node.lineno, last)

    def _noted(self, code: Code) -> str:
        self.writes |= code.writes
        return code.text

    def _statement(self, node: ast.stmt, place: Place) -> Iterator[str]:
        match node:
            case ast.Assign():
                assignments = Assignments(self._writer, place)
                assignments.statement(node)
                self.writes |= assignments.writes
                yield from assignments.merged_lines()
            case ast.If():
                yield from self._if(node, place)
            case ast.While(test, body):
                header = f"while ({self._noted(self._writer.condition(test))})"
                yield from _braced(header, list(self._block(body, (*place, 0))))
            case ast.For():
                yield from self._for(node, place)
            case ast.Return(value):
                yield self._return(value)
            case ast.Expr(value):
                yield self._noted(self._writer.code(value)) + ";"
            case ast.Raise():
                message = string(f"{self._typed.tree.name} failed at line {node.lineno}")
                yield f"{self._scope.outside('fail')}({message});"
            case ast.Break() | ast.Continue():
                yield f"{type(node).__name__.lower()};"
            case _:
                raise Untranslatable(
                    "This kind of statement is not translated. See docs/export.md."
                )

    def _return(self, value: ast.expr | None) -> str:
        if value is None or (isinstance(value, Known) and value.value is None):
            return "return;"
        kind = self._typed.returns
        code = self._writer.passed(self._writer.code(value), kind)
        if is_whole(kind):
            self._results.append(code.span)
        text = self._noted(code)
        return f"return {text.removeprefix(self.returns) if code.items else text};"

    def _if(self, node: ast.If, place: Place) -> list[str]:
        header = f"if ({self._noted(self._writer.condition(node.test))})"
        body = list(self._block(node.body, (*place, 0)))
        other = list(self._block(node.orelse, (*place, 1)))
        if not other:
            is_last_of_chain = place[-2:] == (1, 0)
            return [f"{header} {{", *body, "}"] if is_last_of_chain else _braced(header, body)
        if len(node.orelse) == 1 and other[0].startswith(f"{INDENT}if ("):
            first, *rest = (line.removeprefix(INDENT) for line in other)
            return [f"{header} {{", *body, f"}} else {first}", *rest]
        return [f"{header} {{", *body, "} else {", *other, "}"]

    def _for(self, node: ast.For, place: Place) -> list[str]:
        source, item = self._items(node.iter)
        inside, target = (*place, 0, -1), node.target
        first = Assignments(self._writer, inside)
        group = self._scope.groups.get(target)
        variable = self._scope.variables.get(group) if group else None
        if variable and self._scope.declares(target, inside) and not variable.is_pointer:
            first.assign(target, item)
            declaration, first.lines = variable.declaration, []
        else:
            name = self._scope.new_name("each")
            first.assign(target, Code(name, item.type, item.held, bounds=item.bounds))
            declaration = f"{self._structs.variable(item.type)} {name}"
        self.writes |= first.writes
        body = [INDENT + line for line in first.lines] + list(self._block(node.body, (*place, 0)))
        return _braced(f"for ({declaration} : {self._noted(source)})", body)

    def _items(self, node: ast.expr) -> tuple[Code, Code]:
        """What a loop runs over, and what is known of an item."""
        kind, bounds = self._typed.types[node], None
        match node:
            case ast.Call(Known(value=function), given) if function is range:
                before, arguments = self._writer.in_order(list(map(self._writer.code, given)))
                source = after(before, call(self._scope.outside("range"), arguments, kind))
                if not all(is_whole(argument.type) for argument in arguments):
                    raise Untranslatable("Give `range` whole numbers.")
                bounds = _range_bounds([argument.span for argument in arguments])
            case _:
                source = self._writer.code(node)
                if structs.is_uniform(kind):
                    source = (
                        call(self._structs.variable(kind), [source], kind)
                        if source.reads
                        else source
                    )
                    if isinstance(node, Known) and is_whole(kind[0]):
                        bounds = int(min(node.value)), int(max(node.value))
                elif not (isinstance(kind, types.Array) and kind.ndim == 1):
                    raise Untranslatable("Loop over `range(len(...))`, and index it.")
        item = item_type(kind)
        return source, Code("", item, widened(item), bounds=bounds)


def _range_bounds(spans: list[Bounds]) -> Bounds | None:
    start, stop, step = ((0, 0), spans[0], (1, 1)) if len(spans) == 1 else [*spans, (1, 1)][:3]
    if step[0] > 0:
        return start[0], max(start[0], stop[1] - 1)
    return (min(stop[0] + 1, start[1]), start[1]) if step[1] < 0 else None


def _unset(variable: Variable) -> str:
    return f"{variable.declaration} = {'0' if is_number(variable.group.type) else '{}'};"


def _braced(header: str, body: list[str]) -> list[str]:
    """A short body that is one plain statement stays on the header's line."""
    only = body[0].strip() if len(body) == 1 else ""
    is_plain = only.endswith(";") and not only.startswith(("if (", "for (", "while ("))
    if is_plain and len(header + only) < SHORT_LINE:
        return [f"{header} {only}"]
    return [f"{header} {{", *body, "}"]
