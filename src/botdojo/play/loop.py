"""The loop of one game: ask each player, step the engine, and write down what happened."""

import statistics
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from botdojo.core.engine import Engine, Reply, Request, Status, ranks
from botdojo.core.replay import Frame, Move, Replay, Seat, pack
from botdojo.core.result import Fact, Result, Standing
from botdojo.play.digest import GameDigest
from botdojo.play.process.stderr import StderrLog


class BotFailure(Exception):
    """A player could not give a reply."""

    def __init__(self, status: Status, reason: str, seconds: float = 0.0) -> None:
        super().__init__(reason)
        self.status = status
        self.seconds = seconds
        """The thinking time charged for a turn that timed out."""


class SeatedBot:
    """What is known of the bot in a seat, whoever runs it."""

    def __init__(self, name: str, seat: Seat) -> None:
        self.name = name
        self.seat = seat
        self.log = StderrLog()
        self.starved = False
        """Whether it failed while it was measured waiting for a core."""
        self.peak_mb: float | None = None


class Player(SeatedBot, ABC):
    """A bot that we run."""

    @abstractmethod
    def ask(self, request: Request) -> Reply:
        """Raises `BotFailure`."""

    def leave(self, farewell: bytes = b"") -> None:
        """End the bot. Calling this again does nothing."""


class Versioned(Protocol):
    """A `Game`, or a referee that stands for one."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> int: ...


def run_game(game: Versioned, engine: Engine, players: Sequence[Player], *, record: bool) -> Replay:
    """Play to the end. Without `record`, the replay has a result but no frames.

    Players are asked one after another, so a game never needs more than one core.
    """
    frames, digest, asked = [], GameDigest(), set[int]()
    times: list[list[float]] = [[] for _ in players]
    while requests := engine.requests():
        turn, state = engine.turn, pack(engine.snapshot() if record else None)
        moves = [_ask(engine, seat, players[seat], request) for seat, request in requests.items()]
        replies = {m.seat: Reply(m.reply, m.seconds) for m in moves if m.reply is not None}
        if record:
            frames.append(Frame(turn, state, moves))
        for move in moves:
            move.input = requests[move.seat].data if engine.keeps_inputs else None
            digest.add(move.seat, requests[move.seat].data, move.reply)
            if is_timed(move, first=turn == 0 or move.seat not in asked):
                times[move.seat].append(move.seconds * 1000)
        asked |= requests.keys()
        engine.step(replies)
        for seat in engine.faults.keys() | engine.farewells.keys():
            players[seat].leave(engine.farewells.get(seat, b""))
    if record:
        frames.append(Frame(engine.turn, pack(engine.snapshot())))
    for seat, player in enumerate(players):
        player.leave()
        player.seat.fault = engine.faults.get(seat)
        player.log.facts.of_bot.update(engine.facts(seat))
    return Replay(
        result=_result(game, engine, players, times, digest.text()),
        version=game.version,
        settings=engine.setup.settings.values(),
        seats=[player.seat for player in players],
        board=pack(engine.board() if record else None),
        frames=frames,
    )


def _ask(engine: Engine, seat: int, player: Player, request: Request) -> Move:
    try:
        reply = player.ask(request)
    except BotFailure as failure:
        engine.fault(seat, failure.status, str(failure))
        return player.log.close_turn(Move(seat, None, failure.seconds))
    return player.log.close_turn(Move(seat, reply.data, reply.seconds))


def _result(
    game: Versioned,
    engine: Engine,
    players: Sequence[Player],
    times: list[list[float]],
    digest: str,
) -> Result:
    scores = engine.scores()
    setup = engine.setup
    return Result(
        game=game.name,
        seed=setup.seed,
        map=setup.map.name if setup.map else "",
        turns=engine.turns_played,
        players=list(map(standing, players, ranks(scores), scores, times, strict=True)),
        facts=game_facts(players),
        digest=digest,
        starved=any(player.starved for player in players),
    )


def is_timed(move: Move, *, first: bool) -> bool:
    """The first turn has a limit of its own, so it counts only if the bot timed out in it."""
    return move.seconds > 0 if move.reply is None else not first


def game_facts(seated_bots: Sequence[SeatedBot]) -> dict[str, Fact]:
    return {key: fact for s in seated_bots for key, fact in s.log.facts.of_game.items()}


def standing(seated: SeatedBot, rank: int, score: float, times: list[float]) -> Standing:
    """`times` holds the milliseconds of each turn that `is_timed`."""
    last_words = seated.log.last_words()
    place = Standing(bot=seated.name, rank=rank, score=score, facts=seated.log.facts.of_bot)
    place.peak_mb = seated.peak_mb
    if times:
        place.median_ms = round(statistics.median(times), 3)
        place.worst_ms = round(max(times), 3)
    if fault := seated.seat.fault:
        place.status, place.stderr = fault.status, last_words
        place.reason = f"turn {fault.turn}: {fault.reason}"
    return place
