"""How long a bot may think: until a deadline, or for a count of nodes.

A search asks its meter before each piece of work. Since nothing else looks at the clock, the
counts that a timed turn reached are enough to make the bot think the very same thoughts again.
"""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

UNLIMITED = 2**62

METER = np.dtype(
    [
        ("spent", "i8"),
        ("limit", "i8"),
        ("deadline", "i8"),  # on the clock of now_ns()
        ("stride", "i8"),  # nodes between two looks at the clock
        ("next_look", "i8"),
    ]
)

Meter = Any
"""A `METER` record. Compiled code charges it with `botdojo.core.jit.spend`."""

MAX_METERS = 32
BUDGET = np.dtype(
    [
        ("nodes", "i8"),
        ("deadline", "i8"),
        ("scripted", "i8"),  # whether each meter's limit is set already
        ("used", "i8"),
        ("meters", METER, MAX_METERS),
    ]
)
"""A `Budget` for a turn that is all kernels, which calls `botdojo.core.jit.next_meter` on it."""


def now_ns() -> int:
    """The monotonic clock. Compiled code may call it too."""
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC)


def spend(meter: Meter, nodes: int) -> bool:
    """Ask to do `nodes` (at least 1) more work. After the first refusal, all are refused."""
    if meter["spent"] >= meter["next_look"]:
        meter["next_look"] = meter["spent"] + meter["stride"]
        if now_ns() >= meter["deadline"]:
            meter["limit"] = 0
    if meter["spent"] >= meter["limit"]:
        return False
    meter["spent"] += nodes
    return True


def next_meter(budget: Any, share: float, stride: int) -> Meter:
    """`Budget.meter` on a `BUDGET` record, which has `MAX_METERS` to give."""
    meter, left = budget["meters"][budget["used"]], budget["nodes"]
    for earlier in range(budget["used"]):
        left -= budget["meters"][earlier]["spent"]
    budget["used"] += 1
    if not budget["scripted"]:
        meter["limit"] = int(left * share)
    now = now_ns()
    meter["deadline"], meter["stride"] = now + int((budget["deadline"] - now) * share), stride
    return meter


class Budget:
    """One turn's allowance, handed out as meters, one for each search that the bot runs.

    `Budget(seconds=0.09)` and `Budget(nodes=5000)` are the two kinds. `Budget(script=counts)`
    repeats a turn whose `counts` were recorded.
    """

    def __init__(
        self,
        *,
        seconds: float | None = None,
        nodes: int = UNLIMITED,
        script: Sequence[int] | None = None,
    ) -> None:
        self._deadline = UNLIMITED if seconds is None else now_ns() + round(seconds * 1e9)
        self._nodes = nodes
        self._script = script
        self._meters: list[Meter] = []

    def meter(self, share: float = 1.0, *, stride: int = 1) -> Meter:
        """A meter for `share` of the time and nodes now left.

        Reading the clock costs about 30 ns, so a search with cheaper nodes sets a `stride`.
        """
        if self._script is None:
            limit = int((self._nodes - sum(self.counts)) * share)
        else:
            index = len(self._meters)
            limit = self._script[index] if index < len(self._script) else 0
        now = now_ns()
        deadline = now + int((self._deadline - now) * share)
        self._meters.append(np.array([(0, limit, deadline, stride, 0)], METER)[0])
        return self._meters[-1]

    @contextlib.contextmanager
    def as_record(self) -> Iterator[Any]:
        """What is left, as a `BUDGET` record. The meters taken from it count as this budget's."""
        budget = np.zeros(1, BUDGET)[0]
        budget["nodes"], budget["deadline"] = self._nodes - sum(self.counts), self._deadline
        if self._script is not None:
            limits = self._script[len(self._meters) :][:MAX_METERS]
            budget["scripted"], budget["meters"]["limit"][: len(limits)] = True, limits
        yield budget
        self._meters += list(budget["meters"][: budget["used"]])

    @property
    def counts(self) -> list[int]:
        """The nodes spent on each meter so far."""
        return [int(meter["spent"]) for meter in self._meters]
