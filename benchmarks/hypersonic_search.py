"""Speed of Hypersonic's bare step and of the champion's search, beside a peer.

    python benchmarks/hypersonic_search.py [--peer CMD] [--games 4] [--seed 1]

Positions are every 10th turn from 20 to 50 of four-player games between champions.

- A *step* is one turn for four players, in rollouts of 16 turns of random moves from a copy of the
  position. The moves are drawn beforehand, and a player tries to bomb on one move in four.
- A *node* is one child in the champion's beam search: a copy of the state, the turn's blasts (which
  siblings share), the hash, the check for an escape and the evaluation. Sorting the beam and
  removing duplicates are in the time; children with no escape are in the time but not counted.

The peer is run as `CMD step` and `CMD search`, with one position on its stdin as a first turn's
input. It does about a tenth of a second's work, then prints its count of steps or of nodes, and the
CPU seconds that they took.
"""

import argparse
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.jit import Array, entry
from botdojo.games.hypersonic import GAME
from botdojo.games.hypersonic.bots.champion.bot import Champion
from botdojo.games.hypersonic.model import to_world
from botdojo.games.hypersonic.playback import HypersonicPlayback
from botdojo.games.hypersonic.protocol import Observation, encode_board, parse_board, request_for
from botdojo.games.hypersonic.rules import step
from botdojo.games.hypersonic.settings import MAX_PLAYERS
from botdojo.games.hypersonic.state import DIRECTIONS
from botdojo.play.local import play_here
from botdojo.search.nodes import copy_record

TURNS = range(20, 51, 10)
ROLLOUTS, ROLLOUT_TURNS, BOMB_CHANCE = 50_000, 16, 0.25
NODES = 400_000

Work = tuple[float, float]
"""A count, and the CPU seconds that it took."""


def positions(games: int, seed: int) -> list[Observation]:
    found = []
    for game in range(games):
        replay = play_here(GAME, *["champion:nodes=3000"] * MAX_PLAYERS, seed=seed + game)
        playback = HypersonicPlayback(replay)
        turns = [turn for turn in TURNS if turn < len(replay.frames) - 1]
        found += [parse_board(playback.state(turn).board, 0, turn) for turn in turns]
    return [seen for seen in found if len(seen.players) == MAX_PLAYERS]


@entry
def roll_out(worlds: Array, moves: Array) -> None:
    for rollout in range(len(moves)):
        copy_record(worlds[1], worlds[0])
        for turn in range(ROLLOUT_TURNS):
            step(worlds[1], moves[rollout, turn])


def our_steps(moves: Array, seen: Observation) -> Work:
    worlds = to_world(seen).repeat(2)
    start = time.process_time()
    roll_out(worlds, moves)
    return ROLLOUTS * ROLLOUT_TURNS, time.process_time() - start


def our_nodes(seen: Observation, **params: object) -> Work:
    """A whole turn of the champion's, less the search for traps, whose nodes are another kind."""
    champion = Champion.create(nodes=NODES, pessimism=False, hunt=False, **params)
    champion.act(seen, Budget(nodes=NODES))  # As in a game, its memory has been touched before.
    budget, start = Budget(nodes=NODES), time.process_time()
    champion.act(seen, budget)
    return sum(budget.counts), time.process_time() - start


def peer_work(command: str, mode: str, seen: Observation) -> Work:
    text = request_for(0, 0, encode_board(seen)).data
    done = subprocess.run(
        [*shlex.split(command), mode], input=text, capture_output=True, check=True
    )
    count, seconds = map(float, done.stdout.split())
    return count, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", help="the command of a peer, as described in this file")
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng, shape = np.random.default_rng(options.seed), (ROLLOUTS, ROLLOUT_TURNS, MAX_PLAYERS)
    moves = (2 * rng.integers(DIRECTIONS, size=shape) + (rng.random(shape) < BOMB_CHANCE)).astype(
        "i1"
    )
    sample = positions(options.games, options.seed)
    our_steps(moves, sample[0])
    workers: dict[str, Callable[[Observation], Work]] = {
        "steps": partial(our_steps, moves),
        "nodes": our_nodes,
        "nodes without the memo": partial(our_nodes, memo=False),
    }
    if options.peer:
        workers["peer's steps"] = partial(peer_work, options.peer, "step")
        workers["peer's nodes"] = partial(peer_work, options.peer, "search")
    rates: dict[str, list[float]] = {name: [] for name in workers}
    for seen in sample:
        for name, worker in workers.items():
            count, seconds = worker(seen)
            rates[name].append(count / seconds / 1e6)
    print(f"{len(sample)} positions; median (least to most)")
    for name, values in rates.items():
        print(f"{name:24}{spread(values)} million a second")
    for name in ("steps", "nodes") if options.peer else ():
        ratios = np.divide(rates[name], rates[f"peer's {name}"]).tolist()
        print(f"{name + ', ours / peer':24}{spread(ratios)}")


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):6.2f} ({min(values):.2f} to {max(values):.2f})"


if __name__ == "__main__":
    main()
