"""Set-ups that the tests share."""

import msgspec

from botdojo.core.game import Map
from botdojo.games.ctf.constants import FRAME, EventType, State
from botdojo.games.ctf.level import Level, Side
from botdojo.games.ctf.model import World

RED, BLUE = 0, 1
EAST, WEST, NORTH, SOUTH = (1, 0), (-1, 0), (0, -1), (0, 1)


def level(reds=1, blues=1, blocks=(), **clocks):
    """88 by 50 of open ground, but for `blocks`: (left, top, right, bottom, height)."""
    cells = [["."] * 88 for _ in range(50)]
    for left, top, right, bottom, height in blocks:
        for y in range(top, bottom):
            cells[y][left:right] = str(height) * (right - left)
    red = Side(reds, (10, 45), (10, 5), ((0, 22), (4, 28)))
    blue = Side(blues, (78, 45), (78, 5), ((84, 22), (88, 28)))
    return Level(tuple(map("".join, cells)), (red, blue), **{"respawn": 300.0} | clocks)


def field(*blocks, respawn=300.0, **bots):
    """A match with each named bot at (place, facing) or (place, facing, state)."""
    reds = sum(name.startswith("Red") for name in bots)
    world = World(level(reds, len(bots) - reds, blocks, respawn=respawn))
    for name, pose in bots.items():
        world.put(name, *pose)
    world.snapshot()
    return world


def as_map(level):
    return Map("test", msgspec.json.encode(level))


def deaths(events):
    return {event.subject: event.time for event in events if event.type == EventType.KILLED}


def state(world, name):
    return State(world.bot(name)["state"])


def place(world, name):
    return float(world.bot(name)["x"]), float(world.bot(name)["y"])


def time_until(world, condition, limit=30):
    """Run frame by frame until the condition holds, and return how long that took."""
    for frame in range(round(limit / FRAME)):
        if condition():
            return frame * FRAME
        world.advance(1)
    raise AssertionError("it never happened")


def set_off(world, order):
    """Give an order that takes effect in the next frame."""
    world.issue(order)
    world.bot(order.bot)["wait"] = 0
