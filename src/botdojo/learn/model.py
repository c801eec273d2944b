"""`search.network` in JAX, and its gradient steps. Only this module imports JAX.

Training is aware of the quantisation: each step sees the weights rounded as they will be played,
and passes its gradient straight through the rounding (Bengio et al., 2013).
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from botdojo.core.jit import Array, Record
from botdojo.rules.contract import Rules
from botdojo.search.network import MOST, OUTPUT_UNIT, SECOND, UNIT, weights_type

BATCH = 512
STEPS = 32
"""The gradient steps of one call to `fit`."""

Parameters = dict[str, Any]
"""By field of `weights_type`, as real numbers."""

_UNITS = {
    "first": UNIT,
    "first_bias": UNIT,
    "second": UNIT,
    "second_bias": UNIT * UNIT,
    "output": OUTPUT_UNIT,
    "output_bias": UNIT * OUTPUT_UNIT,
}
_BYTES = ("first", "second", "output")
_POLICY_WEIGHT = 0.25
_DECAY = 0.02
_ADAM = optax.scale_by_adam(b2=0.99)


class Learner(NamedTuple):
    """All that changes as a network learns."""

    parameters: Parameters
    momenta: Any


def new_learner(rules: Rules, width: int, seed: int) -> Learner:
    kind, rng = weights_type(rules, width), np.random.default_rng(seed)
    parameters = {name: np.zeros(kind[name].shape, np.float32) for name in _UNITS}
    for name, spread in (("first", 0.06), ("second", width**-0.5), ("output", 0.01)):
        parameters[name] += rng.normal(0, spread, kind[name].shape).astype(np.float32)
    parameters["first_bias"] += 0.5
    parameters["hint"] = np.ones((), np.float32)
    return Learner(parameters, jax.jit(_ADAM.init)(parameters))


def quantised(rules: Rules, parameters: Parameters) -> Record:
    weights = np.zeros(1, weights_type(rules, len(parameters["first_bias"])))[0]
    for name, array in parameters.items():
        weights[name] = np.round(np.asarray(array) * _UNITS[name]) if name in _UNITS else array
    return weights


def unquantised(weights: Record) -> Parameters:
    names = weights.dtype.names
    return {name: np.array(weights[name] / _UNITS.get(name, 1), np.float32) for name in names}


def _rounded(array: Any, unit: int, rounding: Callable[[Any], Any] = jnp.round) -> Any:
    return array + jax.lax.stop_gradient(rounding(array * unit) / unit - array)


def _activation(array: Any) -> Any:
    """Rounded as the kernel's shifts do it: halves go up."""
    return _rounded(array, UNIT, lambda x: jnp.floor(x + 0.5))


def _clipped(array: Any) -> Any:
    return jnp.clip(array, 0, MOST / UNIT)


def forward(parameters: Parameters, features: Any, hint: Any) -> tuple[Any, Any]:
    """The values and the moves' logits, for a row of ones and zeros for each position."""
    w = {name: _rounded(parameters[name], unit) for name, unit in _UNITS.items()}
    first = _activation(_clipped(features @ w["first"] + w["first_bias"]) ** 2 / 2)
    second = _clipped(_activation(first @ w["second"].T + w["second_bias"]))
    outputs = first @ w["output"][:, :-SECOND].T + second @ w["output"][:, -SECOND:].T
    outputs += w["output_bias"]
    logit = parameters["hint"] * hint + outputs[:, 0]
    return logit * jax.lax.rsqrt(1 + logit * logit), outputs[:, 1:]


def _losses(rules: Rules, parameters: Parameters, batch: dict[str, Any]) -> Any:
    """The value's squared error, and the policy's divergence from the search's."""
    features = jnp.unpackbits(batch["features"], axis=1, count=rules.FEATURES, bitorder="little")
    values, logits = forward(parameters, features.astype(jnp.float32), batch["hint"])
    shares = jnp.maximum(batch["policy"].astype(jnp.float32) - 1, 0)
    shares /= jnp.maximum(shares.sum(-1, keepdims=True), 1)
    logs = jax.nn.log_softmax(jnp.where(batch["policy"], logits.reshape(shares.shape), -1e4))
    divergence = shares * (jnp.log(jnp.maximum(shares, 1e-9)) - logs)
    return jnp.stack([jnp.mean((values - batch["value"]) ** 2), divergence.sum(-1).mean()])


def _symmetries(rules: Rules) -> tuple[Array, Array]:
    """By symmetry, the row of `first` and of `output` that each feature and output turns into."""
    pairs = [(range(rules.FEATURES), range(rules.MOVES)), *rules.SYMMETRIES]
    starts = 1 + rules.MOVES * np.arange(rules.UNITS)
    outputs = [[0, *np.add.outer(starts, list(moves)).flat] for _, moves in pairs]
    return np.array([list(features) for features, _ in pairs]), np.array(outputs)


@functools.cache
def _fitting(rules: Rules) -> Any:
    features, outputs = map(jnp.asarray, _symmetries(rules))

    def loss(parameters: Parameters, batch: dict[str, Any]) -> tuple[Any, Any]:
        # Turning the weights is the same as turning the whole batch, and cheaper.
        turn = batch["step"] % len(features)
        rows = {"first": features[turn], "output": outputs[turn], "output_bias": outputs[turn]}
        turned = {name: parameters[name][order] for name, order in rows.items()}
        losses = _losses(rules, parameters | (turned if rules.SYMMETRIES else {}), batch)
        return losses[0] + _POLICY_WEIGHT * losses[1], losses

    def steps(learner: Learner, batches: dict[str, Any], rate: float) -> tuple[Learner, Any]:
        def step(learner: Learner, batch: dict[str, Any]) -> tuple[Learner, Any]:
            gradients, losses = jax.grad(loss, has_aux=True)(learner.parameters, batch)
            changes, momenta = _ADAM.update(gradients, learner.momenta)
            new = jax.tree.map(lambda old, change: old - rate * change, learner.parameters, changes)
            for name in _BYTES:
                limit = MOST / _UNITS[name]
                new[name] = jnp.clip(new[name] * (1 - rate * _DECAY), -limit, limit)
            return Learner(new, momenta), losses

        learner, losses = jax.lax.scan(step, learner, batches)
        return learner, losses.mean(0)

    return jax.jit(steps)


def fit(rules: Rules, learner: Learner, examples: Array, rate: float) -> tuple[Learner, Array]:
    """Learn from `STEPS * BATCH` examples. Also returns the losses of the value and the policy."""
    batches = examples.reshape(STEPS, BATCH)
    columns = {name: np.ascontiguousarray(batches[name]) for name in examples.dtype.names}
    learner, losses = _fitting(rules)(learner, columns | {"step": np.arange(STEPS)}, rate)
    return learner, np.asarray(losses)


def arrays_of(learner: Learner) -> dict[str, Array]:
    return {str(at): np.asarray(leaf) for at, leaf in enumerate(jax.tree.leaves(learner))}


def with_arrays(like: Learner, arrays: dict[str, Array]) -> Learner:
    """The learner that `arrays_of` took apart, given any of the same shape."""
    shape = jax.tree.structure(like)
    learner: Learner = jax.tree.unflatten(shape, [arrays[str(at)] for at in range(len(arrays))])
    return learner
