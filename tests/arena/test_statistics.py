import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from botdojo.arena.stats import sprt
from botdojo.arena.stats.intervals import WinDrawLoss, elo, score, wilson
from botdojo.arena.stats.ratings import rate
from botdojo.arena.stats.tally import Finish


@pytest.fixture
def vectors(reference):
    path = reference.parent / "arena" / "stat-vectors.json"
    if not path.exists():
        pytest.skip("no reference vectors")
    return json.loads(path.read_text())


def test_llr_matches_fishtest(vectors):
    for case in vectors["sprt"]:
        cells = len(case["counts"])
        counts = {index / (cells - 1): count for index, count in enumerate(case["counts"])}
        if case["model"] == "logistic":
            means = (1 / (1 + 10 ** (-case[key] / 400)) for key in ("elo0", "elo1"))
            found = sprt.llr(counts, *means)
        else:
            found = sprt.normalized_llr(counts, case["elo0"], case["elo1"], cells // 2)
        assert found == pytest.approx(case["llr"], abs=1e-4), case["name"]


def test_bounds_intervals_and_elo_match_the_references(vectors):
    for case in vectors["bounds"]:
        expected = (case["lower"], case["upper"])
        assert sprt.bounds(case["alpha"], case["beta"]) == pytest.approx(expected, abs=1e-4)
    for case in vectors["wilson"]:
        found = score(
            Counter(
                {
                    WinDrawLoss(wins=1): case["wins"],
                    WinDrawLoss(losses=1): case["games"] - case["wins"],
                }
            )
        )
        assert (found.low, found.high) == pytest.approx((case["low"], case["high"]), abs=1e-4)
    for case in vectors["sprt"]:
        if not case["degenerate"]:
            assert elo(case["score"]) == pytest.approx(case["elo"], abs=1e-2)


@given(st.integers(1, 500), st.integers(1, 500))
def test_for_wins_and_losses_the_llr_is_walds(wins, losses):
    expected = wins * math.log(0.55 / 0.5) + losses * math.log(0.45 / 0.5)
    assert sprt.llr({1.0: wins, 0.0: losses}, 0.5, 0.55) == pytest.approx(expected, abs=1e-6)


def test_llr_matches_a_general_optimiser():
    values, counts = np.linspace(0, 1, 5), np.array([7, 20, 55, 31, 9])

    def likelihood(mean):
        obeys = optimize.LinearConstraint([values, np.ones(5)], [mean, 1], [mean, 1])
        return -optimize.minimize(
            lambda p: -counts @ np.log(p),
            np.full(5, 0.2),
            bounds=[(1e-6, 1)] * 5,
            constraints=obeys,
            tol=1e-12,
        ).fun

    found = sprt.llr(dict(zip(values, counts, strict=True)), 0.5, 0.55)
    assert found == pytest.approx(likelihood(0.55) - likelihood(0.5), abs=1e-4)


@given(
    st.dictionaries(
        st.sampled_from([i / 12 for i in range(13)]), st.integers(1, 10**6), min_size=1
    ),
    st.floats(0.1, 45),
)
def test_no_counts_give_nan(counts, gain):
    ratio = sprt.llr(counts, 0.5, 0.5 + gain / 100)
    assert math.isfinite(ratio)
    assert math.isfinite(sprt.normalized_llr(counts, 0, gain * 4, 10))


def test_the_interval_is_wilsons_for_single_games():
    expected = stats.binomtest(37, 50).proportion_ci(method="wilson")
    assert wilson(0.74, 0.74 * 0.26, 50) == pytest.approx(tuple(expected))


def test_a_clean_sweep_counts_seeds_and_keeps_a_width():
    sweep = score(Counter({WinDrawLoss(2, 0, 0): 10}))
    assert (sweep.share, sweep.high) == (1, 1)
    assert sweep.low == pytest.approx(0.7225, abs=1e-4)


def test_even_pairs_keep_a_width_too():
    even = score(Counter({WinDrawLoss(1, 0, 1): 10}))
    assert (even.low, even.high) == pytest.approx((0.3612, 0.6388), abs=1e-4)


@pytest.mark.parametrize("seeds", [5, 20, 100])
@pytest.mark.parametrize("truth", [0.5, 0.9])
def test_intervals_cover_when_both_games_of_a_seed_go_together(seeds, truth):
    rng = random.Random(1)
    covered = 0
    for _ in range(400):
        lucks = (
            min(1, max(0, truth + rng.choice((-1, 1)) * (1 - truth) * 0.8)) for _ in range(seeds)
        )
        wins = (sum(rng.random() < luck for _ in range(2)) for luck in lucks)
        found = score(Counter(WinDrawLoss(won, 0, 2 - won) for won in wins))
        covered += found.low <= truth <= found.high
    assert covered >= 0.92 * 400


def test_two_ratings_differ_by_the_elo_of_the_share():
    units = Counter({(Finish((0, 1), (1, 2)),): 7500, (Finish((0, 1), (2, 1)),): 2500})
    first, second = rate(units, "ab")
    assert first.rating - second.rating == pytest.approx(elo(0.75), abs=0.5)
    error = 400 / math.log(10) / math.sqrt(10_000 * 0.75 * 0.25) / 2
    assert first.high - first.low == pytest.approx(2 * 1.96 * error, rel=0.2)


def test_an_unbeaten_bot_has_a_finite_rating_and_a_wide_interval():
    units = Counter({(Finish((0, 1), (1, 2)),): 3, (Finish((1, 2), (1, 2)),): 3})
    ratings = rate(units, "abc")
    assert [rating.bot for rating in ratings] == ["a", "b", "c"]
    assert ratings[0].high < 1500
    assert ratings[0].low < ratings[1].high
