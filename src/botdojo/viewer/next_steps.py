"""What to do after a run: the commands that end its page."""

import math
import shlex
from typing import NamedTuple

from botdojo.arena.kinds import experiment_of
from botdojo.arena.records import GameRecord, Run
from botdojo.arena.report.summary import Report
from botdojo.viewer.comparison import comparable_bots

_LONGER = 3


class Step(NamedTuple):
    purpose: str
    command: str


def command(*words: object) -> str:
    return shlex.join(["botdojo", *map(str, words)])


def next_steps(run: Run, report: Report) -> list[Step]:
    names = [bot.name for bot in run.plan.bots]
    if report.running:
        return []
    if not run.finished:
        return [Step("It has stopped. Go on with it", command("resume", run.plan.parent or run.id))]
    if report.output:
        return [_after_training(report)]
    if report.tuned:
        keep = _keep(report, report.tuned)
        check = command("test", report.game, report.tuned, names[0])
        return [Step("Test the changes together", check), keep] if report.techniques else [keep]
    if report.kind == "match" and len(names) == 2:
        ours = report.bots[0]
        if ours.low <= 0.5 <= ours.high and not (report.where or report.faulty):
            return [Step("Play until it is clear", command("test", report.game, *names))]
    return []


def compare_step(run: Run, game: GameRecord) -> Step | None:
    if experiment_of(run.plan.kind).imported:
        words = command("compare", run.id, "BOT", "--game", game.id)
        return Step("See where a bot of yours would have chosen otherwise", words)
    words = command("compare", run.id, "--game", game.id)
    step = Step("See where the other bot would have chosen otherwise", words)
    return step if comparable_bots(run.plan, game) else None


def _keep(report: Report, bot: str) -> Step:
    return Step(
        "Keep it under a name", command("add", report.game, bot, "--name", f"run{report.run}")
    )


def _after_training(report: Report) -> Step:
    trained = f"mcts:net={report.output}"
    if report.verdict == "better":
        return _keep(report, trained)
    if report.verdict == "not better":
        minutes = math.ceil(_LONGER * report.seconds / 60)
        return Step("Train for longer", command("train", report.game, "--time", f"{minutes}m"))
    return Step("Play until it is clear", command("test", report.game, trained, "mcts"))
