"""A Hypersonic bot in one file, which CodinGame accepts as it is.

It wanders, and drops a bomb wherever that hits a box and there is a corner to hide behind.
"""

import random
import sys

Cell = tuple[int, int]
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
PLAYER, BOMB = 0, 1


def blast(grid: dict[Cell, str], bomb: Cell, reach: int) -> set[Cell]:
    cells = {bomb}
    for dx, dy in SIDES:
        for step in range(1, reach):
            cell = (bomb[0] + dx * step, bomb[1] + dy * step)
            cells.add(cell)
            if grid.get(cell) != ".":
                break
    return cells


def reachable(grid: dict[Cell, str], start: Cell, avoid: set[Cell]) -> list[Cell]:
    """Nearest first."""
    found = [start]
    for x, y in found:
        around = [(x + dx, y + dy) for dx, dy in SIDES]
        found += [c for c in around if grid.get(c) == "." and c not in avoid and c not in found]
    return found


def choose(grid: dict[Cell, str], me: Cell, stock: int, reach: int, bombs: dict[Cell, int]) -> str:
    danger = {cell for bomb in bombs for cell in blast(grid, bomb, bombs[bomb])}
    if me in danger:
        x, y = next((c for c in reachable(grid, me, set(bombs)) if c not in danger), me)
        return f"MOVE {x} {y}"
    calm, flames = reachable(grid, me, danger), blast(grid, me, reach)
    shelters = [cell for cell in calm if cell not in flames]
    if stock and shelters and any(grid.get(cell, "").isdigit() for cell in flames):
        return f"BOMB {shelters[0][0]} {shelters[0][1]}"
    x, y = random.choice([c for c in calm if abs(c[0] - me[0]) + abs(c[1] - me[1]) <= 1])
    return f"MOVE {x} {y}"


def main() -> None:
    _, height, my_id = map(int, input().split())
    random.seed(my_id)
    while first_row := sys.stdin.readline().strip():
        rows = [first_row] + [input() for _ in range(height - 1)]
        grid = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
        bombs = {}
        for _ in range(int(input())):
            kind, owner, x, y, first, second = map(int, input().split())
            if kind == PLAYER and owner == my_id:
                me, stock, reach = (x, y), first, second
            elif kind == BOMB:
                bombs[x, y] = second
        print(choose(grid, me, stock, reach, bombs), flush=True)


if __name__ == "__main__":
    main()
