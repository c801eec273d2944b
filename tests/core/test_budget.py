from hypothesis import given
from hypothesis import strategies as st

from botdojo.core import budget as budgets
from botdojo.core import jit
from botdojo.core.budget import Budget, spend


def think(budget, sizes):
    """Two searches, the first with a third of the budget. Returns the work that each got done."""
    meters = (budget.meter(share, stride=3) for share in (1 / 3, 1))
    return [[size for size in sizes if spend(meter, size)] for meter in meters]


def test_a_node_budget_is_shared_out_in_order():
    budget = Budget(nodes=30)
    think(budget, [1] * 100)
    assert budget.counts == [10, 20]


@given(st.lists(st.integers(1, 9)), st.integers(0, 40))
def test_the_counts_of_a_timed_turn_repeat_it(sizes, ticks):
    real, clock = budgets.now_ns, iter(range(10**6))
    budgets.now_ns = lambda: next(clock)
    try:
        timed = Budget(seconds=ticks / 1e9)
        thoughts = think(timed, sizes)
    finally:
        budgets.now_ns = real
    assert think(Budget(script=timed.counts), sizes) == thoughts


@jit.entry
def count_down(meter):
    steps = 0
    while jit.spend(meter, 2):
        steps += 1
    return steps


def test_compiled_code_obeys_both_kinds_of_budget():
    assert count_down(Budget(nodes=10).meter()) == 5
    assert count_down(Budget(seconds=0).meter()) == 0
    timed = Budget(seconds=0.01)
    assert count_down(timed.meter(stride=64)) * 2 == timed.counts[0]
