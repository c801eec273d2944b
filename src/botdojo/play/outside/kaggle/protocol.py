"""What goes between the referee and an agent's process, and is recorded as its input and reply.

The input is a line of JSON with `observation`, and the first also has `configuration` and the
agent's `seed`. The reply is a line of JSON: the action.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from botdojo.core.engine import Status

FAULTS: dict[str, Status] = {"ERROR": "crash", "INVALID": "invalid", "TIMEOUT": "timeout"}
"""By Kaggle's word for each."""

State = Sequence[Mapping[str, Any]]
"""One step of an episode: for each seat its status, observation, reward and last action."""


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


encode = msgspec.json.Encoder(enc_hook=_plain).encode


def input_line(observation: object, configuration: object = None, seed: int = 0) -> bytes:
    start = {} if configuration is None else {"configuration": configuration, "seed": seed}
    return encode({"observation": observation} | start) + b"\n"


def reply_line(action: object) -> bytes:
    return json.dumps(action, default=_refuse).encode() + b"\n"


def _refuse(value: object) -> object:
    raise TypeError(f"Kaggle takes only plain Python values as an action, not {type(value)}.")


def observation_of(state: State, seat: int, schemas: Mapping[str, Any]) -> dict[str, Any]:
    """What Kaggle shows a seat: the shared fields are kept at seat 0, and some are hidden."""
    return _visible(state[0]["observation"], state[seat]["observation"], schemas)


def _visible(shared: Any, own: Any, schemas: Mapping[str, Any]) -> dict[str, Any]:
    visible = dict(own)
    for name, schema in schemas.items():
        if schema.get("hidden"):
            visible.pop(name, None)
        elif schema.get("shared") and name in shared:
            visible[name] = shared[name]
        elif "properties" in schema and isinstance(own.get(name), dict):
            visible[name] = _visible(shared.get(name) or {}, own[name], schema["properties"])
    return visible


def scores_of(state: State) -> list[float]:
    """The rewards. Kaggle gives none to an agent that has failed, which then comes last."""
    rewards = [seat.get("reward") for seat in state]
    lowest = min((reward for reward in rewards if reward is not None), default=0)
    return [float(lowest - 1 if reward is None else reward) for reward in rewards]
