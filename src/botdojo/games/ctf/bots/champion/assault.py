"""Going in together. A lone runner dies to a defender for nothing; two kill it, and one goes on."""

import math
from collections.abc import Sequence

from botdojo.core.jit import Array
from botdojo.games.ctf.bots.champion.intel import Intel
from botdojo.games.ctf.constants import FIRING_RANGE
from botdojo.games.ctf.protocol import BotInfo

RALLY_DISTANCE = 22.0
"""Runners gather this far from the flag, along their way."""
_GATHERED = RALLY_DISTANCE + 4
_TOGETHER = 5.0
_FRESH_GRAVES = 0.5
_FRONT = 0.5
"""The most that a cell of the direct approach adds to the way, for each metre that it is from the
flag. On open ground that is 60 degrees to each side."""
_FRONT_TOLL = 4.0


class Assault:
    def __init__(self, intel: Intel) -> None:
        self._intel = intel
        self._runners: Sequence[BotInfo] = ()
        self._wanted = 1
        self._waiting_since: float | None = None
        self._under_way = False

    def update(self, runners: Sequence[BotInfo]) -> None:
        intel, self._runners = self._intel, runners
        self._wanted = (
            intel.params.group if intel.params.group_assault and self._is_defended() else 1
        )
        gathered = sum(map(self.has_gathered, runners))
        if not gathered:
            self._waiting_since, self._under_way = None, False
            return
        if self._waiting_since is None:
            self._waiting_since = intel.seen.time
        impatient = intel.seen.time - self._waiting_since > intel.params.patience
        self._under_way |= gathered >= min(self._wanted, len(runners)) or impatient

    def has_gathered(self, bot: BotInfo) -> bool:
        return (
            self._intel.atlas.distance(bot.position, self._intel.seen.enemy_flag.position)
            < _GATHERED
        )

    def must_wait(self, bot: BotInfo) -> bool:
        if self._under_way and self.has_gathered(bot):
            return False
        company = sum(
            math.dist(bot.position, other.position) < _TOGETHER for other in self._runners
        )
        return self._wanted > 1 and company < self._wanted

    def detour_tolls(self) -> Array | float:
        """What keeps a group off the approach from our base, which is where defenders look."""
        intel, atlas = self._intel, self._intel.atlas
        if not intel.params.roundabout or self._wanted == 1:
            return 0.0
        flag = atlas.cell(intel.seen.enemy_flag.position)
        to_flag, from_base = (
            atlas.distances(flag),
            atlas.distances(atlas.cell(atlas.ours.base_centre)),
        )
        direct = from_base + (1 - _FRONT) * to_flag < from_base[flag]
        return _FRONT_TOLL * (direct & (to_flag < FIRING_RANGE))

    def _is_defended(self) -> bool:
        intel = self._intel
        flag, enemies = intel.seen.enemy_flag.position, intel.seen.enemies
        if any(math.dist(enemies[i].position, flag) < FIRING_RANGE for i in intel.posted_enemies()):
            return True
        return bool(intel.graves[intel.atlas.within(flag, FIRING_RANGE)].max() > _FRESH_GRAVES)
