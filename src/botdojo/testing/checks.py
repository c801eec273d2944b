"""What must hold of any game. Each check takes a `Game` and raises `AssertionError`."""

import random
import sys
from collections.abc import Callable, Sequence

import msgspec

from botdojo.core.engine import Request
from botdojo.core.game import SEEDS, Game, Setup, load
from botdojo.core.registry import find_game
from botdojo.core.replay import Replay
from botdojo.core.shapes import Shape, encode_json
from botdojo.play.local import local_player
from botdojo.play.loop import BotFailure, run_game
from botdojo.play.process.worker import Worker
from botdojo.testing.players import Spy, Tamper

_NODES = 200
_TIMED_EXCHANGES = 12


def _setup(game: Game, seed: int, players: int) -> Setup:
    return Setup(seed, players, game.settings.parse(game.short_game, "setting"))


def _play(
    game: Game, bots: Sequence[str], seed: int, tamper: Tamper | None = None
) -> tuple[Replay, list[Spy]]:
    """A short game on node budgets. `tamper` applies to seat 0."""
    setup = _setup(game, seed, len(bots))
    engine = load(game.engine)(setup)
    spies = [
        Spy(
            local_player(game, setup, seat, f"{bot}:nodes={_NODES}", draw=True),
            engine,
            tamper if seat == 0 else None,
        )
        for seat, bot in enumerate(bots)
    ]
    replay = run_game(game, engine, spies, record=True)
    engine.check_invariants()
    return replay, spies


def _among_random(game: Game, bot: str) -> list[str]:
    return [bot] + ["random"] * (game.players[0] - 1)


def declaration_is_true(game: Game) -> None:
    assert {"idle", "random", "greedy", "champion"} <= set(game.bots)
    for name, bot in game.bots.items():
        assert load(bot.path).Params is bot.params, f"{name} declares other parameters"
        bot.params.parse(bot.params().values())
    game.settings.parse(game.settings().values())


def same_seed_same_game(game: Game) -> None:
    for bot in game.bots:
        first, second = (_play(game, _among_random(game, bot), seed=5)[0] for _ in range(2))
        assert first == second, f"{bot} played two different games from one seed"
    other = _play(game, _among_random(game, "random"), seed=6)[0]
    assert other.frames != _play(game, _among_random(game, "random"), seed=5)[0].frames


def random_play_keeps_invariants(game: Game) -> None:
    for players in {*game.players}:
        for seed in (0, 1, SEEDS[0], SEEDS[-1]):
            result = _play(game, ["random"] * players, seed)[0].result
            assert len(result.players) == players
            assert min(player.rank for player in result.players) == 1


def protocol_round_trips(game: Game) -> None:
    """The bots understand the engine, the engine the bots, and a replay knows what was said."""
    bots = list(game.bots)
    for bot in bots:
        seats = [bot, *(bots * game.players[1])][: min(game.players[1], 3)]
        replay, spies = _play(game, seats, seed=3)
        assert not replay.result.faulty, [player.reason for player in replay.result.players]
        playback = load(game.playback)(replay)
        for seat, spy in enumerate(spies):
            derived = list(playback.requests(seat))
            assert [request.data for _, request in derived] == spy.sent, f"input of seat {seat}"
            asked = [index for index, frame in enumerate(replay.frames) if frame.move(seat)]
            assert [index for index, _ in derived] == asked


def replay_round_trips(game: Game) -> None:
    played = _play(game, _among_random(game, "champion"), seed=4)[0]
    replay = Replay.from_bytes(played.to_bytes())
    assert replay == played
    playback = load(game.playback)(replay)
    stage, last = playback.stage(), len(replay.frames) - 1
    assert stage.width > 0 and stage.height > 0
    _check_shapes(stage.shapes)
    for index in (last, 0, last // 2):
        for seat in (None, 0):
            _check_shapes(playback.scene(index, seat))
        assert {len(values) for values in playback.stats(index).values()} == {len(replay.seats)}
    assert all(0 <= mark.index <= last for mark in playback.marks())
    overlays = [playback.overlay(index, 0) for index in range(last)]
    assert any(overlay.shapes or overlay.terms for overlay in overlays), (
        "the champion draws nothing"
    )
    assert not any(overlay.skipped for overlay in overlays), "the champion drew a malformed shape"


def _check_shapes(shapes: list[Shape]) -> None:
    assert len(msgspec.json.decode(encode_json(shapes), type=list[Shape])) == len(shapes)


def a_failed_bot_ends_cleanly(game: Game) -> None:
    for fatal in range(4):

        def crash(exchange: int, reply: bytes, fatal: int = fatal) -> bytes:
            if exchange == fatal:
                raise BotFailure("crash", "as planned")
            return reply

        replay, spies = _play(game, _among_random(game, "idle"), 2, crash)
        if len(spies[0].sent) > fatal:
            assert replay.result.players[0].status == "crash"
        assert all(player.status == "ok" for player in replay.result.players[1:])
        playback = load(game.playback)(replay)
        assert [request.data for _, request in playback.requests(0)] == spies[0].sent
        _check_shapes(playback.scene(len(replay.frames) - 1))


def garbage_harms_only_its_sender(game: Game) -> None:
    for seed in range(12):
        rng = random.Random(seed)

        def spoil(exchange: int, reply: bytes, rng: random.Random = rng, seed: int = seed) -> bytes:
            if exchange < seed % 4:
                return reply
            start = rng.randrange(len(reply) + 1)
            junk = rng.choice([rng.randbytes(4), b"9" * 30, b"-", b"\xff" * 8, b"1e999", b""])
            return reply[:start] + junk + reply[start + rng.choice([0, 1, len(junk)]) :]

        replay = _play(game, _among_random(game, "random"), seed, spoil)[0]
        assert all(player.status == "ok" for player in replay.result.players[1:])
        playback = load(game.playback)(replay)
        for index in range(min(len(replay.frames), 10)):
            playback.overlay(index, 0)


def timed_thoughts_can_be_repeated(game: Game) -> None:
    """With the node counts that the clock allowed, the champion gives the same replies again."""
    sent = _play(game, _among_random(game, "champion"), seed=8)[1][0].sent[:_TIMED_EXCHANGES]
    setup = _setup(game, 8, game.players[0])
    timed, again = (local_player(game, setup, 0, "champion:clock=0.02") for _ in range(2))
    for data in sent:
        reply = timed.ask(Request(data, 0))
        assert again.ask(Request(data, 0), timed.mind.counts) == reply


def nothing_compiles_on_the_clock(game: Game) -> None:
    for bot in game.bots:
        sent = _play(game, _among_random(game, bot), seed=9)[1][0].sent
        with Worker() as fresh:
            late = fresh.call(_compiled_after_warm_up, game.name, bot, sent)
        assert not late, f"warm_up of {bot} misses code that it runs in exchanges {late}"


def _compiled_after_warm_up(name: str, bot: str, sent: list[bytes]) -> list[int]:
    game = find_game(name)
    load(game.bots[bot].path).warm_up()
    load(game.client)
    late: list[int] = []
    exchange = 0
    if "numba" in sys.modules:
        from botdojo.core.jit import watch_compiler

        watch_compiler(lambda: late.append(exchange), lambda: None)
    setup = _setup(game, 9, game.players[0])
    player = local_player(game, setup, 0, f"{bot}:nodes={_NODES}", draw=True)
    for exchange, data in enumerate(sent):  # noqa: B007
        player.ask(Request(data, 0))
    return late


CHECKS: list[Callable[[Game], None]] = [
    declaration_is_true,
    same_seed_same_game,
    random_play_keeps_invariants,
    protocol_round_trips,
    replay_round_trips,
    a_failed_bot_ends_cleanly,
    garbage_harms_only_its_sender,
    timed_thoughts_can_be_repeated,
    nothing_compiles_on_the_clock,
]
