"""`kaggle-environments` itself: importing it, and what it says of an environment."""

import contextlib
import functools
import importlib.util
import io
import json
from typing import Any

import msgspec

from botdojo.core.errors import UserError, unknown
from botdojo.core.params import Field, Kind, Value

_HOW_TO_GET_IT = (
    "Kaggle's games need its package, beside botdojo: pip install kaggle-environments\n"
    "That brings gigabytes with it. Most environments run with only this:\n"
    "  pip install --no-deps kaggle-environments && pip install jsonschema requests"
)
_KINDS: dict[str, Kind] = {"integer": "int", "number": "float", "boolean": "bool", "string": "str"}
_SHOWN_CHARACTERS = 300


class About(msgspec.Struct, frozen=True):
    """What planning a run needs to know of an environment, with no need to import it."""

    title: str
    version: str
    """Of the package."""
    player_counts: list[int]
    agents: list[str]
    settings: dict[str, Field]


def require() -> None:
    if importlib.util.find_spec("kaggle_environments") is None:
        raise UserError(_HOW_TO_GET_IT)


@functools.cache
def _import() -> tuple[Any, str]:
    """The package, and what it printed: a line for each environment that it could not load."""
    require()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            import kaggle_environments
        except ImportError as error:
            raise UserError(f"{error}. {_HOW_TO_GET_IT}") from None
    return kaggle_environments, printed.getvalue()


def package() -> Any:
    return _import()[0]


def make(name: str, settings: dict[str, Value] | None = None) -> Any:
    """A new environment. Raises `UserError` for a wrong name or configuration."""
    kaggle, printed = _import()
    known = [*kaggle.environments, *getattr(kaggle.core, "_lazy_environments", ())]
    if name not in known:
        failures = (line for line in printed.splitlines() if f"environment {name} failed" in line)
        if failure := next(failures, ""):
            raise UserError(f"{failure}. Install what it needs beside botdojo.")
        raise unknown("Kaggle environment", name, known)
    configuration = {key: _parsed(name, key, value) for key, value in (settings or {}).items()}
    try:
        return kaggle.make(name, configuration)
    except Exception as error:
        reason = str(error).partition("\n")[0][:_SHOWN_CHARACTERS].rstrip(".")
        raise UserError(f"Kaggle cannot make {name}: {reason}.") from None


@functools.cache
def describe(name: str) -> About:
    environment = make(name)
    specification = environment.specification
    return About(
        specification.get("title") or name,
        getattr(package(), "__version__", ""),
        sorted(specification.agents),
        [str(agent) for agent in environment.agents],
        {key: _field(key, schema) for key, schema in specification.configuration.items()},
    )


def _kind(schema: Any) -> Kind | None:
    """None for a list or an object, which is typed as JSON."""
    types = schema.get("type")
    types = [each for each in types if each != "null"] if isinstance(types, list) else [types]
    return _KINDS.get(types[0]) if len(types) == 1 else None


def _field(name: str, schema: Any) -> Field:
    kind, default = _kind(schema), schema.get("default")
    default = default if kind or default is None else json.dumps(default)
    low, high = schema.get("minimum"), schema.get("maximum")
    return Field(name, kind or "str", default, low, high, schema.get("description", ""))


def _parsed(name: str, key: str, value: Value) -> object:
    if _kind(_schemas(name)[key]) is None and isinstance(value, str):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value


@functools.cache
def _schemas(name: str) -> Any:
    return make(name).specification.configuration
