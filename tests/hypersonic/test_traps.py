"""The trap search and the chances of a kill, against plain searches over the real rules."""

import random
from pathlib import Path
from statistics import mean

import numpy as np
import pytest

from botdojo.core.budget import Budget
from botdojo.core.jit import entry
from botdojo.games.hypersonic.bots.champion import chances, traps
from botdojo.games.hypersonic.bots.champion.outlook import MEMO, start_memo
from botdojo.games.hypersonic.bots.champion.situation import SITUATION
from botdojo.games.hypersonic.model import advance, observe, to_action, to_world
from botdojo.games.hypersonic.protocol import Action, Bomb
from botdojo.games.hypersonic.sketch import sketch
from botdojo.games.hypersonic.state import MOVES, WAIT
from botdojo.games.hypersonic.survey import Survey
from botdojo.play.replays.positions import Position

POSITIONS = Path(__file__).parent / "positions"


def can_live(worlds, player):
    seen = observe(worlds, player)
    if player not in [other.id for other in seen.players]:
        return False
    survey = Survey(seen)
    return survey.burns_in(seen.me.x, seen.me.y) != 1 and bool(survey.safe_actions())


def then(worlds, actions):
    later = worlds.copy()
    advance(later, actions)
    return later


def test_it_springs_a_trap_from_a_real_game():
    moment = Position.load(POSITIONS / "cornered-enemy.position")
    seen, action = moment.observation(), moment.ask("champion", nodes=8000)
    (enemy,) = seen.enemies
    for cell in seen.steps(enemy.x, enemy.y):
        later = then(to_world(seen), {seen.my_id: action, enemy.id: Action(*cell)})
        assert can_live(later, seen.my_id)
        assert not can_live(later, enemy.id)


def options(worlds, player):
    seen = observe(worlds, player)
    cells, armed = seen.steps(seen.me.x, seen.me.y), seen.me.stock > 0
    return [Action(*cell, bomb) for cell in cells for bomb in {False, armed and player == 1}]


def is_caught(worlds, turns, kind):
    """Plain minimax over the real rules: player 1 hunts player 0, and must itself survive."""
    if not can_live(worlds, 1):
        return False
    if not can_live(worlds, 0):
        return True
    if not turns:
        return False
    table = [
        [
            is_caught(then(worlds, {0: flight, 1: attack}), turns - 1, kind)
            for flight in options(worlds, 0)
        ]
        for attack in options(worlds, 1)
    ]
    return any(map(all, table)) if kind == traps.FORCED else all(map(any, zip(*table, strict=True)))


def chance(worlds, turns):
    """Plain expectimax: player 0 takes any step that no attack punishes, if it has one."""
    if not can_live(worlds, 1):
        return 0.0
    if not can_live(worlds, 0):
        return 1.0
    if not turns:
        return 0.0
    rows = [
        [then(worlds, {0: flight, 1: attack}) for attack in options(worlds, 1)]
        for flight in options(worlds, 0)
    ]
    caught = [[chance(later, 0) for later in row] for row in rows]
    taken = [row for row, ends in zip(rows, caught, strict=True) if not any(ends)] or [
        row for row, ends in zip(rows, caught, strict=True) if not all(ends)
    ]
    by_attack = zip(*taken, strict=True)
    return chances.PATIENCE * max(mean(chance(w, turns - 1) for w in each) for each in by_attack)


@entry
def search(hunts, nows, memos, odds, meter):
    start_memo(memos[0], 1.0, True)
    traps.find_traps(hunts[0], nows[0], memos[0], meter)
    chances.weigh_chances(hunts[0], odds[0])


def hunted(seed, depth):
    """A search of a small random board, and the world after each pair of first moves."""
    rng = random.Random(seed)
    grid = [["X" if x % 2 == y % 2 == 1 else "." for x in range(5)] + ["0"] for y in range(3)]
    grid[1][5] = "X"
    cells = rng.sample([(x, y) for x in range(5) for y in range(3) if grid[y][x] == "."], 4)
    for (x, y), symbol in zip(cells, "AB0", strict=False):
        grid[y][x] = symbol
    picture = " ".join(map("".join, grid)) + " .X0X0X"
    seen = sketch(picture, [Bomb(0, *cells[3], rng.randint(4, 7), 4)], stock=2, range=4)
    worlds = to_world(seen)
    hunts, nows, memos, odds = (np.zeros(1, t) for t in (traps.HUNT, SITUATION, MEMO, chances.ODDS))
    hunts[["hunter", "victim", "bystanders", "depth"]] = (1, 0, WAIT, depth)
    nows[0]["world"], nows[0]["board"] = worlds[0], rng.getrandbits(64)
    search(hunts, nows, memos, odds, Budget().meter())
    openings = {
        (flight, attack): then(
            worlds, {0: to_action(seen, flight), 1: to_action(observe(worlds, 1), attack)}
        )
        for flight in range(0, MOVES, 2)
        for attack in range(MOVES)
        if hunts[0]["caught_in"][traps.FORCED, flight, attack] != traps.ILLEGAL
    }
    return hunts[0]["caught_in"], odds[0]["openings"], openings


def test_the_trap_search_agrees_with_minimax():
    depths = set()
    for seed in range(10):
        caught_in, _, openings = hunted(seed, depth=2)
        for kind in (traps.FORCED, traps.GUESSED):
            for moves, worlds in openings.items():
                caught = (n for n in (1, 2) if is_caught(worlds, n - 1, kind))
                depth = caught_in[kind][moves]
                assert depth == next(caught, traps.NEVER)
                depths.add(depth)
    assert depths == {1, 2, traps.NEVER}


def test_the_chances_agree_with_expectimax():
    values = set()
    for seed in range(4):
        _, found, openings = hunted(seed, depth=3)
        for moves, worlds in openings.items():
            assert found[moves] == pytest.approx(chance(worlds, 2))
            values.add(found[moves])
    assert len(values - {0, 1}) > 1
