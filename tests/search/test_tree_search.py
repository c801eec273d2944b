"""Beam and chokudai search on a knapsack, whose best packing a dynamic programme knows."""

import numpy as np
import pytest

from botdojo.core.budget import UNLIMITED, Budget
from botdojo.core.jit import entry, kernel
from botdojo.search.beam import beam_search, new_beam
from botdojo.search.chokudai import chokudai_search, new_queues
from botdojo.search.nodes import copy_record, node_type
from botdojo.search.zobrist import random_keys

ITEMS, CAPACITY = 24, 60
NODE = node_type(decided="i8", weight="i8")
WEIGHT_KEYS = random_keys("weights", CAPACITY + 1)


@kernel
def expand(goods, parent, nodes, end):
    """`goods[i]` is an item's weight and value, and whether it must be taken."""
    item = goods[parent["decided"]]
    for take in range(item[2], 2):
        if parent["weight"] + take * item[0] <= CAPACITY:
            child = nodes[end]
            copy_record(child, parent)
            child["decided"] += 1
            child["weight"] += take * item[0]
            child["score"] += take * item[1]
            child["key"] = WEIGHT_KEYS[child["weight"]]
            child["move"], child["niche"] = take, child["weight"] // 4
            end += 1
    return end


@entry
def run_beam(goods, beam, crowding, pace, meter):
    return beam_search(expand, goods, beam, ITEMS, crowding, pace, meter)


@entry
def run_chokudai(goods, queues, meter):
    return chokudai_search(expand, goods, queues, ITEMS, meter)


def beam(goods, budget, width=200, crowding=1.0, pace=UNLIMITED):
    space = new_beam(NODE, width=width, depth=ITEMS, branching=2, niches=CAPACITY)
    length, finished = run_beam(goods, space, crowding, pace, budget.meter())
    return space.plan[:length], space.best[0]["score"], finished


def chokudai(goods, budget):
    space = new_queues(NODE, passes=3000, depth=ITEMS, branching=2)
    length, finished = run_chokudai(goods, space, budget.meter())
    return space.plan[:length], space.best[0]["score"], finished


def random_goods(seed):
    goods = np.random.default_rng(seed).integers(1, 20, (ITEMS, 3))
    goods[:, 2] = 0
    return goods


def optimum(goods):
    best = [0] * (CAPACITY + 1)
    for weight, value, _ in goods:
        best = [max(b, best[w - weight] + value if w >= weight else 0) for w, b in enumerate(best)]
    return best[CAPACITY]


@pytest.mark.parametrize("search", [beam, chokudai])
@pytest.mark.parametrize("seed", range(8))
def test_the_plan_is_the_best_packing(search, seed):
    goods = random_goods(seed)
    plan, score, finished = search(goods, Budget())
    assert finished
    assert score == plan @ goods[:, 1] == optimum(goods)
    assert plan @ goods[:, 0] <= CAPACITY


def test_duplicates_are_not_expanded():
    budget = Budget()
    beam(random_goods(0), budget, width=5000)
    assert budget.counts[0] <= 2 * ITEMS * (CAPACITY + 1) * 1.1  # The whole tree has millions.


def test_a_cap_on_niches_keeps_room_for_what_pays_late():
    goods = np.array([[5, 1 + n % 3, 0] for n in range(ITEMS - 1)] + [[CAPACITY, 500, 0]])
    goods[::2, 0] = 4
    assert beam(goods, Budget(), width=16)[1] < 500
    assert beam(goods, Budget(), width=16, crowding=1 / 16)[1] == 500


def test_the_beam_narrows_to_reach_full_depth_at_its_pace():
    plan, _, finished = beam(random_goods(1), Budget(nodes=330), pace=300)
    assert finished
    assert len(plan) == ITEMS


@pytest.mark.parametrize("search", [beam, chokudai])
@pytest.mark.parametrize("nodes", [0, 1, 30, 400])
def test_a_search_that_is_cut_short_repeats_from_its_count(search, nodes):
    goods, budget = random_goods(2), Budget(nodes=nodes)
    plan, score, finished = search(goods, budget)
    assert not finished
    assert score == plan @ goods[: len(plan), 1]
    assert search(goods, Budget(script=budget.counts))[0].tolist() == plan.tolist()


@pytest.mark.parametrize("search", [beam, chokudai])
def test_when_every_line_dies_the_plan_is_the_best_of_the_longest(search):
    goods = random_goods(3)
    goods[10] = (CAPACITY + 1, 0, 1)
    plan, score, finished = search(goods, Budget())
    assert (len(plan), score, finished) == (10, optimum(goods[:10]), True)
