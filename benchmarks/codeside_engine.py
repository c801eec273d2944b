"""Speed of the CodeSide engine, exact and quick, beside a peer; and how the two disagree on hits.

    python benchmarks/codeside_engine.py [--peer CMD] [--games 6] [--seed 1]

The champion plays itself. Every 20th tick with four armed units is a position, and its rollout is
a copy of it played for 20 ticks with the actions that the bots chose there.

The peer is run as `CMD FILE UPDATES TICKS REPEATS`, with 100 or 1 updates a tick. FILE holds one
game in the contest's wire format: the view at tick 0, then for each position a view and an action
message for all four units, then the byte 0. The peer plays every rollout REPEATS times and prints
the CPU seconds that the rollouts took.
"""

import argparse
import io
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from botdojo.core.jit import Array, Record, entry
from botdojo.games.codeside import GAME
from botdojo.games.codeside.messages import ReplyFramer, encode_action
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.playback import CodeSidePlayback
from botdojo.games.codeside.protocol import Action, Observation, read_observation
from botdojo.games.codeside.rules.tick import copy_world, leap, play_tick
from botdojo.games.codeside.state import WORLD
from botdojo.games.codeside.wire import GAME_OVER
from botdojo.play.local import play_here

TICKS = 20
ROUNDS = 5
MODES = {"exact": (100, 10), "quick": (1, 300)}
"""Updates a tick, and repeats."""


@dataclass
class Sample:
    """The positions of one game."""

    positions: list[tuple[Observation, Action]]
    wire: bytes


@entry
def roll_out(worlds: Array, scratch: Record, arena: Record, exact: bool, repeats: int) -> None:
    for _ in range(repeats):
        for world in worlds:
            copy_world(world, scratch, arena)
            for _ in range(TICKS):
                if exact:
                    play_tick(scratch, arena, skip_calm=True)
                else:
                    leap(scratch, arena)


def sample(seed: int) -> Sample:
    preset, bot = ("Finals", "Round2")[seed % 2], "champion:nodes=2000,mine_blast=off"
    replay = play_here(GAME, bot, bot, seed=seed, preset=preset, max_tick_count=1000)
    views = [(index, r.data) for index, r in CodeSidePlayback(replay).requests(0) if r.data]
    positions, wire = [], views[0][1]
    for index, view in views[::TICKS]:
        seen = read_observation(io.BytesIO(view))
        if sum(unit.weapon is not None for unit in seen.units) == 4:
            first, second = (ReplyFramer().actions(m.reply) for m in replay.frames[index].moves)
            positions.append((seen, first | second))
            wire += view + encode_action(first | second)
    return Sample(positions, wire + GAME_OVER)


def time_ours(game: Sample, exact: bool, repeats: int) -> float:
    model, worlds = Model(game.positions[0][0].arena), np.zeros(len(game.positions), WORLD)
    for index, (seen, actions) in enumerate(game.positions):
        model.load(seen)
        model.command(actions)
        worlds[index] = model.world
    roll_out(worlds, model.world, model.arena, exact, 1)
    began = time.process_time()
    roll_out(worlds, model.world, model.arena, exact, repeats)
    return time.process_time() - began


def time_peer(peer: str, game: Sample, updates: int, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions")
        file.write_bytes(game.wire)
        command = [*shlex.split(peer), str(file), str(updates), str(TICKS), str(repeats)]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)


def damage_taken(model: Model, seen: Observation, actions: Action, exact: bool) -> list[int]:
    """By unit, with healing left out of it."""
    model.load(seen)
    model.world["loot"] = -1
    model.step(actions, TICKS, exact=exact)
    left = {unit.id: unit.health for unit in model.state().units}
    return [unit.health - left.get(unit.id, 0) for unit in seen.units]


def report_disagreement(games: list[Sample]) -> None:
    pairs = []
    for game in games:
        model = Model(game.positions[0][0].arena)
        for seen, actions in game.positions:
            both = [damage_taken(model, seen, actions, exact) for exact in (True, False)]
            pairs += zip(*both, strict=True)
    hit = [(exact, quick) for exact, quick in pairs if exact or quick]
    differing = sum(exact != quick for exact, quick in hit)
    print(
        f"hits: of {len(pairs)} unit rollouts, {len(hit)} are hurt in either model, "
        f"and in {differing} the damage differs"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer")
    parser.add_argument("--games", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    games = [sample(options.seed + number) for number in range(options.games)]
    games = [game for game in games if game.positions]
    positions = [seen for game in games for seen, _ in game.positions]
    bullets = statistics.mean(len(seen.bullets) for seen in positions)
    print(f"{len(positions)} positions, with {bullets:.1f} bullets in flight on average")
    for mode, (updates, repeats) in MODES.items():
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(sum(time_ours(game, mode == "exact", repeats) for game in games))
            if options.peer:
                theirs.append(sum(time_peer(options.peer, g, updates, repeats) for g in games))
        ticks = len(positions) * TICKS * repeats
        line = f"{mode}: {ticks / statistics.median(ours):,.0f} ticks a second"
        if theirs:
            ratios = sorted(peer / own for peer, own in zip(theirs, ours, strict=True))
            line += f", peer {ticks / statistics.median(theirs):,.0f}"
            line += f", ratio {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(line)
    report_disagreement(games)


if __name__ == "__main__":
    main()
