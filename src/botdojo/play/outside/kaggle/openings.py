"""Openings for any environment: the actions that are forced in its first steps.

3 3 2                    a word a step
NORTH,EAST WEST,WEST     commas join the actions of the agents that act together
[[{"0-1": "SPAWN"}, {}]] as JSON: for each step, those agents' actions
? ?                      steps left to the environment's own `random` agent, and the seed
"""

import contextlib
import json

from botdojo.core.errors import UserError

RANDOM = "?"
DEFAULTS = {"connectx": "? ? ? ?"}
"""For the environments whose games no seed varies."""


def steps_of(opening: str) -> list[list[object]]:
    if not opening.lstrip().startswith("["):
        return [[_action(word) for word in step.split(",")] for step in opening.split()]
    try:
        steps = json.loads(opening)
    except (ValueError, RecursionError) as error:
        raise UserError(f"The opening {opening[:80]!r} is not JSON: {error}.") from None
    return [step if isinstance(step, list) else [step] for step in steps]


def _action(word: str) -> object:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(word)
    return word
