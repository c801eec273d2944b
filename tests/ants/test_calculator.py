"""The battle calculator against brute force through the referee's own rules."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.budget import Budget
from botdojo.core.jit import entry
from botdojo.games.ants.bots.champion import calculator, traffic, windows
from botdojo.games.ants.bots.champion.colony import Colony
from botdojo.games.ants.bots.champion.fight import (
    EMPTY,
    FIGHT,
    NEXT_TURN,
    ONE,
    bit,
    casualties,
    link,
)
from botdojo.games.ants.bots.params import ChampionParams
from botdojo.games.ants.model import Model
from botdojo.games.ants.rules import play_turn
from botdojo.games.ants.sketch import sketch
from botdojo.games.ants.state import STANDING, listed

PRICE = 1.25
SIZE = 5


def colony_of(drawing, seed=0):
    seen = sketch(drawing)
    colony = Colony(seen.info, ChampionParams())
    colony.observe(seen)
    colony.ants["price"] = PRICE
    colony.ants["wish"] = np.random.default_rng(seed).random((len(colony.ants), 5)) / 2
    return seen, colony


def calculate(colony, caution=1.0, samples=None, skip_repeats=True):
    """The value of the whole fight, and the nodes that it took. Leaves the moves in the ants."""
    fight = np.zeros(1, FIGHT)[0]
    fight["caution"], fight["reply_limit"], fight["skip_repeats"] = caution, np.inf, skip_repeats
    samples = np.zeros(colony.size, np.uint64) if samples is None else samples
    progress, meter = np.zeros(len(colony.ants), np.int64), Budget().meter()
    scene = colony.board, fight, colony.ants, colony.enemies, samples
    return windows.sweep(*scene, progress, 10, False, meter), int(meter["spent"])


def joint_moves(units):
    for moves in itertools.product(*(np.flatnonzero(to >= 0) for to in units["to"])):
        if len(set(units["to"][range(len(units)), moves])) == len(units):
            yield moves


def play(world):
    """A turn's kills, less the price of its losses."""
    play_turn(world, np.zeros(1))
    dead = listed(world, "dead")["owner"].tolist()
    return dead.count(1) - PRICE * dead.count(0)


def outcomes(seen, colony):
    """By our joint move and then by theirs. An ant that spawns fights on, with nobody moving."""
    world = Model(seen).world
    ants = listed(world, "ants")
    opening, ours, table = ants.copy(), ants["owner"] == 0, {}
    for own, reply in itertools.product(
        joint_moves(colony.ants), list(joint_moves(colony.enemies))
    ):
        opening["order"][ours], opening["order"][~ours] = own, reply
        ants[:], world["ant_count"] = opening, len(ants)
        world["owner_at"][: colony.size] = -1
        world["hive"][0], world["hills"]["razed"] = colony.memory.hive, STANDING
        table.setdefault(own, {})[reply] = play(world) + NEXT_TURN * play(world)
    return table


@st.composite
def fights(draw, marks=("ab", "aab", "abb", "aabb", "aaabb", "aabbb")):
    """Ants may start side by side, as newborn ones can, so that collisions are covered too."""
    pieces = draw(st.sampled_from(marks)) + "%" * draw(st.integers(0, 6))
    cells = "".join(draw(st.permutations(pieces.ljust(SIZE * SIZE, "."))))
    return " ".join(cells[row * SIZE : (row + 1) * SIZE] for row in range(SIZE))


def wished(colony, moves):
    return colony.ants["wish"][range(len(moves)), moves].sum()


@given(fights(), st.integers(0, 99), st.booleans())
def test_the_calculator_agrees_with_brute_force(drawing, seed, skip_repeats):
    seen, colony = colony_of(drawing, seed)
    table = outcomes(seen, colony)
    truth = {own: wished(colony, own) + min(replies.values()) for own, replies in table.items()}
    value, _ = calculate(colony, skip_repeats=skip_repeats)
    if any(any(replies.values()) for replies in table.values()):
        assert value == pytest.approx(max(truth.values()))
        assert truth[tuple(colony.ants["move"])] == pytest.approx(value)


@pytest.mark.parametrize(
    "drawing", ["a0..b ..... a...b", ".0.b. ....b a....", "A...b ...b.", "0b... ....b ..a.."]
)
@pytest.mark.parametrize("seed", range(3))
def test_a_new_ant_fights_in_the_next_turn_as_the_referee_has_it(drawing, seed):
    seen, colony = colony_of(drawing, seed)
    colony.memory.hive = 1
    table = outcomes(seen, colony)
    truth = max(wished(colony, own) + min(replies.values()) for own, replies in table.items())
    colony.ants = np.concatenate([colony.ants, colony.unborn()], dtype=colony.ants.dtype)
    colony.ants["price"] = PRICE
    assert calculate(colony)[0] == pytest.approx(truth)


@given(fights(marks=("aaaabbbb", "aaaaaaabbbbb", "aabbbbbbb")))
def test_the_search_and_the_referee_kill_the_same_ants_in_a_large_battle(drawing):
    seen, colony = colony_of(drawing)
    fight = np.zeros(1, FIGHT)[0]
    sides = (fight["us"], colony.ants["cell"]), (fight["them"], colony.enemies["cell"])
    for side, cells in sides:
        side["spots"], side["cell"][: len(cells)] = len(cells), cells
    losses = standing_battle(colony.board, fight, np.zeros(colony.size, np.uint64))
    dead = {
        divmod(cell, seen.info.cols)
        for (_, cells), spots in zip(sides, losses, strict=True)
        for spot, cell in enumerate(cells.tolist())
        if spots >> spot & 1
    }
    model = Model(seen)
    model.play()
    assert dead == {cell for cell, _ in model.dead}


@entry
def standing_battle(board, fight, samples):
    link(board, fight, samples)
    us, them = fight["us"], fight["them"]
    return casualties(us, them, bit(us["spots"]) - ONE, bit(them["spots"]) - ONE)


@pytest.mark.parametrize("seed", range(6))
def test_likely_outcomes_are_the_mean_over_the_samples(seed):
    seen, colony = colony_of("a..b. .%..b a..b.", seed)
    table = outcomes(seen, colony)
    replies = list(joint_moves(colony.enemies))
    drawn = [replies[i] for i in np.random.default_rng(seed).integers(len(replies), size=64)]
    samples = np.zeros(colony.size, np.uint64)
    for lane, reply in enumerate(drawn):
        samples[colony.enemies["to"][range(3), reply]] |= np.uint64(1 << lane)
    truth = max(
        wished(colony, own) + 0.1 * min(by.values()) + 0.9 * np.mean([by[r] for r in drawn])
        for own, by in table.items()
    )
    assert calculate(colony, 0.1, samples)[0] == pytest.approx(truth)


def test_skipping_repeats_saves_most_of_the_work_and_changes_nothing():
    drawing = "......... .aa...b.. .aa...bb. ..aa...b. ........."
    value, nodes = calculate(colony_of(drawing)[1])
    full_value, full_nodes = calculate(colony_of(drawing)[1], skip_repeats=False)
    assert value == pytest.approx(full_value)
    assert nodes < full_nodes / 3


def test_the_walk_through_a_crowd_is_cut_short_even_if_it_has_one_reply():
    @entry
    def worst_if_out_of_range(fight):
        return calculator._worst_reply(fight, EMPTY, -np.inf)

    gap, crowd = "." * 14, ".." + "b" * 10 + ".."
    _, colony = colony_of(f"{crowd} {gap} {gap} ...aaaaaaaa... {gap} {gap} {crowd} {gap} {gap}")
    fight = np.zeros(1, FIGHT)[0]
    fight["caution"], fight["reply_limit"], fight["skip_repeats"] = 1, 1, True
    scene = colony.board, fight, colony.ants, colony.enemies, np.zeros(colony.size, np.uint64)
    windows.sweep(*scene, np.zeros(8, np.int64), 8, True, Budget(nodes=1).meter())
    fight["exact"] = True
    assert worst_if_out_of_range(fight) == 0
    assert fight["them"]["steps"] == 0
    assert not fight["exact"]


@given(fights(marks=("aaaa", "aaaaa")), st.integers(0, 99))
def test_traffic_grants_the_most_wishes_without_a_collision(drawing, seed):
    _, colony = colony_of(drawing, seed)
    traffic.settle(colony.ants, colony.ants["wish"].copy(), colony.size)
    values = {moves: wished(colony, moves) for moves in joint_moves(colony.ants)}
    assert values[tuple(colony.ants["move"])] == pytest.approx(max(values.values()), abs=0.01)
