"""The last word on each bot's order: its role's proposal, unless a rollout finds better."""

from collections.abc import Mapping

import numpy as np

from botdojo.core.budget import Meter
from botdojo.games.ctf.bots.champion.duels import MIND, Option, judge_all
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.bots.champion.plans import PLAN, Step, follow_plans, read_plan, write_plan
from botdojo.games.ctf.bots.champion.rollouts import WEIGHTS, new_arena
from botdojo.games.ctf.constants import TICK
from botdojo.games.ctf.model import World


class Tactics:
    def __init__(self, intel: Intel) -> None:
        self._intel = intel
        seen = intel.seen
        self.plans, self.minds = np.zeros(len(seen.bots), PLAN), np.zeros(len(seen.bots), MIND)
        self._kept, self._choices, self.roams = (self.minds[f] for f in ("kept", "choice", "roams"))
        match = World(seen.level).match
        if seen.team:
            match["teams"] = match["teams"][:, ::-1].copy()
        weights = np.zeros(1, WEIGHTS)
        for name in WEIGHTS.names or ():
            weights[name] = getattr(intel.params, name)
        known = intel.ours, intel.theirs, self.plans, intel.particles, intel.atlas.flows
        self._arena = new_arena(match, *known, weights)

    def decide(self, proposals: Mapping[int, Step], meter: Meter) -> dict[int, Step]:
        """The bots that get a new order, by their place in the team."""
        seen = self._intel.seen
        follow_plans(self.plans, self._intel.ours, TICK)
        for index, order in proposals.items():
            self._kept[index] = self.plans[index]
            write_plan(self.plans[index], order)
        self._arena.flags[:] = (
            (*seen.flag.position, seen.flag.position == seen.side.flag),
            (*seen.enemy_flag.position, seen.enemy_flag.position == seen.enemy_side.flag),
        )
        judge_all(self._arena, self._intel.atlas.ground, self.minds, seen.time, meter)
        decided = {}
        for index, choice in enumerate(self._choices.tolist()):
            if choice == Option.PROPOSAL:
                decided[index] = proposals[index]
            elif choice:
                label = Option(choice).name.lower()
                decided[index] = read_plan(self.plans[index], seen.bots[index].name, label)
        return decided
