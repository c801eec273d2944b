"""The games of stored runs, as material for learning."""

from collections.abc import Iterator, Sequence
from typing import Any

from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.registry import KAGGLE
from botdojo.core.replay import Replay
from botdojo.play.referees import AnyReferee, find_referee
from botdojo.play.replays.files import open_playback


def rules_of(referee: AnyReferee) -> Any:
    if not (referee.game and referee.game.rules):
        raise UserError(f"{referee.name} has no rules file to learn with. See docs/rules.md.")
    return load(referee.game.rules)


def positions(game: str, *runs: int | str) -> Any:
    """Every position in the replays of some runs, as the arrays of `learn.stored.Positions`."""
    rules = rules_of(find_referee(game))
    with Store() as store:
        games = transcripts(store, with_replays(store, runs))
        return load("botdojo.learn.stored:positions_in")(rules, (t for each in games for t in each))


def with_replays(store: Store, runs: Sequence[int | str]) -> list[int]:
    """The runs' numbers. Raises `UserError` for one that has kept no game to learn from."""
    numbers = list(dict.fromkeys(store.run(run).id for run in runs))
    for number in numbers:
        if not any(store.replay(number, g) for g in store.games(number) if not g.result.void):
            raise UserError(f"Run {number} has no replays. Play it with --keep all.")
    return numbers


def transcripts(store: Store, runs: Sequence[int]) -> Iterator[list[Any]]:
    """For each game without a fault, a `learn.stored.Transcript` of each seat."""
    transcript = load("botdojo.learn.stored:Transcript")
    for run in runs:
        for game in store.games(run):
            if not (game.result.void or game.result.faulty) and (path := store.replay(run, game)):
                replay = Replay.load(path)
                seats, kaggle = range(len(replay.seats)), replay.result.game.startswith(KAGGLE)
                yield [transcript(_turns(replay, s), _result(replay, s), kaggle) for s in seats]


def _turns(replay: Replay, seat: int) -> list[tuple[bytes, bytes]]:
    asked = open_playback(replay).requests(seat)
    moves = ((request, replay.frames[index].move(seat)) for index, request in asked)
    return [(request.data, move.reply) for request, move in moves if move and move.reply]


def _result(replay: Replay, seat: int) -> float:
    ranks = [player.rank for player in replay.result.players]
    return sum((rank > ranks[seat]) - (rank < ranks[seat]) for rank in ranks) / (len(ranks) - 1)
