"""The same bot with other parameters."""

import dataclasses
from collections.abc import Mapping

from botdojo.core.errors import UserError
from botdojo.core.params import Value, convert_all
from botdojo.core.referee import Entrant
from botdojo.play.bots.sources import probing
from botdojo.play.bots.spec import parse


def with_params(entrant: Entrant, values: Mapping[str, object]) -> Entrant:
    """The same bot, under the same name, with these parameters set too."""
    if values and not entrant.fields:
        hint = " A comment such as '// tune 1..9' makes a constant one." * bool(entrant.sources)
        raise UserError(f"{entrant.name}: this bot declares no parameters.{hint}")
    try:
        params = {**entrant.params, **convert_all(entrant.fields, values)}
    except UserError as error:
        raise UserError(f"{entrant.name}: {error}") from None
    return dataclasses.replace(entrant, params=params)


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
