"""A report on the terminal."""

import shlex
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from botdojo.cli.output import add_row, console, say, suggest_next, table
from botdojo.cli.progress import duration
from botdojo.core.params import show

if TYPE_CHECKING:
    from botdojo.arena.report.summary import BotSummary, Example, Report, Row, Technique
    from botdojo.arena.stats.intervals import Score

_BRIEF_EXAMPLES = 3
_STDERR_LINES = 8
_WIDEST_CROSS_TABLE = 20


def show_report(report: Report, *, full: bool = False) -> None:
    """The result and whatever went wrong; with `full`, the breakdowns, facts and lost seeds too."""
    _heading(report)
    if report.ratings:
        _ratings(report)
    elif report.techniques:
        _techniques(report)
    elif report.effects:
        _effects(report)
    elif report.kind == "train":
        _milestones(report)
    else:
        _bots(report)
    if full:
        _breakdowns(report)
        _facts(report)
        _lost_seeds(report)
    _troubles(report, None if full else _BRIEF_EXAMPLES)
    if report.llr_bounds and report.verdict != "undecided":
        say(
            f"LLR {report.llr:+.2f}. Tests stop on streaks, so shares flatter the leader.",
            "dim",
        )
    if report.headline:
        say(("The whole run: " if report.where else "") + report.headline, "bold")
    if report.output:
        say(f"Play it as {shlex.quote(f'mcts:net={report.output}')}")
    if report.written:
        say(f"Wrote the values into {', '.join(report.written)}.")
    elif report.tuned:
        say(f"Ready to paste: {shlex.quote(report.tuned)}")


def suggest_after(report: Report, *, full: bool = False) -> None:
    if not report.finished and not report.running:
        suggest_next("Go on with it", "resume", report.run)
    elif full or report.kind in ("tune", "train"):
        suggest_next("Explore it", "view", report.run)
    else:
        suggest_next("Look closer", "report", report.run)


def _heading(report: Report) -> None:
    words = [f"Run {report.run}: {report.kind}", report.game, f"{report.games:,} games"]
    words += [f"{report.distinct:,} distinct"] * (report.distinct < report.games)
    words += [f"{report.void:,} void"] * bool(report.void)
    words += [f"where {condition}" for condition in report.where]
    words += [] if report.imported else [f"seed {report.seed}", duration(report.seconds)]
    words += [] if report.finished else ["running" if report.running else "stopped"]
    say(", ".join(words) + (f". {report.note}" if report.note else ""))
    if not (report.paired or report.imported):
        say("The referee does not honour the seed, so these games are not paired.", "yellow")


def _interval(result: Score | Technique) -> str:
    return f"{result.low * 100:.1f}-{result.high:.1%}"


def _record(result: BotSummary | Row) -> tuple[object, ...]:
    figures = (f"{result.share:.1%}", _interval(result)) if result.results else ("", "")
    return result.wins, result.draws, result.losses, *figures


def _times(bot: BotSummary) -> str:
    return "" if bot.median_ms is None else f"{bot.median_ms:.1f}/{bot.worst_ms:.1f}"


def _bots(report: Report) -> None:
    timed = any(bot.median_ms is not None for bot in report.bots)
    headings = ["Bot", "Won", "Drew", "Lost", "Share", "95% interval", "Faults"]
    weighed = any(bot.peak_mb for bot in report.bots)
    made = table(*headings, *["Turn ms:\nmedian/worst"] * timed, *["Peak\nMB"] * weighed)
    for bot in report.bots:
        costs = [_times(bot)] * timed + [f"{bot.peak_mb:,.0f}" if bot.peak_mb else ""] * weighed
        add_row(made, bot.bot, *_record(bot), bot.faults, *costs)
    console().print(made)
    _margins(report)


def _margins(report: Report) -> None:
    if all(bot.margin is None for bot in report.bots):
        return
    say("With more than two players, each opponent in a game is one win, draw or loss.", "dim")
    made = table("Bot", "Mean rank", "Mean score", "Over its opponents' mean")
    for bot in report.bots:
        if bot.margin is not None:
            rank = f"{bot.mean_rank:.2f}{_give_or_take(bot.mean_rank_error)}"
            margin = f"{bot.margin:+.2f}{_give_or_take(bot.margin_error)}"
            add_row(made, bot.bot, rank, f"{bot.score:.2f}", margin)
    console().print(made)


def _give_or_take(error: float | None) -> str:
    return "" if error is None else f" ± {error:.2f}"


def _milestones(report: Report) -> None:
    if measured := [milestone for milestone in report.milestones if milestone.games]:
        made = table("After", "Quick games", "Share against mcts")
        for milestone in measured:
            add_row(made, duration(milestone.seconds), milestone.games, f"{milestone.share:.0%}")
        console().print(made)


def _ratings(report: Report) -> None:
    made = table("#", "Bot", "Elo", "95% interval", "Games", "Share", "Faults", left=2)
    for place, rating in enumerate(report.ratings, 1):
        bot = report.bots[rating.index]
        name = bot.bot + " (retired)" * bot.retired
        figures = (f"{rating.rating:+.0f}", f"{rating.low:+.0f} to {rating.high:+.0f}")
        shown = (*figures, bot.games, f"{bot.share:.1%}") if bot.results else ("", "", 0, "")
        add_row(made, place, name, *shown, bot.faults)
    console().print(made)
    best = [rating.index for rating in report.ratings[:_WIDEST_CROSS_TABLE]]
    cross = table("#", "Share against", *(f"#{n + 1}" for n in range(len(best))), left=2)
    for place, row in enumerate(best, 1):
        cells = (report.cross[row][column] for column in best)
        shares = (f"{c.share:.0%}" if c.results else "" for c in cells)
        add_row(cross, place, report.bots[row].bot, *shares)
    console().print(cross)
    _margins(report)


def _techniques(report: Report) -> None:
    figures = "Worth, points", "On against off", "Joint 95% interval"
    made = table("Switch", "Now", "Advice", *figures, "Games", left=3)
    for one in report.techniques:
        worth = f"{(one.share - 0.5) * 100:+.1f}", f"{one.share:.1%}", _interval(one)
        shown = worth if one.games else ("", "", "")
        add_row(made, one.name, show(one.on), one.advice, *shown, one.games)
    console().print(made)


def _effects(report: Report) -> None:
    made = table("Parameter", "Start", "Candidate", "Estimated gain, points")
    for effect in report.effects:
        add_row(made, effect.name, show(effect.start), show(effect.best), effect.gain_text)
    console().print(made)


def _breakdowns(report: Report) -> None:
    for breakdown in report.breakdowns:
        title = f"{report.bots[report.subject].bot} by {breakdown.by}"
        made = table(breakdown.by, "Won", "Drew", "Lost", "Share", "Joint 95% interval", "")
        for row in breakdown.rows:
            add_row(made, row.label, *_record(row), "stands out" * row.stands_out)
        say(title, "bold")
        console().print(made)


def _facts(report: Report) -> None:
    sources = [("the game", report.facts), *((bot.bot, bot.facts) for bot in report.bots)]
    made = table("Fact", "About", "Mean", left=2)
    for source, facts in sources:
        for key, mean in facts.items():
            add_row(made, key, source, f"{mean:.6g}")
    if made.row_count:
        console().print(made)


def _lost_seeds(report: Report) -> None:
    if report.lost_seeds:
        name = report.bots[report.subject].bot
        say(f"Seeds that {name} lost from every seat: {report.lost_seeds:,}", "bold")
        for example in report.lost:
            say(f"  {example.command}" + (f"  # kept: {example.replay}" if example.replay else ""))
        say()


def _troubles(report: Report, most: int | None) -> None:
    for bot in report.bots:
        if bot.faults:
            kinds = ", ".join(f"{count:,} {status}" for status, count in bot.statuses.items())
            say(f"Faults of {bot.bot}: {kinds}", "yellow")
    _examples(report.faults[:most])
    if report.replayed:
        say(
            f"Played again, as a bot had failed while waiting for a core: {report.replayed:,}",
            "yellow",
        )
    if report.void:
        say(f"Void games, which are taken to have gone either way: {report.void:,}", "yellow")
    _examples(report.voids[:most])


def _examples(examples: Sequence[Example]) -> None:
    shown = set()
    for example in examples:
        culprit = f"{example.bot}: {example.status}, " if example.bot else ""
        say(textwrap.indent(f"Seed {example.seed}: {culprit}{example.reason}", "  "))
        if example.stderr and example.stderr not in shown:
            shown.add(example.stderr)
            last = "\n".join(example.stderr.splitlines()[-_STDERR_LINES:])
            say(textwrap.indent(last, "    | "), "dim")
        watch = example.replay and shlex.join(["botdojo", "view", example.replay])
        say(f"    {watch or example.command}", "dim")
    if examples:
        say()
