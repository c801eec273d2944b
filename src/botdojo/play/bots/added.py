"""Named versions of bots, kept by `botdojo add`: one JSON file each, under `bots/`."""

import time
from pathlib import Path
from urllib.parse import quote

import msgspec

from botdojo.core.errors import UserError, unknown
from botdojo.core.referee import Entrant
from botdojo.play.home import home, write_atomically

FORMAT = 1


class Added(msgspec.Struct):
    format: int
    entrant: Entrant
    time: float
    retired: bool = False


def keep(game: str, entrant: Entrant) -> None:
    _save(game, Added(FORMAT, entrant, time.time()))


def everyone(game: str) -> dict[str, Added]:
    """All that were added for a game, oldest first, by name in lower case."""
    found = [_load(path) for path in _folder(game).glob("*.json")]
    return {bot.entrant.name.lower(): bot for bot in sorted(found, key=lambda bot: bot.time)}


def active(game: str) -> list[str]:
    return [bot.entrant.name for bot in everyone(game).values() if not bot.retired]


def retire(game: str, name: str) -> None:
    """Give a bot no more league games. Its results stay, and it can still be named."""
    known = everyone(game)
    if name.lower() not in known:
        raise unknown("added bot", name, known)
    _save(game, msgspec.structs.replace(known[name.lower()], retired=True))


def _folder(game: str) -> Path:
    return home() / "bots" / quote(game.lower(), safe="+")


def _save(game: str, bot: Added) -> None:
    write_atomically(_folder(game) / f"{bot.entrant.name.lower()}.json", msgspec.json.encode(bot))


class _Header(msgspec.Struct):
    format: int


def _load(path: Path) -> Added:
    data = path.read_bytes()
    try:
        if msgspec.json.decode(data, type=_Header).format > FORMAT:
            raise UserError(f"{path} was written by a newer botdojo. Upgrade to use it.")
        return msgspec.json.decode(data, type=Added)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged: {error}.") from None
