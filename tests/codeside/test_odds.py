"""The estimate of a shot's odds, against shots and dodges played out under the exact rules."""

import math
import random

import numpy as np
import pytest

from botdojo.games.codeside.bots.champion.odds import firing_times, sure_harm
from botdojo.games.codeside.bots.champion.outlook import ROOM
from botdojo.games.codeside.bots.champion.room import measure
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.protocol import Item, Jump, UnitAction, Weapon
from botdojo.games.codeside.sketch import sketch

HALL = "\n".join(["#" * 32, *[f"#{'.' * 30}#"] * 22, f"#A{'.' * 28}a#", "#" * 32])
DODGES = [UnitAction(way, up, not up) for way in (-10, 0, 10) for up in (True, False)]
HEALTH = 10**6  # So that a wound costs only its damage.


def duel(rng, kind):
    """A shooter in the air, whose spread is wide enough to hold the target and its dodges."""
    x, y = rng.uniform(10, 20), rng.choice((1.0, 12.0))
    jump = Jump.READY if y == 1 else rng.choice((Jump.READY, Jump.FALL))
    angle, apart = rng.uniform(0, math.pi), rng.uniform(4, 9)
    gun = Weapon(kind, magazine=1, spread=0.5, angle=angle - math.pi)
    shooter = {"x": x + apart * math.cos(angle), "y": y + apart * math.sin(angle), "weapon": gun}
    target = {"x": x, "y": y, "jump": jump, "jump_time": 0.5, "health": HEALTH}
    return sketch(HALL, A=shooter, a=target)


def estimated(seen):
    model, room = Model(seen.arena), np.zeros(1, ROOM)[0]
    model.load(seen)
    measure(room, model.world["units"][1], model.arena)
    places = [(unit.x, unit.y) for unit in seen.units]
    return sure_harm(model.arena, model.world["units"][0], 0, *places, room, 0.0)


def played(seen):
    """The least that a dodge suffers, one tick after the shot, as the mean over the spread."""
    model, (shooter, target), wounds = Model(seen.arena), seen.units, []
    aim = {"aim_x": math.cos(shooter.weapon.angle), "aim_y": math.sin(shooter.weapon.angle)}
    waiting = UnitAction(jump=target.jump == Jump.READY and target.y > 1)
    for luck in np.linspace(0, 0.999, 41):
        left = []
        for dodge in DODGES:
            model.load(seen)
            model.arena["luck"] = luck
            model.step({shooter.id: UnitAction(shoot=True, **aim), target.id: waiting})
            model.step({target.id: dodge}, ticks=40)
            left.append(model.state().units[-1].health)
        wounds.append(HEALTH - max(left))
    return np.mean(wounds)


@pytest.mark.parametrize("kind", [Item.PISTOL, Item.ROCKET_LAUNCHER])
def test_the_odds_follow_the_exact_rules(kind):
    rng = random.Random(1)
    duels = [duel(rng, kind) for _ in range(30)]
    guesses, truths = np.transpose([(estimated(seen), played(seen)) for seen in duels])
    assert np.corrcoef(guesses, truths)[0, 1] > 0.7
    assert guesses.mean() == pytest.approx(truths.mean(), rel=0.5)


@pytest.mark.parametrize(("kind", "speed"), [(Item.PISTOL, 50), (Item.ROCKET_LAUNCHER, 20)])
def test_a_falling_unit_cannot_dodge_a_level_shot_that_falls_with_it(kind, speed):
    gun = Weapon(kind, magazine=1, spread=0.1, angle=-math.asin(10 / speed))
    shooter = {"x": 10.0, "y": 18.0, "weapon": gun}
    target = {"x": 14.5, "y": 18.0, "jump": Jump.FALL, "health": HEALTH}
    seen = sketch(HALL, A=shooter, a=target)
    assert played(seen) == {Item.PISTOL: 20, Item.ROCKET_LAUNCHER: 80}[kind]
    assert estimated(seen) == pytest.approx(played(seen), rel=0.4)


def test_a_loaded_gun_is_expected_to_fire_once():
    assert firing_times(0.8).sum() == pytest.approx(1, abs=1e-3)
