"""What a replay holds for each turn."""

from typing import Annotated

from msgspec import Meta, Struct

from botdojo.games.hypersonic.settings import HEIGHT, MAX_PLAYERS, WIDTH

_X = Annotated[int, Meta(ge=0, lt=WIDTH)]
_Y = Annotated[int, Meta(ge=0, lt=HEIGHT)]


class Snapshot(Struct, array_like=True, gc=False):
    board: bytes
    """The text that the bots were sent."""
    points: Annotated[list[int], Meta(min_length=MAX_PLAYERS, max_length=MAX_PLAYERS)]
    """The boxes that each player has destroyed."""
    flames: list[tuple[_X, _Y]]
    """The cells that burnt in the turn before."""
