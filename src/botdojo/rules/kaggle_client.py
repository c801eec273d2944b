"""A rules file's bots under `kaggle:ENV`, through its `kaggle_input` and `kaggle_action`."""

import io
import json
from typing import Any, BinaryIO

from botdojo.core.errors import ProtocolError, UserError
from botdojo.rules.client import RulesClient


class KaggleClient(RulesClient):
    """Reads a line of JSON with the observation, and first the configuration too."""

    @classmethod
    def check_input(cls, line: bytes) -> None:
        """Raise `UserError` if a first input is not of the game that these rules describe."""
        message = json.loads(line)
        try:
            cls.rules.file.kaggle_input(message["observation"], message["configuration"])
        except ValueError as error:
            raise UserError(f"The built-in bots cannot play this: {error}.") from None

    def answer(self, stream: BinaryIO) -> bytes:
        try:
            message = json.loads(stream.readline())
            if "configuration" in message:
                self._configuration: dict[str, Any] = message["configuration"]
            text = self.rules.file.kaggle_input(message["observation"], self._configuration)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ProtocolError(repr(error)) from None
        reply = super().answer(io.BytesIO(text.encode())).decode()
        return json.dumps(getattr(self.rules.file, "kaggle_action", int)(reply)).encode() + b"\n"

    def overrule(self, reply: bytes) -> None:
        """Each observation holds the whole state."""

    def turn_seconds(self) -> float:
        return float(self._configuration["actTimeout"])
