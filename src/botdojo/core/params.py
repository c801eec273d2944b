"""Typed, ranged fields: a bot's parameters and a game's settings.

    class Params(BotParams):
        depth: int = param(14, 6, 24, "turns to look ahead")
        traps: bool = param(True, doc="look for bombs that leave an enemy no way out")

The command line, the tuner and the ablation all read these declarations. A field is an `int`, a
`float`, a `bool`, a `str` or a `Literal` of strings, or one of those `| None`.
"""

import dataclasses
import functools
import math
import typing
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, cast, dataclass_transform

from botdojo.core.errors import UserError, unknown

Value = bool | int | float | str | None
Kind = Literal["bool", "int", "float", "str"]

_SWITCH_WORDS = {
    **dict.fromkeys(("on", "true", "yes", "1"), True),
    **dict.fromkeys(("off", "false", "no", "0"), False),
}
RESERVED_VARIABLES = ("home", "cache", "draw", "host", "port", "token", "python")
"""What a program's parameters cannot be called: botdojo uses their variables or placeholders."""

_INT64_LIMIT = 2**63
_RESERVED_NAMES = ("fields", "parse", "record", "values", "seed", "draw")


@dataclasses.dataclass(frozen=True)
class Field:
    """One parameter or setting. Its bounds are enforced, so compiled code may rely on them."""

    name: str
    kind: Kind
    default: Value
    low: float | None = None
    high: float | None = None
    doc: str = ""
    log: bool = False
    """Whether the tuner should move it by ratios rather than by steps."""
    tune: bool = True
    choices: tuple[str, ...] = ()
    file: bool = False
    """Whether it is the path of a file, which is then part of the bot."""

    @property
    def tunable(self) -> bool:
        """Whether the tuner moves it unasked."""
        return self.tune and self.movable

    @property
    def movable(self) -> bool:
        """Whether it has several values that a tuner could try."""
        ranged = self.low is not None and self.high is not None and self.low < self.high
        return ranged or self.kind == "bool" or len(self.choices) > 1

    @property
    def domain(self) -> str:
        """The values it takes, in words."""
        if self.choices:
            return " | ".join(self.choices)
        if self.kind == "bool":
            return "on | off"
        noun = {"int": "a whole number", "float": "a number"}.get(self.kind, "text")
        low = "" if self.low is None else f" from {self.low:,.10g}"
        high = "" if self.high is None else f" up to {self.high:,.10g}"
        return noun + low + high

    def convert(self, value: object) -> Value:
        """Check a value, given as itself or as a person would type it."""
        if value is None and self.default is None:
            return None
        text = str(value).strip()
        try:
            return self._parse(text)
        except KeyError, ValueError:
            if self.choices:
                raise unknown(self.name, text, self.choices) from None
            raise UserError(f"{self.name} must be {self.domain}, not {text!r}.") from None

    def _parse(self, text: str) -> Value:
        if self.choices:
            return {choice.lower(): choice for choice in self.choices}[text.lower()]
        if self.kind == "bool":
            return _SWITCH_WORDS[text.lower()]
        if self.kind == "str":
            return text
        number = int(text) if self.kind == "int" else float(text)
        low = -_INT64_LIMIT if self.low is None else self.low
        high = _INT64_LIMIT - 1 if self.high is None else self.high
        if not (low <= number <= high and math.isfinite(number)):
            raise ValueError(text)
        return number


def param[T](
    default: T,
    low: float | None = None,
    high: float | None = None,
    doc: str = "",
    *,
    log: bool = False,
    tune: bool = True,
    file: bool = False,
) -> T:
    """Declare a field. `tune=False` hides it from the tuner and the ablation."""
    about = {"low": low, "high": high, "doc": doc, "log": log, "tune": tune, "file": file}
    return dataclasses.field(default=default, metadata=about)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Declared:
    def __init_subclass__(cls) -> None:
        # A subclass that only gives a field another default keeps its range and description.
        for name, field in getattr(cls, "__dataclass_fields__", {}).items():
            default = vars(cls).get(name, field)
            if not isinstance(default, dataclasses.Field):
                setattr(cls, name, dataclasses.field(default=default, metadata=field.metadata))
                cls.__annotations__.setdefault(name, field.type)
        dataclasses.dataclass(frozen=True, kw_only=True)(cls)


class Params(_Declared):
    """A frozen set of fields, each with a default."""

    @classmethod
    def fields(cls) -> dict[str, Field]:
        return _fields_of(cast(Any, cls))

    @classmethod
    def parse(cls, values: Mapping[str, object], kind: str = "parameter") -> Self:
        """Build from user input. `kind` is what an error message calls a field."""
        return cls(**convert_all(cls.fields(), values, kind))

    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.fields()}

    def record(self) -> Any:
        """The numbers and switches as a one-element record array; a choice becomes its index.

        Pass the array to a compiled entry, and `array[0]` on to its kernels.
        """
        import numpy as np

        numbers = {
            name: self.fields()[name].choices.index(value) if isinstance(value, str) else value
            for name, value in self.values().items()
            if isinstance(value, int | float) or value in self.fields()[name].choices
        }
        kinds = {name: self.fields()[name].kind for name in numbers}
        layout = [(name, "int" if kind == "str" else kind) for name, kind in kinds.items()]
        return np.array([tuple(numbers.values())], np.dtype(layout, align=True))


@functools.cache
def _fields_of(cls: Any) -> dict[str, Field]:
    hints = typing.get_type_hints(cls)
    return {field.name: _describe(field, hints[field.name]) for field in dataclasses.fields(cls)}


def _describe(field: dataclasses.Field[Any], hint: Any) -> Field:
    if type(None) in typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
    kind = str if choices else hint
    if kind not in (bool, int, float, str) or field.default is dataclasses.MISSING:
        raise TypeError(f"{field.name} needs a default, and to be a bool, int, float or str")
    if field.name in _RESERVED_NAMES:
        raise TypeError(f"a parameter cannot be called {field.name!r}")
    name = cast(Kind, kind.__name__)
    return Field(field.name, name, field.default, choices=choices, **field.metadata)


def convert_all(
    fields: Mapping[str, Field], values: Mapping[str, object], kind: str = "parameter"
) -> dict[str, Value]:
    """Check each value against its field. Names match in any letter case, with `-` or `_`."""
    by_key = {name.lower(): field for name, field in fields.items()}
    converted = {}
    for name, value in values.items():
        field = by_key.get(name.strip().lower().replace("-", "_"))
        if field is None:
            raise unknown(kind, name, fields)
        converted[field.name] = field.convert(value)
    return converted


def split_assignments(words: Iterable[str]) -> dict[str, str]:
    """`["depth=12", "traps = off"]` as a dictionary."""
    values = {}
    for assignment in words:
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise UserError(f"Expected NAME=VALUE, not {assignment!r}.")
        values[name.strip()] = value.strip()
    return values


def assignments(values: Mapping[str, Value]) -> list[str]:
    """As they are typed, with no digit lost."""
    return [f"{name}={v if isinstance(v, float) else show(v)}" for name, v in values.items()]


def variable(parameter: str) -> str:
    """The environment variable in which a program finds a parameter."""
    return f"BOTDOJO_{parameter.upper()}"


def show(value: Value) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
