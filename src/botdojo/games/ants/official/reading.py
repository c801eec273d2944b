"""The contest's replay JSON as a replay of ours, with the orders that the moves imply."""

import codecs
import itertools
import re
from collections.abc import Iterator, Sized
from pathlib import Path

import msgspec
import numpy as np

from botdojo.core.engine import Fault, Status, ranks
from botdojo.core.errors import UserError
from botdojo.core.replay import MAX_BYTES, Frame, Move, Replay, Seat, pack
from botdojo.core.result import Result, Standing
from botdojo.games.ants import GAME
from botdojo.games.ants.geometry import BORN, DOWN, RIGHT, STAY, Grid, Torus
from botdojo.games.ants.maps import NOBODY
from botdojo.games.ants.official.schema import MOVE_LETTERS, Ant, Data, Document
from botdojo.games.ants.settings import Settings
from botdojo.games.ants.snapshot import THING, Board, Fate, State

_SIGNATURE = re.compile(rb'"challenge"\s*:\s*"ants"')
_STATUSES: dict[str, Status] = {"timeout": "timeout", "crashed": "crash", "invalid": "invalid"}
_MOVE_OF = np.full(256, BORN)
_MOVE_OF[list(MOVE_LETTERS.encode())] = range(len(MOVE_LETTERS))


def import_replay(path: Path) -> Replay | None:
    with path.open("rb") as file:
        text = file.read(MAX_BYTES).removeprefix(codecs.BOM_UTF8)
    if not (text.lstrip().startswith(b"{") and _SIGNATURE.search(text)):
        return None
    try:
        document = msgspec.json.decode(text, type=Document)
        _check(document)
        return _convert(document)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is a damaged Ants replay: {str(error).rstrip('.')}.") from None


def _check(document: Document) -> None:
    data, length, picture = document.replaydata, document.game_length, document.replaydata.map
    by_player: list[Sized] = [document.score, document.status, document.playerturns, data.bonus]
    histories = [data.scores, data.hive_history]
    if any(len(values) != data.players for values in (*by_player, *histories)):
        raise ValueError(f"a list does not have an entry for each of {data.players} players")
    if not all(itertools.chain(*histories)):
        raise ValueError("a player has no history")
    if [len(row) for row in picture.data] != [picture.cols] * picture.rows:
        raise ValueError(f"the map is not {picture.rows} by {picture.cols}")
    for thing in itertools.chain(data.ants, data.food, data.hills):
        owner = getattr(thing, "owner", None) or 0
        row, col, *_ = msgspec.structs.astuple(thing)
        if row >= picture.rows or col >= picture.cols or owner >= data.players:
            raise ValueError(f"{thing!r:.80} does not fit the map")
    for ant in data.ants:
        if len(ant.moves) != min(ant.end, length) - ant.born or ant.moves.strip(MOVE_LETTERS):
            raise ValueError(f"the moves of {ant!r:.80} do not fit its life")
    if sum(max(food.end - food.placed, 0) for food in data.food) * THING.itemsize > MAX_BYTES:
        raise ValueError(f"it would unpack to more than {MAX_BYTES >> 20} MB")


def _convert(document: Document) -> Replay:
    data = document.replaydata
    torus = Torus(data.map.rows, data.map.cols)
    told = {name: getattr(data, name) for name in Settings.fields() if hasattr(data, name)}
    del told["food"]
    settings = Settings.parse(told, "setting")
    fates = [msgspec.convert(status.removesuffix(" 0"), Fate) for status in document.status]
    board = Board(
        rows=torus.rows,
        cols=torus.cols,
        water=np.packbits([mark == "%" for row in data.map.data for mark in row]).tobytes(),
        player_seed=data.player_seed,
        food={name: value for name, value in told.items() if "food_" in name and value is not None},
        ending=data.cutoff,
        fates=fates,
        last_turns=document.playerturns,
        bonus=data.bonus,
    )
    names = dict(enumerate(document.playernames))
    seats, players = [], []
    for seat, rank in enumerate(ranks(document.score)):
        status = _STATUSES.get(fates[seat])
        fault = status and Fault(status, document.playerturns[seat], fates[seat])
        seats.append(Seat(fault=fault))
        players.append(
            Standing(
                bot=names.get(seat) or f"player {seat}",
                rank=rank,
                score=document.score[seat],
                status=status or "ok",
            )
        )
    return Replay(
        result=Result(
            game=GAME.name, seed=data.engine_seed, turns=document.game_length, players=players
        ),
        version=GAME.version,
        settings=settings.values(),
        seats=seats,
        board=pack(board),
        frames=list(_frames(document, board)),
    )


def _frames(document: Document, board: Board) -> Iterator[Frame]:
    data, length = document.replaydata, document.game_length
    trails = _trails(data.ants, board.torus, length)
    states = list(_states(data, trails))
    for turn, state in enumerate([states[0], *states]):
        replies = _replies(trails[turn][0], board.torus, data.players) if turn <= length else []
        moves = [
            Move(seat, None if turn == last and fate in ("timeout", "crashed") else reply)
            for seat, (reply, fate, last) in enumerate(
                zip(replies, board.fates, board.last_turns, strict=False)
            )
            if turn <= last
        ]
        yield Frame(turn, pack(state), moves)


def _trails(ants: list[Ant], torus: Torus, length: int) -> list[tuple[Grid, Grid]]:
    """For each turn, every ant that took part in it as a `THING`, and whether it died."""
    spans = np.array([len(ant.moves) + 1 for ant in ants], np.int64)
    starts = np.cumsum(spans) - spans

    def each(name: str) -> Grid:
        return np.repeat(np.array([getattr(ant, name) for ant in ants], np.int64), spans)

    def walked(change: Grid) -> Grid:
        total = np.cumsum(change)
        return np.asarray(total - np.repeat(total[starts], spans))

    steps = np.zeros(spans.sum(), THING)
    letters = "".join(f" {ant.moves}" for ant in ants).encode()
    steps["came"], steps["owner"] = _MOVE_OF[np.frombuffer(letters, np.uint8)], each("owner")
    steps["row"] = (each("row") + walked(DOWN[steps["came"]])) % torus.rows
    steps["col"] = (each("col") + walked(RIGHT[steps["came"]])) % torus.cols
    turns = each("born") + walked(np.ones(len(steps), np.int64))
    order = np.argsort(turns, kind="stable")
    cuts = np.searchsorted(turns[order], np.arange(1, length + 1))
    died = (turns == each("end"))[order]
    return list(zip(np.split(steps[order], cuts), np.split(died, cuts), strict=True))


def _states(data: Data, trails: list[tuple[Grid, Grid]]) -> Iterator[State]:
    food = np.array([(f.row, f.col, NOBODY, 0) for f in data.food], THING)
    eaten = food.copy()
    eaten["owner"] = [NOBODY if f.owner is None else f.owner for f in data.food]
    placed, gone = np.array([(f.placed, f.end) for f in data.food]).reshape(-1, 2).T
    ordered = sorted(data.hills, key=msgspec.structs.astuple)
    hills = np.array([(hill.row, hill.col, hill.owner, 0) for hill in ordered], THING)
    razed = np.array([hill.end for hill in ordered])
    for turn, (ants, died) in enumerate(trails):
        yield State(
            ants=ants[~died].tobytes(),
            dead=ants[died].tobytes(),
            food=food[(placed <= turn) & (turn < gone)].tobytes(),
            eaten=eaten[gone == turn].tobytes(),
            hills=hills[turn < razed].tobytes(),
            scores=[history[min(turn, len(history) - 1)] for history in data.scores],
            hives=[history[min(turn, len(history) - 1)] for history in data.hive_history],
        )


def _replies(ants: Grid, torus: Torus, players: int) -> list[bytes]:
    moved = ants[ants["came"] < STAY]
    rows = (moved["row"] - DOWN[moved["came"]]) % torus.rows
    cols = (moved["col"] - RIGHT[moved["came"]]) % torus.cols
    lines: list[list[str]] = [[] for _ in range(players)]
    for row, col, (_, _, owner, came) in zip(
        rows.tolist(), cols.tolist(), moved.tolist(), strict=True
    ):
        lines[owner].append(f"o {row} {col} {MOVE_LETTERS[came]}\n")
    return ["".join([*orders, "go\n"]).encode() for orders in lines]
