"""Where two bots part: one seat's recorded input, put to another bot too."""

import dataclasses

import msgspec

from botdojo.arena.kinds import experiment_of
from botdojo.arena.records import GameRecord, Plan
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.playback import Mark
from botdojo.core.referee import Entrant, Referee
from botdojo.core.replay import Move, Replay
from botdojo.play.replays.rerun import Rerun, rerun, with_moves


@dataclasses.dataclass(frozen=True)
class Comparison:
    played: Replay
    """The game, with the overlays of the bot that played the seat if they could be had."""
    other: Rerun
    bot: str
    """The other bot's name."""
    caveat: str = ""
    """Why some of those overlays are missing."""

    @property
    def seat(self) -> int:
        return self.other.seat

    @property
    def replay(self) -> Replay:
        """The same game with the other bot's moves in the seat, and none after it failed."""
        frames = enumerate(self.played.frames)
        silence = {index: Move(self.seat, None) for index, frame in frames if frame.move(self.seat)}
        return with_moves(self.played, self.seat, silence | self.other.moves)

    def marks(self) -> list[Mark]:
        text = f"chooses otherwise than {self.bot}"
        marks = [Mark(index, "difference", self.seat, text) for index in self.other.differing()]
        if self.other.failure:
            text = f"is compared no further: {self.bot} {self.other.failure.splitlines()[0]}"
            marks.append(Mark(max(self.other.moves), "difference", self.seat, text))
        return marks


def compare(
    replay: Replay,
    other: str | Entrant,
    seat: int,
    own: Entrant | None = None,
    referee: Referee | None = None,
) -> Comparison:
    """`own` is the version that played the seat, which is run again if it left no overlays.

    A name in a replay is never run: it may be anyone's text.
    """
    theirs = rerun(replay, other, referee=referee, adopt=False, seat=seat, draw=True)
    played, caveat = _with_overlays(replay, own, seat, referee) if own else (replay, "")
    return Comparison(played, theirs, other if isinstance(other, str) else other.name, caveat)


def compare_in_run(
    store: Store, run_name: str, game_name: str, other: str | None, seat: int | None
) -> Comparison:
    """With the versions that the run froze, whatever has been edited since."""
    from botdojo.arena.session import stored_inputs

    run = store.run(run_name)
    game, inputs = store.game(run.id, game_name), stored_inputs(store, run)
    if (path := store.replay(run.id, game)) is None:
        raise UserError(f"Run {run.id} kept no replay of game {game.id}. See the game's page.")
    if experiment_of(run.plan.kind).imported:
        if other is None:
            raise UserError(f"Run {run.id} was imported, so name a BOT to compare with.")
        seat = game.bots.index(min(game.bots)) if seat is None else seat
        return compare(Replay.load(path), other, seat, referee=inputs.referee)
    if (pair := comparable_bots(run.plan, game)) is None:
        raise UserError(
            f"Run {run.id} does not keep the bots of game {game.id}. Compare {path} instead."
        )
    seat = game.bots.index(pair[0]) if seat is None else seat
    if not 0 <= seat < len(game.bots):
        raise UserError(f"This game has seats 0 to {len(game.bots) - 1}, not {seat}.")
    own = run.plan.bots[game.bots[seat]].entrant
    rival = run.plan.bots[pair[game.bots[seat] == pair[0]]].entrant
    inputs.check_unchanged([own] if other else [own, rival])
    return compare(Replay.load(path), other or rival, seat, own, inputs.referee)


def comparable_bots(plan: Plan, game: GameRecord) -> tuple[int, int] | None:
    """A game's first-named bot, and its other version: in a test, the one it is tested with."""
    seated = zip(game.bots, game.result.players, strict=False)
    if game.result.void or any(plan.bots[bot].name != player.bot for bot, player in seated):
        return None  # A tuner's candidates are not kept.
    first, *others = sorted(set(game.bots))
    if plan.question and first in (0, 1):
        return first, 1 - first
    return (first, others[0]) if others else None


def loser(replay: Replay, other: str) -> int:
    """The seat to compare by default: the worst placed that the other bot did not play."""
    players = replay.result.players
    return max(
        range(len(players)), key=lambda seat: (players[seat].bot != other, players[seat].rank)
    )


def _with_overlays(
    replay: Replay, bot: Entrant, seat: int, referee: Referee | None
) -> tuple[Replay, str]:
    """A run records none unless asked, so the bot thinks again. Only the same thoughts are kept."""
    if any(move.overlay for frame in replay.frames for move in frame.moves if move.seat == seat):
        return replay, ""
    try:
        again = rerun(replay, bot, referee=referee, seat=seat, draw=True)
    except UserError as error:
        return replay, f"The bot that played could not be run again for its overlays. {error}"
    differing = set(again.differing())
    moves = {
        index: msgspec.structs.replace(recorded, overlay=move.overlay)
        for index, move in again.moves.items()
        if index not in differing and (recorded := replay.frames[index].move(seat))
    }
    caveat = (
        f"Run again, the bot that played changes {len(differing):,} of its own replies, so some "
        "differences may be chance. Those turns show none of its overlays."
    )
    return with_moves(replay, seat, moves), caveat if differing else ""
