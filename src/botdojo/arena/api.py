"""The arena from Python. A bot is named as on the command line.

import botdojo

result = botdojo.match("hypersonic", "champion", "greedy", games=20, seed=1)
print(result.headline, result.bots[0].share)
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, cast, get_args

from botdojo.arena import stored_games
from botdojo.arena.experiments import sequential, training
from botdojo.arena.experiments.ablation import Ablation
from botdojo.arena.experiments.league import League
from botdojo.arena.experiments.match import Match
from botdojo.arena.experiments.tuning.experiment import CANDIDATES, Tuning
from botdojo.arena.records import Contender, Method, Plan, Question, Search
from botdojo.arena.report.summary import Report
from botdojo.arena.reports import report
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.options import Machines, Options
from botdojo.arena.run.planning import plan_run
from botdojo.arena.session import open_session
from botdojo.arena.store import Store
from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Entrant
from botdojo.play import referees
from botdojo.play.bots import added
from botdojo.play.bots.params import adjustable, varied
from botdojo.play.bots.sources.writing import check_writable
from botdojo.play.bots.spec import AnyBot

MATCH_GAMES = 100
ABLATION_GAMES = 200
TUNING_GAMES = 2000
TRAINING_SECONDS = 600
MAX_TUNED = 100
LEAST_LAG = 8
"""Rounds of tuning under way at once. Up to this many workers, a seed fixes the candidates."""


def match(game: str, *bots: AnyBot, games: int | None = None, **options: Unpack[Options]) -> Report:
    """Play `games` games, each seed from every seat. By default 100, unless they only repeat."""
    if len(bots) < 2:
        raise UserError("A match needs at least two bots.")
    length = {"games": MATCH_GAMES if games is None else games, "exact": games is not None}
    return _start(*plan_run(Match, game, bots, options, **length), options)


def test(
    game: str,
    new: AnyBot,
    old: AnyBot,
    *,
    gain: float = 5.0,
    no_worse: bool = False,
    normalized: bool = False,
    against: Sequence[AnyBot] = (),
    max_games: int | None = None,
    **options: Unpack[Options],
) -> Report:
    """Play until it is known whether `new` gains on `old`, with 5% errors either way.

    It tells 50% from 50 + `gain`%; with `no_worse`, 50 - `gain`% from 50%. With `against`, both
    play those bots instead of each other.
    """
    question = sequential.check(Question(gain, no_worse, normalized))
    bots = [new, old, *_words(against)]
    plan, inputs = plan_run(
        sequential.SequentialTest, game, bots, options, games=max_games, question=question
    )
    return _start(plan, inputs, options)


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would collect it where imported.


def league(
    game: str, *bots: AnyBot, games: int | None = None, **options: Unpack[Options]
) -> Report:
    """Rate the bots, or all that were added. Without `games`, it plays until Ctrl-C."""
    active = added.active(referees.find_referee(game).name)
    names = bots or active
    if len(names) < 2:
        raise UserError(f"A league needs two bots. Name them, or add them: botdojo add {game} FILE")
    length = {"games": games, "exact": games is not None}
    return _start(*plan_run(League, game, names, options, added=active, **length), options)


def tune(
    game: str,
    bot: AnyBot,
    *,
    params: Sequence[str] = (),
    games: int | None = None,
    seconds: float | None = None,
    method: Method = "spsa",
    against: Sequence[AnyBot] = (),
    gain: float = 5.0,
    max_games: int | None = None,
    write: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Search for better parameters for `games` games or `seconds`, then test what was found.

    Candidates play each other, or the bots in `against`, where `defaults` is the bot itself.
    `gain` and `max_games` are the confirming test's, which the budget does not cover. With `write`,
    values that pass it go back into the bot's source file.
    """
    if method not in get_args(Method):
        raise unknown("method", method, get_args(Method))
    if max_games is not None and max_games < 1:
        raise UserError(f"The test needs at least 1 game, not {max_games}.")
    question = sequential.check(Question(gain))
    pool = [bot if str(word).strip().lower() == "defaults" else word for word in _words(against)]
    budget = {
        "games": TUNING_GAMES if games is None and seconds is None else games,
        "seconds": seconds,
        "exact": False,
    }
    plan, inputs = plan_run(Tuning, game, [bot, *pool], options, question=question, **budget)
    base = plan.bots[0].entrant
    movable = [
        n for n, value in base.values().items() if value is not None and base.fields[n].movable
    ]
    names = _choose(base, movable, params, "parameter with a range")
    if len(names) > MAX_TUNED:
        raise UserError(f"At most {MAX_TUNED} parameters are tuned at once. Choose with --params.")
    if write:
        check_writable(base)
    plan.bots[:1] = [Contender.of(adjustable(base), side) for side in CANDIDATES]
    with open_session(options) as session:
        lag = max(LEAST_LAG, session.executor.width)
        plan.search = Search(names, method, lag, max_games, write)
        return session.start(plan, inputs)


def ablate(
    game: str,
    bot: AnyBot,
    *,
    params: Sequence[str] = (),
    games: int | None = None,
    **options: Unpack[Options],
) -> Report:
    """Rank a bot's switches, or those in `params`. `games` is the total: by default 200 each."""
    plan, inputs = plan_run(Ablation, game, [bot], options, games=games, exact=games is not None)
    base = plan.bots[0].entrant = adjustable(plan.bots[0].entrant)
    switches = [name for name, field in base.fields.items() if field.kind == "bool"]
    for name in _choose(base, switches, params, "switch"):
        plan.switches[name] = bool(base.values()[name])
        plan.bots.append(Contender.of(varied(base, {name: not plan.switches[name]})))
    plan.games = games or ABLATION_GAMES * len(plan.switches)
    return _start(plan, inputs, options)


def train(
    game: str,
    *,
    seconds: float | None = None,
    output: str | Path | None = None,
    sources: Sequence[int | str] = (),
    net: str | Path | None = None,
    nodes: int | None = None,
    width: int | None = None,
    max_games: int | None = None,
    **options: Unpack[Options],
) -> Report:
    """Learn a network from the games of the runs in `sources`, and then by self-play for `seconds`.

    It starts from nothing, or from the file `net`. It is written to `output`, and tested against
    plain `mcts` in at most `max_games` games.
    """
    runs = [sources] if isinstance(sources, int | str) else sources
    lesson = training.check_lesson(runs, nodes, width, str(output or ""), max_games)
    rules = stored_games.rules_of(referees.find_referee(game))
    if net:
        lesson = training.going_on_from(lesson, rules, str(net))
    rival = f"{training.RIVAL}:clock={training.clock_for(rules, training.TEST_SECONDS)}"
    seconds = TRAINING_SECONDS if seconds is None and not runs else seconds
    details = {"seconds": seconds, "exact": False, "lesson": lesson, "question": Question()}
    plan, inputs = plan_run(training.Training, game, [rival, rival], options, **details)
    plan.bots[0].name = "network"
    return _start(plan, inputs, options)


def resume(run: int | str = "last", **machines: Unpack[Machines]) -> Report:
    """Play the rest of a run, with the bots as they were when it began."""
    with Store() as store:
        found = store.run(run)
        found = store.run(found.plan.parent or found.id)
    if found.finished:
        return report(found.id)
    with open_session(machines) as session:
        return session.resume(found.id)


def _start(plan: Plan, inputs: RunInputs, machines: Machines) -> Report:
    with open_session(machines) as session:
        return session.start(plan, inputs)


def _words[T](words: Sequence[T]) -> Sequence[T]:
    """A lone bot or name stands for a list of one."""
    return cast(list[T], [words]) if isinstance(words, str | type) else words


def _choose(bot: Entrant, fitting: Sequence[str], asked: Sequence[str], noun: str) -> list[str]:
    """The parameters that were asked for, or else all that fit and are not hidden from tuning."""
    by_key = {name.lower(): name for name in fitting}
    chosen = []
    for word in filter(None, map(str.strip, ",".join(_words(asked)).split(","))):
        if (key := word.lower().replace("-", "_")) not in by_key:
            raise unknown(noun, word, fitting)
        chosen.append(by_key[key])
    chosen = list(dict.fromkeys(chosen)) or [name for name in fitting if bot.fields[name].tunable]
    if not chosen:
        raise UserError(
            f"{bot.name} declares no {noun}. See docs/tuning.md for how to declare one."
        )
    return chosen
