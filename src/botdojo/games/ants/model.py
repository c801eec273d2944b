"""The referee's own rules, as a forward model for bots.

    model = Model(observation)
    model.play({(3, 4): "n", (7, 4): "s"})  # any player's ants
    lost = [cell for cell, owner in model.dead if owner == ME]

`model.world` is the `WORLD` record, which your own kernels may pass to `rules.play_turn`.
"""

import numpy as np

from botdojo.games.ants.geometry import DIRECTIONS, Cell, Grid
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.protocol import ME, Action, Observation
from botdojo.games.ants.rules import play_turn
from botdojo.games.ants.settings import MAX_HILLS, MAX_PLAYERS
from botdojo.games.ants.state import LAND, STANDING, WORLD, listed, new_world

_LOTS = np.zeros(MAX_HILLS)
_BY_CELL = ("ground", "owner_at", "ant_at")
_LISTS = ("ants", "dead", "food", "eaten", "hills")


class Model:
    """What a bot can see, played forward. Unseen cells are empty land, and no new food appears."""

    def __init__(self, observation: Observation) -> None:
        self.info = info = observation.info

        def owners(mine: list[Cell], others: dict[Cell, int]) -> Grid:
            grid = np.full(observation.water.shape, NOBODY)
            grid.ravel()[info.indices(others)] = list(others.values())
            grid.ravel()[info.indices(mine)] = ME
            return grid

        hills = owners(observation.my_hills, observation.enemy_hills)
        if np.count_nonzero(hills != NOBODY) > MAX_HILLS:
            raise ValueError(f"a model holds at most {MAX_HILLS} hills")
        ants = owners(observation.my_ants, observation.enemy_ants)
        food = owners(observation.food, {}) == ME
        layout = Layout(MAX_PLAYERS, observation.water, food, hills, ants)
        self.world = new_world(layout, info.attackradius2, info.spawnradius2)
        self.world["score"] = 0

    @staticmethod
    def warm_up() -> None:
        """Compile the rules. Call it from your bot's `warm_up`."""
        play_turn(np.zeros(1, WORLD)[0], _LOTS)

    def copy(self) -> Model:
        twin = object.__new__(Model)
        twin.info, twin.world = self.info, np.empty(1, WORLD)[0]
        # Most of a world is room to spare.
        used = {name: len(listed(self.world, name)) for name in _LISTS}
        used |= dict.fromkeys(_BY_CELL, self.info.rows * self.info.cols) | {"foes_at": 0}
        for name in WORLD.names or ():
            if name in used:
                twin.world[name][: used[name]] = self.world[name][: used[name]]
            else:
                twin.world[name] = self.world[name]
        return twin

    def play(self, *actions: Action) -> None:
        """One turn. As in the game, an order into water or food is ignored."""
        world, orders = self.world, []
        for action in actions:
            for cell, direction in action.items():
                here = self.info.index(*cell)
                if world["owner_at"][here] == NOBODY:
                    raise ValueError(f"there is no ant at {cell}")
                if world["ground"][self.info.index(*self.info.step(cell, direction))] == LAND:
                    orders.append((world["ant_at"][here], DIRECTIONS.index(direction)))
        for ant, move in orders:
            world["ants"]["order"][ant] = move
        play_turn(world, _LOTS)

    @property
    def ants(self) -> dict[Cell, int]:
        """Each with its owner."""
        return dict(_owned(listed(self.world, "ants")))

    @property
    def dead(self) -> list[tuple[Cell, int]]:
        """The ants that died in the last turn played."""
        return _owned(listed(self.world, "dead"))

    @property
    def hills(self) -> dict[Cell, int]:
        hills = listed(self.world, "hills")
        return dict(_owned(hills[hills["razed"] == STANDING]))

    @property
    def food(self) -> list[Cell]:
        return [cell for cell, _ in _owned(listed(self.world, "food"))]

    @property
    def scores(self) -> list[int]:
        """By owner, the points won and lost since the observation."""
        return list(self.world["score"].tolist())

    @property
    def hives(self) -> list[int]:
        """By owner, the food gathered since the observation that has not yet become ants."""
        return list(self.world["hive"].tolist())


def _owned(things: Grid) -> list[tuple[Cell, int]]:
    return [((row, col), owner) for row, col, owner in things[["row", "col", "owner"]].tolist()]
