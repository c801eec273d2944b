"""Batched steps a second in Connect Four, with observations and masks, beside pgx.

    python benchmarks/rules_envs.py --peer /path/to/python-with-pgx

Both replay the same random legal actions, chosen beforehand, and restart the games that end. Each
call is one step of every game, as a learner makes it. pgx is also timed with all its steps inside
one `lax.scan`, where no policy outside JAX could act. On a busy machine, give `--cpu` to
count CPU time, and run it under `taskset -c 0`.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np

STEPS, REPEATS = 100, 7
CPU = ["--cpu"] * ("--cpu" in sys.argv)
now = time.process_time if CPU else time.perf_counter


def steps_a_second(run: Callable[[], object], steps: int) -> float:
    """The best of several runs, since a shared machine only ever slows one."""
    seconds = []
    for _ in range(REPEATS):
        start = now()
        run()
        seconds.append(now() - start)
    return steps / min(seconds)


def peer(file: str) -> None:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, actions = pgx.make("connect_four"), jax.numpy.asarray(np.load(file), "int32")
    keys, rows = jax.random.split(jax.random.PRNGKey(0), actions.shape[1]), list(actions)
    start = jax.vmap(env.init)(keys)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))

    def by_call() -> None:
        state = start
        for row in rows:
            state = step(state, row, keys)
        jax.block_until_ready(state)

    @jax.jit
    def scanned() -> object:
        def one(state, row):
            state = step(state, row, keys)
            return state, state.observation.sum()

        return jax.lax.scan(one, start, actions)

    for run in (by_call, lambda: jax.block_until_ready(scanned())):
        print(steps_a_second(run, actions.size))


def compare(games: int, python: str | None) -> None:
    from botdojo.rules.envs import BatchEnv

    env, rng = BatchEnv("connect4", games), np.random.default_rng(0)
    batch, actions = env.reset(0), []
    for _ in range(STEPS):
        actions.append((rng.random(batch.masks.shape) * batch.masks).argmax(1))
        batch = env.step(actions[-1])

    def run() -> None:
        env.reset(0)
        for row in actions:
            env.step(row)

    ours = steps_a_second(run, games * STEPS)
    line = f"{games:>7,} games: {ours / 1e6:.1f} million steps a second"
    if python:
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            np.save(file.name, actions)
            said = subprocess.check_output(
                [python, __file__, "--as-peer", file.name, *CPU], text=True
            )
        for name, rate in zip(("pgx", "scanned"), map(float, said.split()), strict=True):
            line += f"; {name} {rate / 1e6:.2f} ({ours / rate:.1f} times)"
    print(line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a Python that has pgx")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, not wall time")
    parser.add_argument("--as-peer", help=argparse.SUPPRESS)
    parser.add_argument("--games", type=int, nargs="+", default=[256, 4096, 32768])
    options = parser.parse_args()
    if options.as_peer:
        sys.exit(peer(options.as_peer))
    for games in options.games:
        compare(games, options.peer)
