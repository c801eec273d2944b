"""Where a kernel's variables are declared, and with what types.

A Python name may hold unrelated values, of different types, in different parts of a function. So
assignments are grouped: two belong together if one use can see either. Each group is declared in
the innermost block that holds all of it.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from numba import types

from botdojo.export.cpp.inference import Type, Typed, unify
from botdojo.export.cpp.simplify import Known

Place = tuple[int, ...]
"""A statement's index in the function, then for each level which branch and the index there."""
_Reaching = dict[str, frozenset[ast.AST | None]]
"""By name, the assignments that may be the last one. None: there may have been none."""
PARAMETER: Place = (-1,)


@dataclass(eq=False)
class Group:
    name: str
    kinds: list[Type] = field(default_factory=list)
    assignments: list[ast.AST] = field(default_factory=list)
    mentions: list[tuple[Place, bool]] = field(default_factory=list)
    """Each with whether it assigns."""
    may_be_unset: bool = False

    @property
    def type(self) -> Type:
        return unify(*self.kinds)

    @property
    def place(self) -> Place:
        """Of the statement at which, or before which, it is declared."""
        places = sorted(place for place, _ in self.mentions)
        first, last = places[0], places[-1]
        depth = 1
        while not self.may_be_unset and len(first) > depth < len(last):
            if first[: depth + 1] != last[: depth + 1]:
                break
            depth += 2
        return first[:depth]

    @property
    def starts_assigned(self) -> bool:
        """Whether its declaration can be its first assignment."""
        place, assigns = min(self.mentions)
        return assigns and place == self.place


def groups_of(typed: Typed) -> dict[ast.AST, Group]:
    """The group of each `Name` and of each parameter."""
    flow = _Flow(typed)
    arguments = typed.tree.args
    start: _Reaching = {}
    for parameter in arguments.posonlyargs + arguments.args + arguments.kwonlyargs:
        flow.define(parameter, parameter.arg, typed.parameters[parameter.arg], PARAMETER, start)
    flow.block(typed.tree.body, (), start)
    return flow.groups()


def item_type(kind: Type) -> Type:
    """What a loop over something gives."""
    return types.unliteral(kind.iterator_type.yield_type)


class _Flow:
    """Finds the assignments that reach each use."""

    def __init__(self, typed: Typed) -> None:
        self._types = typed.types
        self._assignments: dict[ast.AST, tuple[str, Type, Place]] = {}
        self._uses: dict[ast.Name, tuple[frozenset[ast.AST | None], Place]] = {}
        self._breaks: list[_Reaching | None] = []
        self._continues: list[_Reaching | None] = []

    def define(self, node: ast.AST, name: str, kind: Type, place: Place, now: _Reaching) -> None:
        self._assignments[node] = name, kind, place
        now[name] = frozenset({node})

    def block(self, body: list[ast.stmt], outer: Place, now: _Reaching | None) -> _Reaching | None:
        for index, statement in enumerate(body):
            if now is not None:
                now = self._statement(statement, (*outer, index), dict(now))
        return now

    def _statement(self, node: ast.stmt, place: Place, now: _Reaching) -> _Reaching | None:
        match node:
            case ast.Assign(targets, value):
                self._read(value, place, now)
                for target in targets:
                    self._assign(target, self._types[value], place, now)
            case ast.If(test, body, orelse):
                self._read(test, place, now)
                return _merge(
                    self.block(body, (*place, 0), now), self.block(orelse, (*place, 1), now)
                )
            case ast.For() | ast.While():
                return self._loop(node, place, now)
            case ast.Break() | ast.Continue():
                (self._breaks if isinstance(node, ast.Break) else self._continues).append(now)
                return None
            case ast.Raise():
                return None
            case _:
                self._read(node, place, now)
        return None if isinstance(node, ast.Return) else now

    def _loop(self, node: ast.For | ast.While, place: Place, now: _Reaching) -> _Reaching | None:
        if isinstance(node, ast.For):
            self._read(node.iter, place, now)
        outer, before = (self._breaks, self._continues), None
        while now != before:
            self._breaks, self._continues, before, inside = [], [], now, dict(now)
            if isinstance(node, ast.For):
                self._assign(
                    node.target, item_type(self._types[node.iter]), (*place, 0, -1), inside
                )
            else:
                self._read(node.test, place, now)
            now = _merge(now, self.block(node.body, (*place, 0), inside), *self._continues) or {}
        endless = isinstance(node, ast.While) and isinstance(node.test, Known)
        after = _merge(None if endless else now, *self._breaks)
        self._breaks, self._continues = outer
        return after

    def _assign(self, target: ast.expr, kind: Type, place: Place, now: _Reaching) -> None:
        if isinstance(target, ast.Name):
            self.define(target, target.id, kind, place, now)
        elif isinstance(target, ast.Tuple):
            for index, part in enumerate(target.elts):
                item = kind[index] if isinstance(kind, types.BaseTuple) else item_type(kind)
                self._assign(part, item, place, now)
        else:
            self._read(target, place, now)

    def _read(self, node: ast.AST, place: Place, now: _Reaching) -> None:
        for name in names_in(node):
            self._uses[name] = now.get(name.id, frozenset({None})), place

    def groups(self) -> dict[ast.AST, Group]:
        groups: dict[ast.AST, Group] = {
            node: Group(name, [kind], [node], [(place, True)])
            for node, (name, kind, place) in self._assignments.items()
        }
        for sources, _ in self._uses.values():
            kept, *others = {groups[source] for source in sources if source}
            for other in others:
                kept.kinds += other.kinds
                kept.assignments += other.assignments
                kept.mentions += other.mentions
                groups.update(dict.fromkeys(other.assignments, kept))
        for use, (sources, place) in self._uses.items():
            groups[use] = group = groups[next(source for source in sources if source)]
            group.kinds.append(self._types[use])
            group.mentions.append((place, False))
            group.may_be_unset |= None in sources
        return groups


def names_in(node: ast.AST) -> Iterator[ast.Name]:
    return (inner for inner in ast.walk(node) if isinstance(inner, ast.Name))


def _merge(*ways: _Reaching | None) -> _Reaching | None:
    """What reaches a place to which these ways lead. None is a way that is never taken."""
    taken = [way for way in ways if way is not None]
    if not taken:
        return None
    names = {name for way in taken for name in way}
    unset = frozenset({None})
    return {name: frozenset().union(*(way.get(name, unset) for way in taken)) for name in names}
