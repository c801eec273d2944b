"""What to do after a run: the commands that end its page."""

import shlex
from typing import NamedTuple

from botdojo.arena.records import Run
from botdojo.arena.report.summary import Report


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
    if report.tuned:
        keep = Step(
            "Keep it under a name",
            command("add", report.game, report.tuned, "--name", f"run{run.id}"),
        )
        check = command("test", report.game, report.tuned, names[0])
        return [Step("Test the changes together", check), keep] if report.techniques else [keep]
    if report.kind == "match" and len(names) == 2:
        ours = report.bots[0]
        if ours.low <= 0.5 <= ours.high and not report.where:
            return [Step("Play until it is clear", command("test", report.game, *names))]
    return []
