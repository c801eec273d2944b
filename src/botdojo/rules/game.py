"""The `Game` of a rules file. Declaring an installed one imports no Numba."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from botdojo.core.game import Builtin, Game, load
from botdojo.rules.params import MctsParams, bots_for

STARTERS = "botdojo.rules.starters"
_PARTS = "botdojo.rules.parts"


def declare(
    name: str,
    summary: str,
    source: str,
    *,
    players: tuple[int, int] = (2, 2),
    turns: bool = True,
    bots: Mapping[str, Builtin] | None = None,
    network: str = "",
    starters: str = STARTERS,
    kaggle: str = "",
) -> Game:
    """`source` is the rules file's module or path, and `turns` whether it has `to_move`.

    `bots` adds to, or replaces, those that every rules file gets. `network` names a file from
    `botdojo train`, beside the rules file, for the champion to play with. `kaggle` names the
    environment that its `kaggle_input` reads.
    """

    def part(function: str, *words: str) -> str:
        return shlex.join([f"{_PARTS}:{function}", source, *words])

    standard = bots_for(two_take_turns=turns and players == (2, 2))
    if network:
        trained = Builtin(part("trained_bot", network), "mcts with a trained network", MctsParams)
        bots = {"champion": trained, **(bots or {})}
    return Game(
        name=name,
        summary=summary,
        players=players,
        engine=part("engine"),
        client=part("client"),
        playback=part("playback"),
        openings=part("openings"),
        rules=part("checked_rules"),
        bots={key: Builtin(part("bot", key), *about) for key, about in standard.items()}
        | dict(bots or {}),
        starters=starters,
        kaggle=(kaggle, part("kaggle_client")) if kaggle else None,
    )


def game_in(path: str, name: str) -> Game:
    """The game in a rules file, as that file is now. Raises `UserError` if it cannot be loaded."""
    rules = load(f"{_PARTS}:rules_in")(path)
    return declare(
        name,
        (rules.__doc__ or "A rules file").strip().partition("\n")[0].rstrip("."),
        str(Path(path).absolute()),
        players=(rules.MIN_PLAYERS, rules.MAX_PLAYERS),
        turns=not rules.SIMULTANEOUS,
    )
