"""Where the enemy lies in wait: places that it has used, and those that we would use."""

from botdojo.core.jit import Array, Record, entry, kernel
from botdojo.core.records import record
from botdojo.games.ctf.bots.champion.units import is_watched
from botdojo.games.ctf.rules.basics import squared_distance

MAX_CAMPS = 48
CAMP = record(
    x="f8",
    y="f8",
    watched="i8",  # sectors
    habit="f8",  # the odds that it is manned, when we have not looked for long
    odds="f8",  # the odds now, leaving out an enemy that is known to be there
)
_PROVEN = 0.65
"""The odds of staying from which an enemy's place is taken for a camp."""
_SAME_CAMP = 1.5
_HABIT = 0.35
_MANNING_SECONDS = 15.0
_FORGETTING_SECONDS = 150.0


@entry
def update_camps(camps: Array, ours: Array, theirs: Array, tall: Array, elapsed: float) -> None:
    for camp in camps:
        if camp["habit"] > 0:
            camp["habit"] *= 1 - min(elapsed / _FORGETTING_SECONDS, 0.5)
            camp["odds"] += (camp["habit"] - camp["odds"]) * min(elapsed / _MANNING_SECONDS, 1.0)
            if is_watched(ours, tall, camp["x"], camp["y"]):
                camp["odds"] = 0.0
    for enemy in theirs:
        if enemy["posted"] >= _PROVEN and (enemy["narrow"] or enemy["age"] > 0):
            _note(camps, enemy)


@kernel
def _note(camps: Array, enemy: Record) -> None:
    chosen = 0
    for index in range(len(camps)):
        if squared_distance(enemy, camps[index]["x"], camps[index]["y"]) < _SAME_CAMP**2:
            chosen = index
            break
        if camps[index]["habit"] < camps[chosen]["habit"]:
            chosen = index
    camp = camps[chosen]
    camp["x"], camp["y"], camp["watched"] = enemy["x"], enemy["y"], enemy["watched"]
    camp["habit"], camp["odds"] = _HABIT, 0.0
