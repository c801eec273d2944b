"""A network as it learns: examples go in, and weights and checkpoints come out."""

import math
from dataclasses import dataclass

import msgspec
import numpy as np
import safetensors.numpy

from botdojo.core.jit import Array, Record
from botdojo.learn import model
from botdojo.learn.examples import Window, example_type
from botdojo.rules.contract import Rules
from botdojo.rules.weights import encode_weights
from botdojo.search.network import weights_type

_WIDTHS = (256, 192, 160, 128, 96, 64, 32)
_SUBMISSION_BYTES = 100_000
"""A network of this size fits in a CodinGame submission, beside its bot."""
_FIT = model.STEPS * model.BATCH
_LESSONS = 3
"""How often an example is learnt from, on average."""
_RATE, _LAST_RATE = 3e-3, 3e-5
_LEAST_WINDOW, _WINDOW_SHARE = 40_000, 4
_SMOOTHING = 0.05
_FEWEST_NODES, _MOST_NODES = 32, 256
_EXAMPLES_A_WEIGHT = 30
"""Until a network has seen so many, it gains more from many examples than from good ones."""


def default_width(rules: Rules) -> int:
    fitting = (w for w in _WIDTHS if weights_type(rules, w).itemsize <= _SUBMISSION_BYTES)
    return next(fitting, _WIDTHS[-1])


@dataclass
class Totals:
    examples: int = 0
    games: int = 0
    fits: int = 0
    seconds: float = 0.0
    value_loss: float = 0.0
    policy_loss: float = 0.0


class Trainer:
    def __init__(self, rules: Rules, width: int | None, seed: int) -> None:
        self.rules, self.totals, self.window = rules, Totals(), Window(rules)
        self._learner = model.new_learner(rules, width or default_width(rules), seed % 2**63)
        self._rng = np.random.default_rng(seed % 2**63)
        self._owed = 0

    def start_from(self, weights: Record) -> None:
        self._learner = self._learner._replace(parameters=model.unquantised(weights))

    def warm_up(self) -> None:
        """Compile the gradient steps."""
        model.fit(self.rules, self._learner, np.zeros(_FIT, example_type(self.rules)), 0.0)

    def weights(self) -> Record:
        return model.quantised(self.rules, self._learner.parameters)

    def nodes(self) -> int:
        """The simulations that a move of self-play is now worth."""
        ample = _EXAMPLES_A_WEIGHT * self.weights().nbytes
        growth = math.sqrt(max(self.totals.examples / ample, 1))
        return min(round(_FEWEST_NODES * growth), _MOST_NODES)

    def network_file(self) -> bytes:
        return encode_weights(self.rules, self.weights())

    def add(self, examples: Array, games: int) -> None:
        self.window.add(examples)
        self.totals.examples += len(examples)
        self.totals.games += games
        self._owed += _LESSONS * len(examples)

    @property
    def has_news(self) -> bool:
        """Whether the examples added are worth another `fit`."""
        return self._owed >= _FIT

    def fits_for(self, lessons: int) -> int:
        """How many it takes to learn so often from each example in the window."""
        return math.ceil(lessons * min(self.totals.examples, self.window.capacity) / _FIT)

    def fit(self, progress: float, *, stored: bool = False) -> None:
        """A few gradient steps. They shrink over the second half of `progress`, from 0 to 1.

        Stored games are all of one worth. Of self-play, only the later part is learnt from.
        """
        totals, self._owed = self.totals, max(0, self._owed - _FIT)
        rate = max(_LAST_RATE, _RATE * math.sin(min(1, 2 * (1 - progress)) * math.pi / 2) ** 2)
        latest = totals.examples if stored else max(_LEAST_WINDOW, totals.examples // _WINDOW_SHARE)
        examples = self.window.sample(self._rng, _FIT, latest)
        self._learner, (value, policy) = model.fit(self.rules, self._learner, examples, rate)
        totals.fits += 1
        share = max(_SMOOTHING, 1 / totals.fits)
        totals.value_loss += share * (float(value) - totals.value_loss)
        totals.policy_loss += share * (float(policy) - totals.policy_loss)

    def checkpoint(self) -> bytes:
        """All but the window, which self-play soon fills again."""
        totals = np.frombuffer(msgspec.json.encode(self.totals), np.uint8)
        return safetensors.numpy.save(model.arrays_of(self._learner) | {"totals": totals})

    def restore(self, checkpoint: bytes) -> None:
        """Raises `ValueError` if it is damaged."""
        try:
            arrays = safetensors.numpy.load(checkpoint)
            self.totals = msgspec.json.decode(arrays.pop("totals").tobytes(), type=Totals)
            self._learner = model.with_arrays(self._learner, arrays)
        except (safetensors.SafetensorError, msgspec.DecodeError, KeyError) as error:
            raise ValueError(error) from None
