"""The same bot with other parameters."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.params import Value, convert_all
from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles
from botdojo.play.bots.sources import probing
from botdojo.play.bots.spec import parse


def with_params(entrant: Entrant, values: Mapping[str, object], *, freeze: bool = True) -> Entrant:
    """The same bot, under the same name, with these parameters set too."""
    if values and not entrant.fields:
        hint = " A comment such as '// tune 1..9' makes a constant one." * bool(entrant.sources)
        raise UserError(f"{entrant.name}: this bot declares no parameters.{hint}")
    try:
        given = convert_all(entrant.fields, values)
        files = {name: path for name, path in given.items() if entrant.fields[name].file and path}
        frozen = {name: _attach(Path(str(path)), freeze) for name, path in files.items()}
    except UserError as error:
        raise UserError(f"{entrant.name}: {error}") from None
    return overridden(entrant, given, frozen if freeze else {})


def overridden(entrant: Entrant, values: Mapping[str, Value], frozen: dict[str, str]) -> Entrant:
    """With values that need no more checking. A file that one of them replaces is dropped."""
    kept = {name: each for name, each in entrant.attachments.items() if name not in values}
    params = {**entrant.params, **values}
    return dataclasses.replace(entrant, params=params, attachments=kept | frozen)


def _attach(path: Path, freeze: bool) -> str:
    try:
        if path.stat().st_size > bundles.MAX_BYTES:
            raise UserError(f"{path} is larger than the limit of {bundles.MAX_BYTES >> 20} MB.")
        return bundles.freeze({path.name: bundles.File(path.read_bytes())}) if freeze else ""
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def file_paths(entrant: Entrant) -> dict[str, str]:
    """For each parameter that names a file, where the bot is to read it: frozen, if it is."""
    paths = {}
    for name, value in entrant.params.items():
        if name in entrant.attachments:
            paths[name] = str(bundles.unpack(entrant.attachments[name]) / Path(str(value)).name)
        elif value and name in entrant.fields and entrant.fields[name].file:
            paths[name] = str(Path(str(value)).absolute())
    return paths


def start_params(entrant: Entrant) -> dict[str, Value]:
    """What to create a Python bot with."""
    return {**entrant.params, **file_paths(entrant)}


def varied(entrant: Entrant, values: Mapping[str, Value]) -> Entrant:
    """The bot with other parameters, under the name that would ask for them."""
    changes = {name: value for name, value in values.items() if value != entrant.values()[name]}
    if not changes:
        return entrant
    spec = parse(entrant.name)
    name = spec.with_params(convert_all(entrant.fields, spec.params) | changes)
    return dataclasses.replace(with_params(entrant, changes), name=name)


def adjustable(entrant: Entrant) -> Entrant:
    """A source bot that takes many values on one build. Any other bot does so already."""
    if not (entrant.sources and entrant.fields):
        return entrant
    return dataclasses.replace(entrant, read_at_start=probing.readable_at_start(entrant))


def written_in(entrant: Entrant) -> Entrant:
    """A source bot as it would be submitted: with its values in its code."""
    return dataclasses.replace(entrant, read_at_start=())
