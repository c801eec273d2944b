"""A Kaggle environment as an `Engine`, so that its agents get our processes, clock and replays."""

import hashlib
import json
import random
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from botdojo.core.engine import Engine, Reply, Request
from botdojo.core.errors import UserError
from botdojo.core.game import Setup
from botdojo.core.params import Value
from botdojo.play.outside.kaggle import openings, package, protocol
from botdojo.play.outside.kaggle.validation import schemas_checked_once

_SEED_SETTINGS = ("seed", "randomSeed")
_OVERAGE = "remainingOverageTime"
_SHOWN_CHARACTERS = 80


class EnvironmentFailed(Exception):
    """The game has no result."""


class UnluckyOpening(Exception):
    """The actions that were drawn for its `?` put an agent out of the game."""


class KaggleEngine(Engine):
    """Agents are asked in the steps of an opening too, as many set themselves up on step 0."""

    keeps_inputs = True

    def __init__(
        self, name: str, settings: Mapping[str, Value], setup: Setup, attempt: int = 0
    ) -> None:
        """Each `attempt` starts alike, and draws other actions for the opening."""
        super().__init__(setup)
        known = package.describe(name).settings
        seeds = {key: setup.seed for key in _SEED_SETTINGS if key in known}
        _seed_generators(setup.seed)
        with schemas_checked_once():
            self.environment = package.make(name, seeds | dict(settings))
        _seed_generators(setup.seed)
        self._run(self.environment.reset, setup.players)
        if attempt:
            _seed_generators(random.Random(f"{setup.seed} {attempt}").getrandbits(32))
        self._opening = openings.steps_of(setup.opening)
        self._greeted: set[int] = set()
        self._seconds = 0.0
        self._digest = hashlib.blake2b(digest_size=12)

    @property
    def digest(self) -> str:
        """Of what was seen and played, without the seeds and the clocks."""
        return self._digest.hexdigest()

    def requests(self) -> dict[int, Request]:
        configuration, requests = self.environment.configuration, {}
        for seat in self._active():
            observation = self._observation(seat)
            start = None if seat in self._greeted else configuration
            line = protocol.input_line(observation, start, self.setup.bot_seed(seat))
            seconds = configuration.actTimeout + max(observation.pop(_OVERAGE, 0), 0)
            requests[seat] = Request(line, seconds)
            self._digest.update(protocol.encode(observation))
        self._greeted |= requests.keys()
        return {seat: request for seat, request in requests.items() if seat not in self.faults}

    def step(self, replies: Mapping[int, Reply]) -> None:
        self._play(replies)
        while (active := self._active()) and self.faults.keys() >= set(active):
            self._play({})  # Some environments go on asking an agent that has failed.

    def scores(self) -> Sequence[float]:
        return protocol.scores_of(self.environment.state)

    def snapshot(self) -> None:
        return None

    def episode(self, names: Sequence[str]) -> bytes:
        """The game as Kaggle's own JSON."""
        environment = self.environment
        steps, environment.steps = environment.steps, environment.steps[-1:]  # It would copy all.
        episode = environment.toJSON() | {"steps": steps}
        episode["info"] = {**episode["info"], "TeamNames": names}
        environment.steps = steps
        return protocol.encode(episode)

    def _active(self) -> list[int]:
        return [seat for seat, it in enumerate(self.environment.state) if it.status == "ACTIVE"]

    def _observation(self, seat: int) -> dict[str, Any]:
        schemas = self.environment.specification.observation
        return protocol.observation_of(self.environment.state, seat, schemas)

    def _play(self, replies: Mapping[int, Reply]) -> None:
        seats, forced = range(self.setup.players), self._forced()
        said = {seat: self._action(seat, replies.get(seat)) for seat in self._active()}
        forced = {seat: action for seat, action in forced.items() if seat not in self.faults}
        actions = [(said | forced).get(seat) for seat in seats]
        logs = [{"duration": replies[seat].seconds} if seat in replies else {} for seat in seats]
        self._digest.update(protocol.encode(actions))
        state = self._run(self.environment.step, actions, logs)
        is_out = any(state[seat].status not in ("ACTIVE", "INACTIVE") for seat in forced)
        if is_out and not self.faults and openings.RANDOM in self._opening[self.turn]:
            raise UnluckyOpening
        for seat, now in enumerate(state):
            if now.status in protocol.FAULTS:
                action = repr(actions[seat])[:_SHOWN_CHARACTERS]
                if seat in forced:
                    raise UserError(f"The opening {self.setup.opening!r} cannot play {action}.")
                self.fault(seat, protocol.FAULTS[now.status], f"Kaggle refused {action}")
        if forced and self.environment.done and not self.faults:
            raise UserError(f"The opening {self.setup.opening!r} ends the game. Give --openings.")
        self.turn += 1
        self._seconds += sum(reply.seconds for reply in replies.values())
        limit = self.environment.configuration.runTimeout
        if self._seconds >= limit and not self.environment.done:
            raise EnvironmentFailed(f"The agents took longer than the runTimeout of {limit:g} s.")

    def _action(self, seat: int, reply: Reply | None) -> object:
        """Kaggle takes an exception for the action of an agent that has failed."""
        if reply:
            try:
                return json.loads(reply.data)
            except ValueError, RecursionError:
                self.fault(seat, "invalid", f"{reply.data[:_SHOWN_CHARACTERS]!r} is not JSON")
        if self.faults[seat].status == "timeout":
            return package.package().errors.DeadlineExceeded()
        return RuntimeError(self.faults[seat].reason)

    def _forced(self) -> dict[int, object]:
        if self.turn >= len(self._opening):
            return {}
        seats, step = self._active(), self._opening[self.turn]
        step = step * len(seats) if step == [openings.RANDOM] else step
        if len(step) != len(seats):
            wanted = f"an action for each of {len(seats)} agents in step {self.turn + 1}"
            raise UserError(f"The opening {self.setup.opening!r} needs {wanted}.")
        return {
            seat: self._random_action(seat) if action == openings.RANDOM else action
            for seat, action in zip(seats, step, strict=True)
        }

    def _random_action(self, seat: int) -> object:
        kaggle = package.package()
        if "random" not in self.environment.agents:
            raise UserError("This environment has no `random` agent to choose a `?`.")
        observation = kaggle.utils.structify(self._observation(seat))
        return kaggle.Agent("random", self.environment).act(observation)[0]

    @staticmethod
    def _run(function: Any, *arguments: object) -> Any:
        try:
            with schemas_checked_once():
                return function(*arguments)
        except Exception as error:
            last = "".join(traceback.format_exception(error, limit=-2)).strip()
            raise EnvironmentFailed(f"The environment failed:\n{last}") from None


def _seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
