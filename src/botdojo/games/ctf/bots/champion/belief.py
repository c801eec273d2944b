"""Where hidden enemies can be: a particle filter for each.

A particle runs along one of the atlas's flows. One that strays into our sight, where its enemy is
not, is replaced by a sibling. An enemy that is standing still is `units`' business.
"""

import math

from botdojo.core.jit import Array, Record, entry, inlined, kernel
from botdojo.core.records import record, wide
from botdojo.games.ctf.bots.champion.units import heading, is_watched
from botdojo.games.ctf.constants import IDLE_ORDER_DELAY, RUN_SPEED, WALK_SPEED, State
from botdojo.search.grid import NONE

PARTICLES = 12
PARTICLE = record(
    cell="i8",
    flow="i8",
    speed="f8",
    ahead="f8",  # metres; below 0, it waits
)
STEP = 1.12
"""The mean length of a step from cell to cell."""
_LOOKAHEAD = 5
_HEADING_TRUST = 4.0
_WALKERS = 0.25
"""The share of particles that walk, when nothing says how their enemy moves."""


@entry
def update_belief(
    particles: Array,
    ours: Array,
    theirs: Array,
    tall: Array,
    flows: Array,
    odds: Array,
    dice: Array,
    elapsed: float,
) -> None:
    """`odds[0, flow]` is how likely an enemy is to follow a flow, and `odds[1]` a flag carrier.

    `dice[enemy, particle]` are two uniform numbers.
    """
    for index in range(len(theirs)):
        enemy, cloud = theirs[index], particles[index]
        if enemy["state"] == State.DEAD:
            continue
        if enemy["age"] <= elapsed or enemy["carries"]:
            _scatter(cloud, enemy, tall.shape[1], flows, odds[int(enemy["carries"])], dice[index])
        else:
            for k in range(PARTICLES):
                _drift(cloud[k], flows, dice[index, k, 0], elapsed)
            _refute(cloud, ours, tall, dice[index])


@inlined
def centre(cell: int, width: int) -> tuple[float, float]:
    return cell % width + 0.5, cell // width + 0.5


@kernel
def follow(flow: Array, cell: int, steps: int) -> int:
    for _ in range(steps):
        if flow[cell] != NONE:
            cell = wide(flow[cell])
    return cell


@kernel
def _scatter(
    cloud: Array, enemy: Record, width: int, flows: Array, odds: Array, dice: Array
) -> None:
    """Start again from a sighting, on flows that agree with the way the enemy was going."""
    cell = int(enemy["y"]) * width + int(enemy["x"])
    moving = State.MOVING <= enemy["state"] <= State.CHARGING
    total = 0.0
    for flow in range(len(flows)):
        total += odds[flow] * _agreement(enemy, flows[flow], cell, width, moving)
    flow, passed = -1, 0.0
    for k in range(PARTICLES):
        while passed <= total * (k + dice[0, 0]) / PARTICLES and flow < len(flows) - 1:
            flow += 1
            passed += odds[flow] * _agreement(enemy, flows[flow], cell, width, moving)
        walks = enemy["state"] == State.ATTACKING if moving else dice[k, 1] < _WALKERS
        particle = cloud[k]
        particle["cell"], particle["flow"] = cell, flow
        particle["speed"] = WALK_SPEED if walks and not enemy["carries"] else RUN_SPEED
        waits = not (moving or enemy["carries"])
        particle["ahead"] = -IDLE_ORDER_DELAY * particle["speed"] if waits else 0.0


@kernel
def _agreement(enemy: Record, flow: Array, cell: int, width: int, moving: bool) -> float:
    x, y = centre(follow(flow, cell, wide(_LOOKAHEAD)), width)
    dx, dy = x - enemy["x"], y - enemy["y"]
    along_x, along_y = heading(enemy)
    cosine = (dx * along_x + dy * along_y) / (math.sqrt(dx * dx + dy * dy) + 1e-9)
    return math.exp(_HEADING_TRUST * cosine) if moving else 1.0


@kernel
def _drift(particle: Record, flows: Array, die: float, elapsed: float) -> None:
    particle["ahead"] += particle["speed"] * elapsed
    while particle["ahead"] >= STEP:
        particle["ahead"] -= STEP
        after = flows[particle["flow"], particle["cell"]]
        if after == NONE:
            particle["flow"] = int(die * len(flows))
        else:
            particle["cell"] = after


@kernel
def _refute(cloud: Array, ours: Array, tall: Array, dice: Array) -> None:
    hidden = 0
    for k in range(PARTICLES):
        x, y = centre(cloud[k]["cell"], tall.shape[1])
        hidden |= (not is_watched(ours, tall, x, y)) << k
    for k in range(PARTICLES):
        if hidden and not hidden >> k & 1:
            sibling = int(dice[k, 1] * PARTICLES)
            while not hidden >> sibling & 1:
                sibling = (sibling + 1) % PARTICLES
            cloud[k] = cloud[sibling]
