"""An Ants bot in one file, which speaks the contest's protocol and needs only Python.

Each food draws its nearest ant. The others go to an enemy hill, or else to land never seen.
"""

import sys
from collections import deque
from collections.abc import Iterable

Cell = tuple[int, int]
STEPS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}
BACK = {"n": "s", "e": "w", "s": "n", "w": "e"}


class Colony:
    def __init__(self, settings: dict[str, int]) -> None:
        self.rows, self.cols = settings["rows"], settings["cols"]
        reach = range(-int(settings["viewradius2"] ** 0.5), int(settings["viewradius2"] ** 0.5) + 1)
        self.sight = [
            (r, c) for r in reach for c in reach if r * r + c * c <= settings["viewradius2"]
        ]
        self.unseen = {(row, col) for row in range(self.rows) for col in range(self.cols)}
        self.water: set[Cell] = set()
        self.hills: set[Cell] = set()

    def shift(self, cell: Cell, by: Cell) -> Cell:
        return (cell[0] + by[0]) % self.rows, (cell[1] + by[1]) % self.cols

    def turn(self, lines: list[list[str]]) -> None:
        def cells(kind: str, mine: bool = False) -> set[Cell]:
            chosen = (w for w in lines if w[0] == kind and (w[3:] == ["0"]) == mine)
            return {(int(words[1]), int(words[2])) for words in chosen}

        ants, food = cells("a", mine=True), cells("f")
        self.water |= cells("w")
        self.hills = (self.hills | cells("h")) - ants
        self.unseen -= {self.shift(ant, offset) for ant in ants for offset in self.sight}
        self.free, self.taken = set(ants), ants | food
        self.send(food, each=1)
        self.send(self.hills or self.unseen, each=len(ants))

    def send(self, goals: Iterable[Cell], each: int) -> None:
        """Spread waves from the goals. A free ant that one meets steps to where it came from."""
        wanted = dict.fromkeys(sorted(goals), each)
        reached, queue = self.water | set(wanted), deque((goal, goal) for goal in wanted)
        while queue and self.free:
            cell, goal = queue.popleft()
            for direction, step in STEPS.items():
                there = self.shift(cell, step)
                if there in reached or not wanted[goal]:
                    continue
                reached.add(there)
                queue.append((there, goal))
                if there in self.free:
                    self.free.remove(there)
                    wanted[goal] -= 1
                    if cell not in self.taken:  # Two ants that end on one cell both die.
                        self.taken ^= {there, cell}
                        print("o", *there, BACK[direction])


def main() -> None:
    lines: list[list[str]] = []
    for words in filter(None, map(str.split, sys.stdin)):
        if words == ["end"]:
            return
        if words == ["ready"]:
            colony = Colony({name: int(value) for name, value in lines})
        elif words == ["go"]:
            colony.turn(lines)
        else:
            lines.append(words)
            continue
        lines = []
        print("go", flush=True)


if __name__ == "__main__":
    main()
