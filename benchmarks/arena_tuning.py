"""Tuning methods on synthetic games: the share of the gap to the known optimum that each closes.

python benchmarks/arena_tuning.py                  # SPSA and the sweep
python benchmarks/arena_tuning.py --optuna         # also needs: pip install optuna cmaes
python benchmarks/arena_tuning.py --useless 1000   # how often nothing is taken for a gain
"""

import argparse
import math
import warnings

import numpy as np
from arena_sprt import simulate
from arena_synthetic import FAMILIES, Synthetic

from botdojo.arena.experiments.tuning.experiment import METHODS
from botdojo.arena.experiments.tuning.space import origin_of

SIZES = (5, 8, 20)
FIRST_SEED = 1000
"""SPSA's constants were chosen on games with lower seeds."""
TRIAL_GAMES = 20
"""Optuna scores a candidate by this many games against the defaults."""


def with_optuna(game: Synthetic, sampler: str, seed: int, marks: list[int]) -> list[float]:
    """The answer is the mean of the latest fifth of the trials, which beats the luckiest one."""
    import optuna

    warnings.simplefilter("ignore", FutureWarning)  # Optuna 6 will drop x0 and sigma0.
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    origin = origin_of(game.axes)
    start = {
        str(n): places[i] for n, (places, i) in enumerate(zip(game.places, origin, strict=True))
    }
    samplers = {
        "tpe": lambda: optuna.samplers.TPESampler(seed=seed, multivariate=True),
        "cma-es": lambda: optuna.samplers.CmaEsSampler(x0=start, sigma0=0.2, seed=seed),
    }
    study = optuna.create_study(direction="maximize", sampler=samplers[sampler]())
    study.enqueue_trial(start)
    tried, closed = [], []
    for games in range(TRIAL_GAMES, marks[-1] + 1, TRIAL_GAMES):
        trial = study.ask()
        tried.append([trial.suggest_float(name, 0, 1) for name in start])
        study.tell(trial, game.play(game.snap(tried[-1]), origin, TRIAL_GAMES))
        if games in marks:
            closed.append(game.closed(game.snap(np.mean(tried[-len(tried) // 5 :], axis=0))))
    return closed


def compare(methods: list[str], families: list[str], runs: int, marks: list[int]) -> None:
    print(f"family | parameters | method | gap closed after {marks} games, mean of {runs}")
    for family in families:
        for size in SIZES:
            for method in methods:
                found = []
                for seed in range(FIRST_SEED, FIRST_SEED + runs):
                    game = Synthetic(size, family, seed)
                    if method in METHODS:
                        found.append(game.run(METHODS[method](game.axes, seed), marks))
                    else:
                        found.append(with_optuna(game, method, seed, marks))
                margins = 1.96 * np.std(found, axis=0, ddof=1) / math.sqrt(runs)
                cells = (
                    f"{m:.0%} ± {e * 100:.0f}"
                    for m, e in zip(np.mean(found, 0), margins, strict=True)
                )
                print(family, size, method, *cells, sep=" | ", flush=True)


def useless(runs: int) -> None:
    """With parameters that do nothing, the candidate meets the closing test as an equal."""
    claims = 0
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        game = Synthetic(8, "rough", seed)
        game.scale *= 0
        game.run(tuner := METHODS["spsa"](game.axes, seed), [200])
        if tuner.best() != origin_of(game.axes):
            share = 1 / (1 + math.exp(game.loss(tuner.best()) - game.loss(origin_of(game.axes))))
            claims += simulate(share, 0, game.rng)[0]
    print(f"A gain was claimed in {claims} of {runs} runs.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--marks", type=int, nargs="+", default=[500, 1500, 3000])
    parser.add_argument("--families", nargs="+", default=list(FAMILIES), choices=FAMILIES)
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--optuna", action="store_true")
    parser.add_argument("--useless", type=int, metavar="RUNS")
    given = parser.parse_args()
    if given.useless:
        useless(given.useless)
    else:
        methods = given.methods + ["tpe", "cma-es"] * given.optuna
        compare(methods, given.families, given.runs, given.marks)


if __name__ == "__main__":
    main()
