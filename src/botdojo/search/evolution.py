"""Rolling-horizon evolution: improve a plan by mutation, play its first step, and keep the rest.

A plan is a row of genes, each an action and how many steps to repeat it; the last gene lasts to
the horizon. The search tries the plans that it is given, then random ones, and from then on
mutates its few best. There is no crossover. The state before each gene is kept, so a mutant is
simulated only from its first changed gene. This is Andrey Rybalka's (lama's) search from the
Russian AI Cups of 2018 and 2019; see also Perez et al., "Rolling horizon evolution versus tree
search" (2013).

A game supplies a record type for states and two kernels, and calls `evolve` from an entry:

    @kernel
    def step(context, state, action, time): ...   # changes `state`
    @kernel
    def value(context, state): ...                # of a state at the horizon; higher is better

    @entry
    def think(context, start, given, population, breeding, meter):
        return evolve(step, value, context, start, given, population, breeding, meter)

    best = think(...)
    action = population.plans[best, 0]["action"]
    given[0] = rolled(population.plans[best])     # next turn starts from this

A node is one step simulated. `Breeding(random_share=1)` is plain random search, the control.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import Meter
from botdojo.core.jit import Array, Record, generic, inlined, kernel, spend
from botdojo.core.rng import RNG, below

GENE = np.dtype([("action", "i4"), ("repeats", "i4")])

_FURTHER_MUTATION = 3
"""After each changed gene, one time in this many another is changed too."""


class Breeding(NamedTuple):
    depth: int
    """Steps to the horizon."""
    actions: int
    """An action is a number below this."""
    random_share: float = 0.2
    """How many of the new plans are random rather than mutants."""
    snapshots: bool = True
    """Off, mutants are simulated from the start: the same plans, for more nodes."""


class Population(NamedTuple):
    """The best plans so far, and one slot more for the plan on trial."""

    plans: Array
    """`GENE[slot, gene]`."""
    values: Array
    states: Array
    """`[slot, gene]` is the state before that gene, and `[slot, -1]` the one at the horizon."""
    random: Array


def new_population(state: np.dtype[np.void], *, size: int, genes: int, seed: int) -> Population:
    slots = size + 1
    plans, states = np.zeros((slots, genes), GENE), np.zeros((slots, genes + 1), state)
    return Population(plans, np.zeros(slots), states, np.array([(seed % 2**64,)], RNG))


def plan_of(genes: int, parts: Sequence[tuple[int, int]]) -> Array:
    """A plan from (action, repeats) pairs. The last pair fills the remaining genes."""
    return np.array([*parts, *[parts[-1]] * genes][:genes], GENE)


def _roll(plan: Array) -> None:
    """Take a plan's first step off, in place."""
    if plan[0]["repeats"] > 1:
        plan[0]["repeats"] -= 1
    else:
        for gene in range(len(plan) - 1):
            plan[gene] = plan[gene + 1]


roll = kernel(_roll)


def rolled(plan: Array) -> Array:
    """What is left of a plan after its first step."""
    rest = plan.copy()
    _roll(rest)
    return rest


@generic
def evolve(
    step: Callable[..., None],
    value: Callable[..., float],
    context: Any,
    start: Record,
    given: Array,
    population: Population,
    breeding: Breeding,
    meter: Meter,
) -> int:
    """Search until the meter refuses, and return the slot of the best plan.

    The first of the `given` plans is tried even on an empty meter, and wins ties.
    """
    plans, values, states = population.plans, population.values, population.states
    values[:] = -np.inf
    genes = plans.shape[1]
    tried = trial = best = 0
    while True:
        first, time = _propose(population, breeding, given, tried, trial)
        if not spend(meter, breeding.depth - time) and tried > 0:
            values[trial] = -np.inf
            return best
        if first == 0:
            states[trial, 0] = start
        for gene in range(first, genes):
            states[trial, gene + 1] = states[trial, gene]
            end = _end_of(plans[trial], gene, time, breeding.depth)
            for now in range(time, end):
                step(context, states[trial, gene + 1], plans[trial, gene]["action"], now)
            time = end
        values[trial] = value(context, states[trial, genes])
        if values[trial] > values[best]:
            best = trial
        tried += 1
        trial = _worst(values, best)


@inlined
def _end_of(plan: Array, gene: int, time: int, depth: int) -> int:
    return depth if gene == len(plan) - 1 else min(time + int(plan[gene]["repeats"]), depth)


@kernel
def _worst(values: Array, best: int) -> int:
    worst = 1 if best == 0 else 0
    for slot in range(len(values)):
        if slot != best and values[slot] < values[worst]:
            worst = slot
    return worst


@kernel
def _propose(
    population: Population, breeding: Breeding, given: Array, tried: int, trial: int
) -> tuple[int, int]:
    """Write the next plan to try. Returns the gene and the time from which to simulate it."""
    plans, random = population.plans, population.random[0]
    plan, slots = plans[trial], len(plans)
    if tried < len(given):
        for gene in range(len(plan)):
            plan[gene] = given[tried, gene]
        return 0, 0
    if tried < slots or below(random, 1024) < 1024 * breeding.random_share:
        for gene in range(len(plan)):
            plan[gene]["action"] = below(random, breeding.actions)
            plan[gene]["repeats"] = _any_repeats(random, breeding.depth, len(plan))
        return 0, 0
    parent = (trial + 1 + below(random, slots - 1)) % slots
    first = _mutate(plans[parent], plan, breeding, random)
    time = 0
    if not breeding.snapshots:
        return 0, 0
    for gene in range(first):
        time += plan[gene]["repeats"]
    for gene in range(first + 1):
        population.states[trial, gene] = population.states[parent, gene]
    return first, time


@kernel
def _mutate(parent: Array, plan: Array, breeding: Breeding, random: Record) -> int:
    """Copy a plan and change genes that begin before the horizon. Returns the first of those."""
    active = time = 0
    for gene in range(len(plan)):
        plan[gene] = parent[gene]
        active += time < breeding.depth
        time += plan[gene]["repeats"]
    first = active
    while first == active or below(random, _FURTHER_MUTATION) == 0:
        gene = below(random, active)
        first = min(first, gene)
        kind = below(random, 4)
        if kind == 0:  # Make room for a new gene.
            for later in range(len(plan) - 1, gene, -1):
                plan[later] = plan[later - 1]
        if kind <= 2:
            plan[gene]["action"] = below(random, breeding.actions)
        if kind != 1:
            plan[gene]["repeats"] = _any_repeats(random, breeding.depth, len(plan))
    return first


@inlined
def _any_repeats(random: Record, depth: int, genes: int) -> int:
    """Short more often than long, and on average enough for the genes to reach the horizon."""
    return 1 + below(random, 1 + below(random, max(4 * depth // genes, 1)))
