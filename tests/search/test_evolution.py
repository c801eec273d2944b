"""Evolution on a toy problem with a known answer: follow a hidden sequence of actions."""

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.jit import entry, kernel
from botdojo.search.evolution import Breeding, evolve, new_population, plan_of, rolled

STATE = np.dtype([("matches", "i8"), ("steps", "i8")])
HIDDEN = np.repeat([3, 0, 5, 1], [4, 7, 3, 6])
GENES = 6
BREEDING = Breeding(depth=len(HIDDEN), actions=6)


@kernel
def step(hidden, state, action, time):
    state["matches"] += action == hidden[time]
    state["steps"] += 1


@kernel
def value(hidden, state):
    return float(state["matches"])


@entry
def search(hidden, start, given, population, breeding, meter):
    return evolve(step, value, hidden, start, given, population, breeding, meter)


def run(nodes, seed=1, given=((2, 1),), size=4, **breeding):
    population = new_population(STATE, size=size, genes=GENES, seed=seed)
    plans, meter = np.array([plan_of(GENES, given)]), Budget(nodes=nodes).meter()
    start = np.zeros(1, STATE)[0]
    best = search(HIDDEN, start, plans, population, BREEDING._replace(**breeding), meter)
    return population, best


def actions_of(plan):
    return np.repeat(plan["action"], [*plan["repeats"][:-1], len(HIDDEN)])[: len(HIDDEN)]


def mean_value(nodes, **breeding):
    runs = [run(nodes, seed, **breeding) for seed in range(30)]
    return np.mean([population.values[best] for population, best in runs])


def test_it_finds_the_hidden_plan():
    population, best = run(200_000)
    assert actions_of(population.plans[best]).tolist() == HIDDEN.tolist()


@pytest.mark.parametrize("size", [1, 4, 20])
@pytest.mark.parametrize("seed", range(5))
def test_plans_resumed_from_snapshots_are_worth_what_a_fresh_simulation_says(seed, size):
    population, best = run(3000, seed, size=size)
    kept = population.values > -np.inf
    assert kept.sum() == size
    for plan, worth, states in zip(*(array[kept] for array in population[:3]), strict=True):
        assert worth == (actions_of(plan) == HIDDEN).sum()
        assert states[-1]["steps"] == len(HIDDEN)
    assert population.values[best] == population.values.max()


def test_mutation_beats_random_search_and_snapshots_stretch_the_budget():
    full = mean_value(2000)
    assert full > mean_value(2000, random_share=1.0) + 1
    assert full > mean_value(2000, snapshots=False)


def test_an_empty_meter_still_gives_the_first_plan():
    population, best = run(0, given=[(3, 4), (0, 1)])
    assert population.values[best] == 11


def test_the_given_plan_wins_ties():
    perfect = [(3, 4), (0, 7), (5, 3), (1, 6)]
    population, best = run(5000, given=perfect)
    assert population.plans[best].tolist() == plan_of(GENES, perfect).tolist()


def test_rolling_a_plan_drops_its_first_step():
    plan = plan_of(3, [(1, 2), (4, 3)])
    assert rolled(plan).tolist() == [(1, 1), (4, 3), (4, 3)]
    assert rolled(rolled(plan)).tolist() == [(4, 3)] * 3
    assert rolled(plan_of(1, [(2, 1)])).tolist() == [(2, 1)]
