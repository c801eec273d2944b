import pytest
from hypothesis import given
from hypothesis import strategies as st

import botdojo
from botdojo.arena.experiments.tuning.experiment import METHODS
from botdojo.arena.experiments.tuning.space import axis, values_at
from botdojo.core.game import load
from botdojo.core.params import Field
from botdojo.play.bots import resolve as bots
from botdojo.play.bots.params import varied
from botdojo.play.referees import find_referee
from tests.arena.conftest import strength
from tests.arena.helpers import stored

pytestmark = pytest.mark.usefixtures("imagined")


def resolve(spec):
    return bots.resolve(find_referee("toy"), spec)


def test_it_finds_numbers_switches_and_choices_and_confirms_them_on_fresh_seeds():
    report = botdojo.tune("toy", "bot", games=3000, seed=1)
    assert (report.games, report.verdict, report.finished) == (3000, "better", True)
    assert report.params["aim"] == pytest.approx(0.7, abs=0.12)
    found = [report.params[name] for name in ("depth", "style", "dodge", "taunt")]
    assert found == [4, "sly", True, False]
    assert resolve(report.tuned).values() == {"skill": 0} | report.params
    tuning, test = ({g.result.seed for g in stored(run)} for run in (1, report.confirmation))
    assert test
    assert not tuning & test
    assert not any(game.replay for game in stored(1))
    assert botdojo.report("last").run == 1
    effects = {effect.name: effect for effect in report.effects}
    assert effects["dodge"].gains[0] < -0.1
    assert abs(effects["hum"].gains[1]) < effects["hum"].margins[1]


@pytest.mark.parametrize(
    "options",
    [{"method": "sweep"}, {"against": ["defaults"]}, {"against": ["weak", "bot"], "players": 3}],
)
def test_other_ways_gain_too(options):
    report = botdojo.tune("toy", "bot", params=["aim,TAUNT"], games=1600, seed=1, **options)
    assert (set(report.params), report.verdict) == ({"aim", "taunt"}, "better")
    assert strength(resolve(report.tuned).values()) > strength(resolve("bot").values()) + 0.5


def test_useless_parameters_give_nothing_better():
    report = botdojo.tune("toy", "bot", params=["greed", "hum"], games=300, seed=1)
    assert (report.verdict, report.tuned) == ("not better", "")
    assert report.params == {"greed": 1.0, "hum": False}
    assert report.headline.startswith("Nothing better found")


def test_a_time_budget_ends_the_search():
    report = botdojo.tune("toy", "bot", seconds=0.2, max_games=2)
    assert (report.finished, report.verdict) == (True, "undecided")


@pytest.mark.parametrize(
    ("bot", "options", "words"),
    [
        ("weak", {}, "declares no parameter"),
        ("bot", {"params": ["aimm"]}, "Did you mean 'aim'"),
        ("bot", {"method": "swep"}, "Did you mean 'sweep'"),
        ("bot", {"seconds": 0}, "time"),
    ],
)
def test_mistakes(bot, options, words):
    with pytest.raises(botdojo.UserError, match=words):
        botdojo.tune("toy", bot, **options)


@given(
    st.sampled_from(["int", "float"]),
    st.integers(-1000, 1000),
    st.sampled_from([1, 2, 7, 10**9]),
    st.floats(0, 1),
    st.booleans(),
    st.sampled_from(list(METHODS)),
)
def test_candidates_differ_and_stay_within_their_bounds(kind, low, width, place, log, method):
    scale = 1 if kind == "int" else 1e-5
    field = Field(
        "x", kind, (low + round(width * place)) * scale, low * scale, (low + width) * scale, log=log
    )
    axes = [axis(field, field.default)]
    tuner = load(METHODS[method])(axes, 0)
    for duel in range(150):
        first, second = tuner.propose()
        assert first != second
        for point in (first, second, tuner.best()):
            value = values_at(axes, point)["x"]
            assert field.convert(value) == value
        tuner.learn(first, second, 0.5 if (first > second) == log else -0.5, 10 + duel)


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("bot", "bot:aim=0.123456789"),
        ("bot:aim=0.5", "bot:aim=0.123456789"),
        ("bot: AIM = 0.5,hum=on", "bot:aim=0.123456789,hum=on"),
    ],
)
def test_a_varied_bot_has_a_name_that_asks_for_it(spec, name):
    bot = varied(resolve(spec), {"aim": 0.123456789, "depth": 2})
    assert (bot.name, bot.values()) == (name, resolve(name).values())


def test_ablation_ranks_switches_by_what_they_are_worth():
    report = botdojo.ablate("toy", "bot", games=1200, seed=1, keep="none")
    assert [(t.name, t.games) for t in report.techniques] == [
        ("dodge", 400),
        ("hum", 400),
        ("taunt", 400),
    ]
    for technique, truth in zip(report.techniques, (0.731, 0.5, 0.332), strict=True):
        assert technique.low < truth < technique.high
    assert report.headline == "Shown to help: dodge. Shown to harm: taunt."
