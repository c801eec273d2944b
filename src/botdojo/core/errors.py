"""The two kinds of mistake that are not ours: the user's and a bot's."""

import difflib
from collections.abc import Iterable


class UserError(ValueError):
    """A mistake in what the user asked for. Commands print the message alone and exit 2."""


class ProtocolError(ValueError):
    """Bytes that break a game's wire protocol."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a wrong one, or else lists them."""
    names = sorted(known)
    if close := difflib.get_close_matches(name.lower(), names, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a misspelt name: `raise unknown("game", "hypresonic", games)`."""
    return UserError(f"Unknown {kind} {name!r}. {suggestion(name, known)}")
