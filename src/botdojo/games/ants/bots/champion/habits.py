"""Learning how each opponent moves in a fight, and drawing its likely joint moves.

An ant's moves are scored by a softmax over a few features, whose weights follow what the
opponent's ants were seen to do. Ants carry no names, so who went where is itself estimated.
"""

import numpy as np

from botdojo.core.jit import Array, entry
from botdojo.games.ants.bots.champion.units import MOVES
from botdojo.games.ants.geometry import STAY, Grid
from botdojo.games.ants.settings import MAX_PLAYERS
from botdojo.search.grid import NONE

SAMPLES = 64
"""One for each bit of a word."""
LEARNING_RATE = 0.12
STILL_TURNS = 3
MOOD_SPREAD = 1.0
"""How far all ants of one sample lean together, towards us or away."""
MATCHING_ROUNDS = 4

# A move has one feature from each group. Their weights before anything has been learned:
_OUTLOOK = [0.0, 0.8, -0.3, -1.5]  # by outlook, out of range of our ants as they stand
_ATTACK = [0.0, 0.5, -0.8, -2.0]  # by outlook, in range of them
_REST = [0.0, 0.5, 0.0, 2.5]  # by whether the ant has been still, and whether this move stays
_APPROACH = [-0.3, 0.0, 0.3]  # away from our ants, level, towards them
_PRIOR = np.array(_OUTLOOK + _ATTACK + _REST + _APPROACH)
_REST_AT = len(_OUTLOOK + _ATTACK)
_APPROACH_AT = _REST_AT + len(_REST)


class Habits:
    def __init__(self, cells: int, seed: int) -> None:
        self._weights = np.tile(_PRIOR, MAX_PLAYERS)
        self._rng = np.random.default_rng(seed)
        self._streak = np.zeros(cells, np.int64)
        self._guess: tuple[Grid, Grid, Grid] | None = None

    def learn(self, living: Grid, dead: Grid) -> None:
        """Compare the last guess with the cells where enemy ants have ended up."""
        found = np.zeros(len(self._streak), bool)
        found[living] = True
        self._streak = (self._streak + 1) * found
        if self._guess is None:
            return
        (enemies, features, odds), self._guess = self._guess, None
        found[dead] = True
        went = odds * found[enemies["to"]]
        for _ in range(MATCHING_ROUNDS):  # Each cell had one ant come, and each ant went one way.
            went /= (
                np.bincount(enemies["to"].ravel() % len(found), went.ravel(), len(found))[
                    enemies["to"]
                ]
                + 1e-9
            )
            went /= went.sum(axis=1, keepdims=True) + 1e-9
        told = enemies["fighting"] & (went.sum(axis=1) > 0.5)
        surprise = np.repeat((went - odds)[told].ravel(), features.shape[2])
        step = np.bincount(features[told].ravel(), surprise, len(self._weights))
        self._weights += LEARNING_RATE * step / np.sqrt(max(told.sum(), 1))

    def guess(self, enemies: Grid, owners: Grid, covered: Grid, from_us: Grid) -> Grid:
        """By cell, a bit for each sampled joint move in which an enemy ends there."""
        to, cells = enemies["to"], enemies["cell"][:, None]
        approach = np.sign(from_us[cells] - from_us[to])
        still = self._streak[cells] >= STILL_TURNS
        groups = [
            enemies["outlook"] + len(_OUTLOOK) * covered[to],
            _REST_AT + 2 * still + (np.arange(MOVES) == STAY),
            _APPROACH_AT + 1 + approach,
        ]
        features = np.stack(groups, axis=2) + len(_PRIOR) * owners[:, None, None]
        scores = np.where(to == NONE, -np.inf, self._weights[features].sum(axis=2))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        self._guess = enemies, features, odds

        fighters = enemies["fighting"]
        moods = np.exp(self._rng.normal(0, MOOD_SPREAD, SAMPLES))
        draws = self._rng.random((np.count_nonzero(fighters), SAMPLES))
        samples = np.zeros(len(self._streak), np.uint64)
        _sample(to[fighters], odds[fighters], approach[fighters], moods, draws, samples)
        return samples


@entry
def _sample(
    to: Array, odds: Array, approach: Array, moods: Array, draws: Array, samples: Array
) -> None:
    """Each ant in turn draws among the cells that are still free in a sample."""
    for ant in range(len(to)):
        for lane in range(SAMPLES):
            bit, total, chosen = np.uint64(1) << np.uint64(lane), 0.0, NONE
            draw = draws[ant, lane]
            for move in range(MOVES):
                if odds[ant, move] > 0 and not samples[to[ant, move]] & bit:
                    weight = odds[ant, move] * moods[lane] ** approach[ant, move]
                    total += weight
                    # A weighted choice in one pass, which stretches the draw to use it again.
                    share = weight / total
                    if draw < share:
                        chosen, draw = to[ant, move], draw / share
                    else:
                        draw = (draw - share) / (1 - share)
            if chosen != NONE:
                samples[chosen] |= bit
