"""Replays and runs made up for the viewer's tests."""

import random

from botdojo.arena.records import (
    Contender,
    Effect,
    Findings,
    GameRecord,
    Plan,
    Question,
    Step,
    Variant,
)
from botdojo.arena.store import Store
from botdojo.core.engine import Fault, ranks
from botdojo.core.game import Game as GameSpec
from botdojo.core.overlay import Canvas
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.replay import Frame, Move, Replay, Seat, pack
from botdojo.core.result import Result, Standing
from botdojo.core.shapes import Box, Circle, Heat, Text, Tiles

HOSTILE = '</script><img src=x onerror="window.hacked=1"><a href="//x.invalid">\'&'
TURNS = 40


class WalkPlayback(Playback):
    """Seat 0 walks along the top row of a 41 by 20 field, and seat 1 stands out of its sight."""

    state_type = int

    def stage(self):
        return Stage(TURNS + 1, 20, [Tiles(["", "", " #"], {"#": "water"})], fog=True)

    def scene(self, index, seat=None):
        walker = Box(self.state(index), 0, color="seat0", id="walker", tip=f"walker\n{HOSTILE}")
        return [walker] + [Circle(20.5, 10.5, color="seat1")] * (seat != 0)

    def stats(self, index):
        return {"steps": [self.state(index), 0], HOSTILE: [1, 2]}

    def marks(self):
        return [Mark(12, "capture", 0, HOSTILE)]

    def requests(self, seat):
        return iter(())


WALK = GameSpec("walk", "", (2, 2), "", "", f"{__name__}:WalkPlayback", {})


def walk(seed=2**64 - 1):
    """A game in which seat 0 draws, and seat 1, whose name is markup, crashes on turn 30."""
    frames = []
    for turn in range(TURNS):
        draw = Canvas(on=True)
        draw("plan", Box(5, 5, color="#00ff00"), Text(30, 15, HOSTILE))
        draw("danger", Heat([[None] * 8 + [1, 3]] * 8))
        draw("(detail)", Box(6, 5, color="#00ff00"))
        draw("distance", Heat([[None] * 12 + [7]] * 8))
        draw(HOSTILE, Circle(1, 18, -1, color=HOSTILE))
        draw.terms(boxes=turn, danger=-2.5)
        overlay = draw.take() + b"[DRAW] {oops\n" + b"[TERM] %s = 1\n" % HOSTILE.encode()
        log = f"thinking on turn {turn} {HOSTILE}".encode()
        moves = [Move(0, b"RIGHT\n", 0.012, log, overlay, (700,))]
        moves += [Move(1, b"WAIT\n" if turn < 30 else None, 0.003)] * (turn <= 30)
        frames.append(Frame(turn, pack(turn), moves))
    players = [
        Standing(bot="walker", rank=1, score=TURNS),
        Standing(bot=HOSTILE, rank=2, score=0, status="crash", reason="turn 30: gone", stderr="oh"),
    ]
    return Replay(
        result=Result(game="walk", seed=seed, map=HOSTILE, turns=TURNS, players=players),
        version=1,
        settings={},
        seats=[Seat(), Seat(fault=Fault("crash", 30, "gone"))],
        board=pack(None),
        frames=[*frames, Frame(TURNS, pack(TURNS))],
    )


def add_round(store, run, number, bots, *, replay=None):
    """Two games, one from each seat. The earlier bot mostly wins, except on the map `cave`."""
    board = ("plain", "cave", HOSTILE)[number % 3]
    for leg, seated in enumerate((bots, bots[::-1])):
        wins = random.Random(number * 2 + leg).random() < (0.2 if board == "cave" else 0.8)
        scores = [float((bot == bots[0]) == wins) for bot in seated]
        players = [
            Standing(bot=run.plan.bots[bot].name, rank=rank, score=score, facts={HOSTILE: 2.0})
            for bot, rank, score in zip(seated, ranks(scores), scores, strict=True)
        ]
        if (number, leg) == (4, 0):
            players[1].status, players[1].reason, players[1].stderr = "crash", HOSTILE, HOSTILE
        result = Result(game="walk", seed=number, map=board, turns=TURNS, players=players)
        store.add_game(run, GameRecord(number, leg, 0, seated, result), replay)


def add_run(store, kind, names, findings, *, rounds=60, finished=True, **plan):
    bots = [Contender(name) for name in names]
    plan = Plan(kind=kind, game="walk", bots=bots, seed=1, variants=[Variant(2)], **plan)
    run = store.create(plan, inputs=None)
    pairs = [(a, b) for b in range(len(names)) for a in range(b if kind == "league" else min(b, 1))]
    for number in range(rounds):
        replay = walk(number).to_bytes() if number < 2 else None
        add_round(store, run, number, pairs[number // 3 % len(pairs)], replay=replay)
    run.findings, run.finished = findings, finished
    store.save(run)
    return run


def fill_store(folder):
    """Runs 1 to 5: a test, a match, a league, an ablation and a tuning run."""
    curve = [(games, games / 40) for games in range(0, 121, 2)]
    steps = [Step(games, {"depth": 4 + games // 30, "traps": games > 50}) for games in (0, 60, 120)]
    effects = [
        Effect("depth", 4, 8, [4, 6, 8, 10], [0, 0.04, 0.06, 0.03], [0, 0.02, 0.03, 0.04]),
        Effect("traps", False, True, [False, True], [0, 0.05], [0, 0.02]),
    ]
    with Store(folder, write=True) as store:
        better = Findings(headline="new is better than old.", verdict="better", llr=3, curve=curve)
        add_run(store, "test", ["new", "old"], better, question=Question(), note=HOSTILE)
        add_run(store, "match", ["new", HOSTILE], Findings(headline=HOSTILE))
        add_run(store, "league", ["v1", "v2", HOSTILE, "v4"], Findings(headline="v1 leads."))
        switches = {"traps": True, HOSTILE: True}
        add_run(store, "ablate", ["all", "no traps", "no other"], Findings(), switches=switches)
        tuned = Findings(
            verdict="better", steps=steps, effects=effects, confirmation=1, tuned="new:depth=8"
        )
        add_run(store, "tune", ["candidate", "start"], tuned)
