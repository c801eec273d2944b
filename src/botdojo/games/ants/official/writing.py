"""A replay as the contest's JSON, which follows each ant and each food through its life."""

from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from botdojo.core.engine import ranks
from botdojo.core.errors import UserError
from botdojo.core.replay import Replay
from botdojo.games.ants.geometry import BORN, DOWN, RIGHT, Grid, Torus
from botdojo.games.ants.maps import NOBODY, Layout
from botdojo.games.ants.official.schema import (
    MOVE_LETTERS,
    Ant,
    Data,
    Document,
    Food,
    Hill,
    Picture,
)
from botdojo.games.ants.playback import AntsPlayback
from botdojo.games.ants.snapshot import State, cells, things


def export_replay(replay: Replay) -> bytes:
    playback = AntsPlayback(replay)
    board, settings = playback.board, playback.settings
    # Frame 0 is the opening and frame 1 follows the setup; frame t + 1 follows turn t.
    states = [playback.state(index) for index in range(len(replay.frames))]
    del states[1:2]
    try:
        ants, food = _ant_lives(states, board.torus), _food_lives(states)
    except KeyError:
        raise UserError("The replay is damaged: its turns do not follow one another.") from None
    scores = [score + bonus for score, bonus in zip(states[-1].scores, board.bonus, strict=True)]
    checks = [*(state.scores for state in states[1:]), scores]
    alive_until = [
        last if fate == "survived" else last - 1
        for fate, last in zip(board.fates, board.last_turns, strict=True)
    ]
    data = Data(
        players=playback.players,
        loadtime=settings.loadtime,
        turntime=settings.turntime,
        turns=settings.turns,
        viewradius2=settings.viewradius2,
        attackradius2=settings.attackradius2,
        spawnradius2=settings.spawnradius2,
        engine_seed=replay.result.seed,
        player_seed=board.player_seed,
        food_rate=board.food.get("food_rate"),
        food_turn=board.food.get("food_turn"),
        food_start=board.food.get("food_start"),
        map=_picture(playback, states[0], states[-1]),
        ants=ants,
        food=food,
        hills=_hill_lives(states),
        scores=_histories([state.scores for state in states], alive_until),
        hive_history=_histories([state.hives for state in states], alive_until),
        bonus=board.bonus,
        cutoff=board.ending,
        winning_turn=min(_last_change(checks, _leaders), len(states) - 1),
        ranking_turn=min(_last_change(checks, ranks), len(states) - 1),
    )
    document = msgspec.to_builtins(
        Document(
            challenge="ants",
            playernames=[player.bot for player in replay.result.players],
            game_length=len(states) - 1,
            score=scores,
            rank=[rank - 1 for rank in ranks(scores)],
            status=list(board.fates),
            playerturns=board.last_turns,
            replaydata=data,
        )
    )
    lives = document["replaydata"]["food"]
    lives[:] = [life[:-1] if life[-1] is None else life for life in lives]
    return msgspec.json.encode(document)


def _ant_lives(states: list[State], torus: Torus) -> list[Ant]:
    lives: list[Ant] = []
    living: dict[int, Ant] = {}
    for turn, state in enumerate(states):
        before, living = living, {}
        for data, died in ((state.dead, True), (state.ants, False)):
            ants, at = things(data), cells(data, torus)
            origins = torus.index(
                ants["row"] - DOWN[ants["came"]], ants["col"] - RIGHT[ants["came"]]
            )
            for (row, col, owner, came), cell, origin in zip(
                ants.tolist(), at.tolist(), origins.tolist(), strict=True
            ):
                if came == BORN:
                    lives.append(ant := Ant(row, col, turn, len(states), owner, ""))
                else:
                    ant = before[origin]
                    ant.moves += MOVE_LETTERS[came]
                if died:
                    ant.end = turn
                else:
                    living[cell] = ant
    return lives


def _food_lives(states: list[State]) -> list[Food]:
    lives: list[Food] = []
    lying: dict[tuple[int, int], Food] = {}
    for turn, state in enumerate(states):
        for row, col, owner, _ in things(state.eaten).tolist():
            food = lying.pop((row, col))
            food.end, food.owner = turn, None if owner == NOBODY else owner
        for row, col, _, _ in things(state.food).tolist():
            if (row, col) not in lying:
                lying[row, col] = Food(row, col, turn, len(states))
                lives.append(lying[row, col])
    return lives


def _hill_lives(states: list[State]) -> list[Hill]:
    ends = {
        hill[:3]: turn + 1
        for turn, state in enumerate(states)
        for hill in things(state.hills).tolist()
    }
    return [Hill(row, col, owner, end) for (row, col, owner), end in ends.items()]


def _histories(by_turn: list[list[int]], alive_until: list[int]) -> list[list[int]]:
    """By player, a value for each turn until it is out of the game and the value has settled."""
    histories = []
    for values, last in zip(np.array(by_turn).T, alive_until, strict=True):
        last_change = int(np.flatnonzero(np.diff(values)).max(initial=-1)) + 1
        histories.append(values[: max(last, last_change) + 1].tolist())
    return histories


def _leaders(scores: Sequence[float]) -> list[bool]:
    return [score == max(scores) for score in scores]


def _last_change(checks: list[list[int]], view: Callable[[Sequence[float]], object]) -> int:
    """The last check, counted from 1, that looked different from the one before."""
    views = [None, *map(view, checks)]
    return max(i for i in range(1, len(views)) if views[i] != views[i - 1])


def _picture(playback: AntsPlayback, first: State, last: State) -> Picture:
    """The last position. The contest marks any hill without an ant as `I`."""
    torus, water = playback.torus, playback.board.water_grid()

    def owners(data: bytes) -> Grid:
        grid = np.full(water.shape, NOBODY)
        grid.ravel()[cells(data, torus)] = things(data)["owner"]
        return grid

    food = np.zeros_like(water)
    food.ravel()[cells(last.food, torus)] = True
    layout = Layout(playback.players, water, food, owners(first.hills), owners(last.ants))
    empty_hills = str.maketrans("0123456789", "I" * 10)
    return Picture(torus.rows, torus.cols, [row.translate(empty_hills) for row in layout.to_rows()])
