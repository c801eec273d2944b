"""How often `test` and `match` call a bot better, when games repeat, are void or have faults.

python benchmarks/arena_verdicts.py --runs 1000

The games are made up, and judged by the arena's own code.
"""

import argparse
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from botdojo.arena.experiments.sequential import SequentialTest
from botdojo.arena.records import Contender, Findings, GameRecord, Plan, Question, Run, Variant
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.where import GameFilter
from botdojo.arena.run.inputs import RunInputs
from botdojo.core.result import Result, Standing

NEW, OLD = 0, 1
MATCH_ROUNDS = 100


@dataclass(frozen=True)
class Scenario:
    share: float = 0.5
    """The new bot's chance in a game that has not been played before."""
    repeated: tuple[float, float] = (0, 0)
    """By the new bot's seat, the chance that a game is one of a few that keep coming back."""
    few: int = 1
    trap: bool = False
    """Whether the new bot loses those. Otherwise each is won as any game is, but once for all."""
    void: float = 0
    """The chance that a game which the new bot is losing takes the referee down."""
    faults: float = 0
    """Each bot's chance of failing in a game."""


MIXED = {"repeated": (0.3, 0.3), "void": 0.05, "faults": 0.05}
WORTHLESS = {
    "nothing amiss": Scenario(),
    "two distinct games": Scenario(repeated=(1, 1)),
    "forty distinct games": Scenario(repeated=(1, 1), few=20),
    "30% of games are two that repeat": Scenario(repeated=(0.3, 0.3)),
    "one seat always repeats": Scenario(repeated=(1, 0)),
    "a fifth of its losses are void": Scenario(void=0.2),
    "each bot fails in a fifth of games": Scenario(faults=0.2),
    "repeats, voids and faults": Scenario(**MIXED),
    "loses 60% to one trap, wins the rest": Scenario(share=1, repeated=(0.6, 0.6), trap=True),
}
BETTER = {
    "wins 65%, nothing amiss": Scenario(share=0.65),
    "wins 65%, with repeats, voids and faults": Scenario(share=0.65, few=20, **MIXED),
}


def rounds(scenario: Scenario, rng: random.Random) -> Iterator[list[GameRecord]]:
    fates = [
        [not scenario.trap and rng.random() < scenario.share for _ in range(scenario.few)]
        for _ in range(2)
    ]

    def play(number: int, seat: int) -> Result:
        digest, won = f"new {number}", rng.random() < scenario.share
        if rng.random() < scenario.repeated[seat]:
            which = rng.randrange(scenario.few)
            digest, won = f"old {which}", fates[seat][which]
        if not won and rng.random() < scenario.void:
            return Result(game="", seed=number, void="The referee crashed.")
        failed = [rng.random() < scenario.faults for _ in (NEW, OLD)]
        scores = [-1 if failed[bot] else int(won == (bot == NEW)) for bot in (NEW, OLD)]
        players = [
            Standing(
                bot="",
                rank=1 + (scores[bot] < max(scores)),
                score=scores[bot],
                status="crash" if failed[bot] else "ok",
            )
            for bot in (seat, 1 - seat)
        ]
        digest = f"failed {number}" if any(failed) else digest
        return Result(game="", seed=number, players=players, digest=digest)

    for number in itertools.count():
        yield [
            GameRecord(number, seat, 0, (seat, 1 - seat), play(number, seat)) for seat in range(2)
        ]


def _plan(gain: float = 5) -> Plan:
    bots = [Contender("new"), Contender("old")]
    return Plan(
        kind="test", game="", bots=bots, seed=0, variants=[Variant(2)], question=Question(gain)
    )


def passes_test(scenario: Scenario, rng: random.Random, gain: float = 5) -> bool:
    run = Run(id=0, started="", plan=_plan(gain), findings=Findings())
    test = SequentialTest(run, RunInputs(None, [], []))
    for games in rounds(scenario, rng):
        test.learn(games)
        if test.decided:
            break
    return test.findings().verdict == "better"


def wins_match(scenario: Scenario, rng: random.Random) -> bool:
    games = [game for one in itertools.islice(rounds(scenario, rng), MATCH_ROUNDS) for game in one]
    return Counts(lambda: games, GameFilter(_plan(), NEW)).tally.scores()[NEW].low > 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print(f"The new bot | passes test | is better in a match of {2 * MATCH_ROUNDS}")
    for name, scenario in (WORTHLESS | BETTER).items():
        rng = random.Random(name)
        rates = [
            sum(judge(scenario, rng) for _ in range(runs)) / runs
            for judge in (passes_test, wins_match)
        ]
        print(name, *(f"{rate:.1%}" for rate in rates), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
