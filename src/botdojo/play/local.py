"""Bots in the caller's own process, off the clock: for tests, debuggers and profilers."""

import io
from collections.abc import Sequence
from typing import Any

from botdojo.core.bot import Bot, Client, Mind
from botdojo.core.engine import Reply, Request
from botdojo.core.game import Game, Map, Setup, load
from botdojo.core.replay import Move, Replay, Seat
from botdojo.play.bots.spec import parse
from botdojo.play.loop import Player, run_game
from botdojo.play.process.stderr import nodes_note
from botdojo.play.serve import load_builtin


class LocalPlayer(Player):
    """A Python bot behind its game's real protocol. Its exceptions reach the caller."""

    def __init__(self, game: Game, bot: Bot[Any, Any], name: str = "", token: str = "") -> None:
        super().__init__(
            name or type(bot).__name__, Seat(seed=bot.seed, params=bot.params.values())
        )
        self.mind = Mind(bot)
        self.client: Client = load(game.client)(self.mind, token)

    def ask(self, request: Request, script: Sequence[int] | None = None) -> Reply:
        """`script` makes the bot search a recorded turn's node counts."""
        self.mind.begin_turn(script)
        if request.data:
            reply = self.client.answer(io.BytesIO(request.data)) or b""
        else:
            reply = self.client.greeting()
        self.log.write(self.mind.bot.draw.take() + nodes_note(self.mind.counts))
        return Reply(reply)

    def ask_again(
        self, request: Request, script: Sequence[int] | None, recorded: Move | None
    ) -> Reply:
        """`ask`, in a game that goes on with the recorded reply whatever this one is."""
        reply = self.ask(request, script)
        if recorded and recorded.reply and recorded.reply != reply.data:
            self.client.overrule(recorded.reply)
        return reply


def play_here(
    game: Game,
    *bots: str | type[Bot[Any, Any]],
    seed: int = 0,
    map: Map | None = None,
    draw: bool = False,
    **settings: object,
) -> Replay:
    """One recorded game between bot classes or built-in bots, such as `"champion:nodes=500"`."""
    setup = Setup(seed, len(bots), game.settings.parse(settings, "setting"), map)
    players = [local_player(game, setup, seat, bot, draw=draw) for seat, bot in enumerate(bots)]
    return run_game(game, load(game.engine)(setup), players, record=True)


def local_player(
    game: Game, setup: Setup, seat: int, bot: str | type[Bot[Any, Any]], *, draw: bool = False
) -> LocalPlayer:
    label = bot if isinstance(bot, str) else bot.__name__
    spec = parse(label, game.bots)
    kind = load_builtin(game, spec.head) if isinstance(bot, str) else bot
    instance = kind.create(seed=setup.bot_seed(seat), draw=draw, **spec.params)
    return LocalPlayer(game, instance, label, setup.token(seat))
