"""A CodeSide bot in one file, with nothing but the standard library. It speaks the contest's
binary protocol: `python standalone.py [HOST PORT TOKEN]`.
"""

import math
import socket
import struct
import sys
from dataclasses import dataclass
from typing import Any, BinaryIO

WALL = 1
WEAPON_BOX, MINE_BOX = 1, 2
ACTION_MESSAGE, VERSION_MARK = 1, 0xABCD

Point = tuple[float, float]


@dataclass
class Unit:
    player: int
    id: int
    at: Point
    armed: bool


@dataclass
class View:
    me: int
    tiles: list[tuple[int, ...]]
    """`tiles[x][y]`, with y = 0 at the bottom."""
    units: list[Unit]
    weapons: list[Point]

    def is_wall(self, x: float, y: float) -> bool:
        inside = 0 <= x < len(self.tiles) and 0 <= y < len(self.tiles[0])
        return inside and self.tiles[int(x)][int(y)] == WALL


def think(unit: Unit, view: View) -> bytes:
    """Get a weapon, then chase the nearest enemy and shoot when no wall is in the way."""
    (x, y), enemies = unit.at, [other.at for other in view.units if other.player != view.me]
    enemy = min(enemies, key=lambda at: math.dist(at, unit.at))
    goal = min(
        [] if unit.armed else view.weapons, key=lambda at: math.dist(at, unit.at), default=enemy
    )
    way, aim_x, aim_y = math.copysign(1, goal[0] - x), enemy[0] - x, enemy[1] - y
    jump = goal[1] > y or view.is_wall(x + way, y)
    shoot = not any(view.is_wall(x + aim_x * i / 40, y + 0.9 + aim_y * i / 40) for i in range(40))
    reload = swap_weapon = plant_mine = False
    moves, flags = (10.0 * way, jump, not jump), (shoot, reload, swap_weapon, plant_mine)
    return struct.pack("<id??dd????", unit.id, *moves, aim_x, aim_y, *flags)


def answer(view: View) -> bytes:
    actions = [think(unit, view) for unit in view.units if unit.player == view.me]
    return struct.pack("<iii", ACTION_MESSAGE, VERSION_MARK, len(actions)) + b"".join(actions)


class Reader:
    """Reads the server's messages, keeping only what `think` uses."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.stream.read(struct.calcsize("<" + layout)))

    def optional(self, layout: str) -> tuple[Any, ...] | None:
        return self.read(layout) if self.read("?")[0] else None

    def each(self) -> range:
        return range(self.read("i")[0])

    def weapon_params(self) -> None:
        self.read("i i 6d ddi")  # type; magazine size; times and spreads; the bullet
        self.optional("di")  # its explosion

    def unit(self) -> Unit:
        player, unit_id, _health, x, y = self.read("iii dd")
        self.read("dd ?dd? ???? i")  # size; jump state; flags; mines
        if armed := self.read("?")[0]:
            self.weapon_params()
            self.read("i?d")  # magazine, was_shooting, spread
            for layout in "ddi":  # fire_timer, last_angle, last_fire_tick
                self.optional(layout)
        return Unit(player, unit_id, (x, y), armed)

    def view(self) -> View | None:
        if (head := self.optional("ii")) is None:  # my id, the tick
            return None
        self.read("iidi 10d ii")  # properties of the game and of units
        for _ in self.each():
            self.weapon_params()
        self.read("3di3di")  # properties of mines, and the kill score
        tiles = [self.read(f"{len(self.each())}i") for _ in self.each()]
        for _ in self.each():
            self.read("ii")  # a player and its score
        units = [self.unit() for _ in self.each()]
        for _ in self.each():
            self.read("iii 4d id")  # a bullet
            self.optional("di")
        for _ in self.each():
            self.read("i 4d i")  # a mine
            self.optional("d")
            self.read("ddi")
        weapons = []
        for _ in self.each():
            x, y, _width, _height, kind = self.read("4d i")
            if kind != MINE_BOX:
                self.read("i")  # the health, or the weapon's type
            if kind == WEAPON_BOX:
                weapons.append((x, y))
        return View(head[0], tiles, units, weapons)


def main(host: str = "127.0.0.1", port: str = "31001", token: str = "0" * 16) -> None:
    with socket.create_connection((host, int(port))) as server, server.makefile("rb") as stream:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.sendall(struct.pack("<i", len(token.encode())) + token.encode())
        while view := Reader(stream).view():
            server.sendall(answer(view))


if __name__ == "__main__":
    main(*sys.argv[1:])
