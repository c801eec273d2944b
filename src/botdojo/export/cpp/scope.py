"""The local names of one C++ function."""

import ast
from dataclasses import dataclass

from numba import types

from botdojo.export.cpp import names
from botdojo.export.cpp.code import PREFIX, Bounds, Code, held_as, is_number, is_whole, widened
from botdojo.export.cpp.inference import Type, Typed
from botdojo.export.cpp.source import Untranslatable
from botdojo.export.cpp.structs import Structs, holds_references, is_static
from botdojo.export.cpp.variables import PARAMETER, Group, Place, groups_of


@dataclass(eq=False)
class Variable:
    name: str
    group: Group
    """The first that it holds. Later ones of the same name and type reuse it."""
    type: str
    is_pointer: bool
    """A record that is not always the same one cannot be a reference."""

    @property
    def declaration(self) -> str:
        return f"{self.type[:-1]}* {self.name}" if self.is_pointer else f"{self.type} {self.name}"


class Scope:
    def __init__(self, typed: Typed, structs: Structs) -> None:
        self._structs = structs
        self.groups = groups_of(typed)
        self.variables: dict[Group, Variable] = {}
        self.bounds: dict[Group, Bounds] = {}
        """Of the whole numbers that are assigned only once."""
        self.temporaries: list[str] = []
        """Declarations for the top of the function."""
        self._wanted = {names.spelled(group.name) for group in self.groups.values()}
        self._taken: set[str] = set()
        for group in sorted(dict.fromkeys(self.groups.values()), key=lambda group: group.place):
            try:
                if not is_static(group.type):
                    self.variables[group] = self._variable_for(group)
            except Untranslatable as reason:
                reason.node = group.assignments[-1]
                raise

    def _variable_for(self, group: Group) -> Variable:
        kind = "i32" if _is_narrow(group) else self._structs.variable(group.type, group.name)
        fixed = len(group.assignments) == 1 and group.starts_assigned
        is_pointer = isinstance(group.type, types.Record) and not fixed
        if holds_references(group.type) and not (fixed or is_pointer):
            raise Untranslatable("A tuple that holds a record may be assigned only once.")
        visible = [v for v in self.variables.values() if _encloses(v.group.place, group.place)]
        can_share = not holds_references(group.type) and group.place[-1] >= 0
        for other in visible:
            if can_share and (other.group.name, other.type) == (group.name, kind):
                return other
        name = names.spelled(group.name)
        if any(other.name == name for other in visible):
            name = self.new_name(name)
        self._taken.add(name)
        return Variable(name, group, kind, is_pointer)

    def new_name(self, wish: str) -> str:
        self._taken.add(name := names.first_free([wish], self._wanted | self._taken))
        return name

    def outside(self, name: str) -> str:
        """A global's name, qualified if a local one hides it."""
        return f"bot::{name}" if name in self._taken else name

    def owners(self) -> list[Variable]:
        return list(dict.fromkeys(self.variables.values()))

    def declared_before(self, place: Place) -> list[Variable]:
        """Those that cannot wait for their first assignment."""
        return [v for v in self.owners() if v.group.place == place and not v.group.starts_assigned]

    def declares(self, node: ast.AST, place: Place) -> bool:
        """Whether this assignment is the declaration of its variable."""
        group = self.groups[node]
        owns = self.variables[group].group is group and group.starts_assigned
        return owns and group.place == place

    def parameters(self) -> list[Variable]:
        return [variable for variable in self.owners() if variable.group.place == PARAMETER]

    def read(self, node: ast.Name, kind: Type) -> Code:
        group = self.groups[node]
        if is_static(kind):
            return Code("", kind)
        variable = self.variables[group]
        reads = frozenset({variable.name})
        if variable.is_pointer:
            return Code(f"*{variable.name}", kind, level=PREFIX, reads=reads)
        if not is_number(kind):
            return Code(variable.name, kind, group.type, reads=reads)
        held = group.type if _is_narrow(group) else widened(group.type)
        code = Code(variable.name, kind, held, reads=reads)
        if not (is_whole(kind) and is_whole(group.type)):
            return held_as(code, kind)
        return Code(code.text, kind, code.held, bounds=self.bounds.get(group), reads=reads)


def _is_narrow(group: Group) -> bool:
    """Whole numbers are held in 64 bits, but GCC vectorises a 32-bit sum only in its own type."""
    return group.type == types.int32 and len(group.assignments) > 1 and group.place != PARAMETER


def _encloses(outer: Place, inner: Place) -> bool:
    """Whether what is declared at one place can be seen at a later one."""
    return outer[:-1] == inner[: len(outer) - 1]
