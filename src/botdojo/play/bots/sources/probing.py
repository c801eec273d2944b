"""Asking the compiler which constants it needs, such as the size of an array."""

import dataclasses
import hashlib

import msgspec

from botdojo.core.referee import Entrant
from botdojo.play.bots import bundles, commands
from botdojo.play.home import home, write_atomically


def readable_at_start(entrant: Entrant) -> tuple[str, ...]:
    """The tunables that can be read from the environment. The answer is kept among the builds."""
    recipe = hashlib.sha256(f"{entrant.build}{entrant.sources}".encode()).hexdigest()[:8]
    answer = home() / "builds" / f"{entrant.bundle}-{recipe}.json"
    if not answer.exists():
        write_atomically(answer, msgspec.json.encode(_probe(entrant)))
    return msgspec.json.decode(answer.read_bytes(), type=tuple[str, ...])


def _probe(entrant: Entrant) -> tuple[str, ...]:
    def build(names: tuple[str, ...]) -> None:
        trial = dataclasses.replace(entrant, params={}, read_at_start=names)
        bundles.unpack(trial.bundle, commands.bot_build(trial))

    def accept(accepted: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
        """Halves `names` until they build."""
        try:
            build(accepted + names)
        except bundles.BuildFailed:
            build(())  # If the file fails as it is, that is the error to show.
            if half := len(names) // 2:
                return accept(accept(accepted, names[:half]), names[half:])
            return accepted
        return accepted + names

    return accept((), tuple(entrant.fields))
