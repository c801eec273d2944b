"""What a replay keeps of a tick, and the requests that follow from it.

States are kept as the protocol's own bytes, and the board is `wire.encode_arena`'s.
"""

from msgspec import Struct

from botdojo.core.engine import Request
from botdojo.games.codeside.messages import ReplyFramer, end_of_token
from botdojo.games.codeside.protocol import TICK_SECONDS
from botdojo.games.codeside.view import Event
from botdojo.games.codeside.wire import encode_view

CONNECT_SECONDS = 10.0
"""For a bot to start, connect and send its token."""


class Snapshot(Struct, array_like=True):
    tick: int
    lists: bytes
    """From `wire.encode_lists`."""
    events: list[Event]
    """Those of the tick that led here."""
    asks_token: bool = False


def token_request() -> Request:
    return Request(b"", CONNECT_SECONDS, end_of_token)


def view_request(player: int, board: bytes, snapshot: Snapshot, framer: ReplyFramer) -> Request:
    return Request(encode_view(player, snapshot.tick, board, snapshot.lists), TICK_SECONDS, framer)
