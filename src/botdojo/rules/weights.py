"""A network's file: safetensors, with a version, the shape of its game, and a checksum."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record
from botdojo.rules.contract import Rules
from botdojo.rules.wire import fields_of
from botdojo.search.network import weights_type

VERSION = "2"
_FORMAT = "botdojo network"


def shape_of(rules: Rules) -> str:
    """What a network must have been trained for. Other changes to the rules leave it usable."""
    layout = [(name, kind.str, count) for name, _, kind, count in fields_of(rules.STATE)]
    state = hashlib.sha256(repr(layout).encode()).hexdigest()[:8]
    return (
        f"PLAYERS={rules.MAX_PLAYERS} UNITS={rules.UNITS} MOVES={rules.MOVES} "
        f"FEATURES={rules.FEATURES} STATE={state}"
    )


def encode_weights(rules: Rules, weights: Record) -> bytes:
    tensors = {name: np.array(weights[name]) for name in weights.dtype.names}
    about = {"format": _FORMAT, "version": VERSION, "shape": shape_of(rules)}
    return safetensors.numpy.save(tensors, about | {"sha256": _checksum(tensors)})


def read_weights(rules: Rules, path: str | Path) -> Record:
    """Raises `UserError` for a file that is missing, damaged or for another game."""
    if not Path(path).is_file():
        raise UserError(f"There is no network {path}. `botdojo train` makes one.")
    try:
        with safe_open(path, "numpy") as file:
            about, names = file.metadata() or {}, file.keys()
            _check_header(rules, about, path)
            tensors = {name: file.get_tensor(name) for name in names}
    except (SafetensorError, OSError, TypeError) as error:
        raise UserError(f"{path} is damaged, or is not a network: {error}.") from None
    kind = weights_type(rules, np.size(tensors.get("first_bias", 0)))
    found = {name: np.dtype((tensor.dtype, tensor.shape)) for name, tensor in tensors.items()}
    wanted = {name: kind[name] for name in kind.names or ()}
    if about.get("sha256") != _checksum(tensors) or found != wanted:
        raise UserError(f"{path} is damaged: its weights are not those that were saved.")
    weights = np.zeros(1, kind)[0]
    for name, tensor in tensors.items():
        weights[name] = tensor
    return weights


def _check_header(rules: Rules, about: Mapping[str, str], path: str | Path) -> None:
    if about.get("format") != _FORMAT:
        raise UserError(f"{path} is not a network from `botdojo train`.")
    if about.get("version") != VERSION:
        raise UserError(
            f"{path} is a network of format {about.get('version')!r}, and this botdojo plays "
            f"format {VERSION!r}. Use the botdojo that trained it, or train it again."
        )
    if about.get("shape") != shape_of(rules):
        raise UserError(
            f"{path} is a network for another game: one with {about.get('shape')}, and this one "
            f"has {shape_of(rules)}."
        )


def _checksum(tensors: Mapping[str, Array]) -> str:
    return hashlib.sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors))).hexdigest()
