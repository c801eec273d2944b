"""Reading runs. Nothing here writes to the store or imports a game."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from botdojo.arena.kinds import experiment_of
from botdojo.arena.records import Contender, GameRecord, Plan, Run
from botdojo.arena.report.breakdowns import breakdowns
from botdojo.arena.report.counts import BotCounts, Counts, count
from botdojo.arena.report.summary import BotSummary, Example, Report
from botdojo.arena.report.where import GameFilter
from botdojo.arena.stats.intervals import elo, score
from botdojo.arena.stats.tally import Tally
from botdojo.arena.store import Store
from botdojo.core.errors import unknown
from botdojo.core.params import assignments


def runs(folder: Path | None = None) -> list[Run]:
    """Every run, newest first."""
    with Store(folder) as store:
        return store.runs()


def report(
    run: int | str = "last",
    *,
    where: Sequence[str] = (),
    by: Sequence[str] = (),
    bot: int | str = 0,
    folder: Path | None = None,
) -> Report:
    """A run's results so far, from the games that meet every condition in `where`.

    `bot`, a name or an index, is whose results are broken down; `by` names facts to split them by.
    """
    with Store(folder) as store:
        found = store.run(run)
        subject = find_bot(found.plan, bot)
        return _assemble(store, found, count(store, found, where, by, subject), subject, where)


def games(
    store: Store, run: Run, where: Sequence[str] = (), bot: int | str = 0
) -> Iterator[GameRecord]:
    """The games behind a report's numbers, in scheduled order."""
    game_filter = GameFilter(run.plan, find_bot(run.plan, bot))
    yield from game_filter.select(store.games(run.id), where)
    game_filter.check()


def find_bot(plan: Plan, bot: int | str) -> int:
    names = [contender.name for contender in plan.bots]
    if bot in names:
        return names.index(str(bot))
    if str(bot) in map(str, range(len(names))):
        return int(bot)
    raise unknown("bot", str(bot), names)


def play_command(plan: Plan, game: GameRecord) -> str:
    """The command that plays a game again, with the bots as they are now; if any can."""
    if experiment_of(plan.kind).imported:
        return ""
    variant = plan.variants[game.variant]
    seated = [player.bot for player in game.result.players]
    words = ["botdojo", "play", plan.game, *(seated or [plan.bots[b].name for b in game.bots])]
    if plan.seeded:
        words += ["--seed", str(game.result.seed)]
    if variant.map_word:
        words += ["--map", variant.map_word]
    if game.opening:
        words += [f"--opening={game.opening}"]
    for assignment in assignments(variant.settings):
        words += ["--set", assignment]
    return shlex.join(words + ["--strict-clock"] * plan.strict_clock)


def _assemble(store: Store, run: Run, counts: Counts, subject: int, where: Sequence[str]) -> Report:
    plan, findings, tally = run.plan, run.findings, counts.tally
    bots = [
        _summarise(contender, tally, index, counts.by_bot[index])
        for index, contender in enumerate(plan.bots)
    ]
    made = Report(
        run=run.id,
        kind=plan.kind,
        game=plan.game,
        seed=plan.seed,
        note=plan.note,
        finished=run.finished,
        running=store.is_running(run.id),
        seconds=run.seconds,
        games=counts.games,
        void=counts.void,
        distinct=counts.distinct,
        faulty=counts.faulty,
        replayed=counts.replayed,
        faults_decided=findings.faults_decided,
        paired=counts.paired if counts.games else plan.seeded,
        imported=experiment_of(plan.kind).imported,
        headline=findings.headline,
        bots=bots,
        subject=subject,
        where=list(where),
        breakdowns=breakdowns(plan, counts, subject, bots[subject].share),
        lost_seeds=counts.lost_seeds,
        lost=[_example(store, run, game) for game in counts.lost],
        faults=[_example(store, run, game, seat) for game, seat in counts.faults],
        voids=[_example(store, run, game) for game in counts.voids],
        facts=counts.facts.means(),
        verdict=findings.verdict,
        llr=findings.llr,
        curve=findings.curve,
    )
    experiment_of(plan.kind).add_to_report(made, run, counts)
    return made


def _summarise(contender: Contender, tally: Tally, index: int, own: BotCounts) -> BotSummary:
    result = score(tally.records[index])
    return BotSummary(
        **result.fields(),
        elo=elo(result.share),
        bot=contender.name,
        version=contender.version,
        retired=contender.retired,
        games=tally.games[index],
        faults=own.faults.total(),
        statuses=dict(own.faults),
        fault_losses=own.fault_losses,
        score=own.total_score / own.seats if own.seats else None,
        margin=own.margin.value,
        margin_error=own.margin.error,
        mean_rank=own.rank.value,
        mean_rank_error=own.rank.error,
        median_ms=own.median_ms,
        worst_ms=own.worst_ms,
        peak_mb=own.peak_mb,
        facts=own.facts.means(),
    )


def _example(store: Store, run: Run, game: GameRecord, seat: int | None = None) -> Example:
    replay = store.replay(run.id, game)
    example = Example(
        game=game.id,
        seed=game.result.seed,
        map=game.result.map,
        reason=game.result.void,
        replay=str(replay) if replay else None,
        command=play_command(run.plan, game),
    )
    if seat is not None:
        player = game.result.players[seat]
        example.bot, example.status = player.bot, player.status
        example.reason, example.stderr = player.reason, player.stderr
    return example
