"""Matching free ants to targets, nearest first."""

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.games.ants.bots.champion.units import FREE, MOVES, distance2
from botdojo.search.grid import NONE, Wave, bfs

FIRST_RADIUS = 4
SQUAD_RADIUS2 = 36


@entry
def recruit(
    ants: Array,
    ant_at: Array,
    links: Array,
    wave: Wave,
    targets: Array,
    squads: Array,
    wanted: Array,
    reach: int,
    job: int,
    pull: float,
) -> None:
    """Claim `wanted[squads[i]]` ants for the targets of each squad. Uses up all three arrays.

    Waves of growing radius spread from the targets that still want ants, so that near pairs are
    made before far ones.
    """
    radius, count, free = min(FIRST_RADIUS, reach), len(targets), 0
    for i in range(len(ants)):
        free += ants[i]["job"] == FREE
    while free > 0:
        count = _keep_wanting(targets, squads, wanted, count)
        if count == 0:
            return
        before = free
        for i in range(bfs(links, wave, targets[:count], radius)):
            cell = wave.order[i]
            if ant_at[cell] == NONE or ants[ant_at[cell]]["job"] != FREE:
                continue
            if wanted[squads[wave.origin[cell]]] > 0:
                wanted[squads[wave.origin[cell]]] -= 1
                ant = ants[ant_at[cell]]
                ant["job"], ant["target"] = job, targets[wave.origin[cell]]
                steer(ant, wave.steps, pull)
                free -= 1
        if radius == reach and free == before:
            return
        radius = min(radius + radius // 2, reach)


@kernel
def steer(ant: Record, steps: Array, pull: float) -> None:
    """Make an ant wish to go down a wave."""
    for move in range(MOVES):
        if ant["to"][move] != NONE:
            gain = steps[ant["cell"]] - steps[ant["to"][move]]
            ant["wish"][move] += pull * max(-1, min(gain, 1))


@kernel
def _keep_wanting(targets: Array, squads: Array, wanted: Array, count: int) -> int:
    kept = 0
    for i in range(count):
        if wanted[squads[i]] > 0:
            targets[kept], squads[kept] = targets[i], squads[i]
            kept += 1
    return kept


@entry
def form_squads(board: Record, cells: Array, squads: Array) -> None:
    """Give each cell the index of its squad's leader: the first cell near it that leads one."""
    for i in range(len(cells)):
        squads[i] = i
        for leader in range(i):
            if (
                squads[leader] == leader
                and distance2(board, cells[i], cells[leader]) <= SQUAD_RADIUS2
            ):
                squads[i] = leader
                break
