"""PettingZoo's two interfaces. An agent is a unit, which in most games is a player."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import wrappers

from botdojo.core.errors import UserError
from botdojo.core.jit import Array, Record, entry
from botdojo.core.rng import new_rng
from botdojo.rules.contract import Rules
from botdojo.rules.simulator import simulator_of


@functools.cache
def _entries(rules: Rules) -> tuple[Any, Any]:
    @entry
    def features(state: Record, player: int, active: Array) -> int:
        return rules.features(state, player, active)

    @entry
    def result(state: Record, player: int) -> float:
        return rules.result(state, player)

    return features, result


class RulesParallelEnv(ParallelEnv):  # type: ignore[misc]
    render_mode = None

    def __init__(self, rules: Rules, players: int | None) -> None:
        self.metadata = {"name": rules.__name__, "render_modes": [], "is_parallelizable": True}
        self._rules, self._players = rules, rules.player_count(players)
        self._simulator, (self._features, self._result) = simulator_of(rules), _entries(rules)
        self._rng = new_rng(int(np.random.default_rng().bit_generator.random_raw()))
        noun = "player" if rules.UNITS == 1 else "unit"
        self.possible_agents = [f"{noun}_{unit}" for unit in range(self._players * rules.UNITS)]
        self._spaces = {agent: self._new_spaces() for agent in self.possible_agents}

    def _new_spaces(self) -> tuple[spaces.Dict, Any]:
        sizes = {"observation": self._rules.FEATURES, "action_mask": self._rules.MOVES}
        boxes = {name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()}
        return spaces.Dict(dict(boxes)), spaces.Discrete(self._rules.MOVES)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    @property
    def moving_agents(self) -> list[str]:
        return [self.possible_agents[unit] for unit in self._now.moving_units()]

    def observe(self, agent: str) -> dict[str, Array]:
        rules, unit = self._rules, self.possible_agents.index(agent)
        active = np.empty(rules.FEATURES, np.int64)
        count = self._features(self._now.state, unit // rules.UNITS, active)
        observation, mask = np.zeros(rules.FEATURES, np.int8), np.zeros(rules.MOVES, np.int8)
        observation[active[:count]] = mask[self._now.legal[unit]] = 1
        return {"observation": observation, "action_mask": mask}

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Any, Any]:
        self._rng = self._rng if seed is None else new_rng(seed)
        self._now = self._simulator.start(self._players, self._rng)
        self.agents = list(self.possible_agents)
        return {a: self.observe(a) for a in self.agents}, {a: {} for a in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        before, agents = self._now, self.agents
        moves = {unit: actions.get(agents[unit]) for unit in before.moving_units()}
        for unit, move in moves.items():
            if move is None or move not in before.legal[unit]:
                raise UserError(f"{agents[unit]} must play one of {before.legal[unit]}: {move}")
        legal = {unit: int(actions[agents[unit]]) for unit in moves}
        self._now = now = self._simulator.after(before, legal, self._rng)
        if self._players == 1:
            gains = [now.scores[0] - before.scores[0]]
        else:
            gains = [self._result(now.state, p) if now.over else 0.0 for p in range(self._players)]
        self.agents = [] if now.over else agents
        return (
            {agent: self.observe(agent) for agent in agents},
            {agent: gains[unit // self._rules.UNITS] for unit, agent in enumerate(agents)},
            dict.fromkeys(agents, now.over),
            dict.fromkeys(agents, False),
            {agent: {} for agent in agents},
        )

    def render(self) -> None:
        """Replays are for watching: there is no mode to render in."""


class RulesAecEnv(AECEnv):  # type: ignore[misc]
    """Asks only the agents that have a move. Those that move at once see the same state."""

    render_mode = None

    def __init__(self, game: RulesParallelEnv) -> None:
        self._game, self.possible_agents = game, game.possible_agents
        self.metadata = game.metadata | {"is_parallelizable": False}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._game.observation_space(agent)

    def action_space(self, agent: str) -> Any:
        return self._game.action_space(agent)

    def observe(self, agent: str) -> dict[str, Array]:
        return self._game.observe(agent)

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self.infos = self._game.reset(seed)[1]
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self._actions: dict[str, Any] = {}
        self.agent_selection = self._game.moving_agents[0]

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        actions = self._actions | {agent: action}
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if len(actions) == len(self._game.moving_agents):
            _, self.rewards, self.terminations, _, _ = self._game.step(actions)
            actions = {}
        self._actions, self._cumulative_rewards[agent] = actions, 0.0
        self._accumulate_rewards()
        waiting = (each for each in self._game.moving_agents if each not in actions)
        self.agent_selection = next(waiting, self.agents[0])

    def render(self) -> None:
        self._game.render()

    def close(self) -> None:
        self._game.close()


def aec_env(rules: Rules, players: int | None) -> Any:
    return wrappers.OrderEnforcingWrapper(RulesAecEnv(RulesParallelEnv(rules, players)))
