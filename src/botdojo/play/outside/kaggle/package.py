"""`kaggle-environments` itself: importing it, and what it says of an environment."""

import contextlib
import functools
import importlib.util
import io
import json
import os
import sys
from typing import Any

import msgspec

from botdojo.core.errors import UserError, unknown
from botdojo.core.params import Field, Kind, Value

_NAME = "kaggle_environments"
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
    if importlib.util.find_spec(_NAME) is None:
        raise UserError(_HOW_TO_GET_IT)


def package() -> Any:
    if _NAME not in sys.modules:
        _import()
    return sys.modules[_NAME]


def import_for(environment: str) -> None:
    """Import the package without its other environments, in a process of our own.

    They take most of its memory, and so most of the time that forking an agent does.
    """
    listdir = os.listdir

    def only_that(folder: str = ".") -> list[str]:
        names = listdir(folder)
        return [environment] if str(folder).endswith("envs") and environment in names else names

    if _NAME not in sys.modules:
        os.listdir = only_that  # type: ignore[assignment]
        try:
            _import()
        finally:
            os.listdir = listdir


def _import() -> str:
    """Anew, if need be. Returns what it printed: a line for each environment that failed."""
    require()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            if _NAME in sys.modules:
                importlib.reload(sys.modules[_NAME])
            importlib.import_module(_NAME)
        except ImportError as error:
            raise UserError(f"{error}. {_HOW_TO_GET_IT}") from None
    return printed.getvalue()


def _known() -> list[str]:
    return [*package().environments, *getattr(package().core, "_lazy_environments", ())]


def make(name: str, settings: dict[str, Value] | None = None) -> Any:
    """A new environment. Raises `UserError` for a wrong name or configuration."""
    printed = "" if name in _known() else _import()
    if name not in _known():
        failures = (line for line in printed.splitlines() if f"environment {name} failed" in line)
        if failure := next(failures, ""):
            raise UserError(f"{failure}. Install what it needs beside botdojo.")
        raise unknown("Kaggle environment", name, _known())
    configuration = {key: _parsed(name, key, value) for key, value in (settings or {}).items()}
    try:
        return package().make(name, configuration)
    except Exception as error:
        reason = str(error).partition("\n")[0][:_SHOWN_CHARACTERS].rstrip(".")
        raise UserError(f"Kaggle cannot make {name}: {reason}.") from None


@functools.cache
def describe(name: str) -> About:
    import_for(name)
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
