"""Games that were played elsewhere, kept as a run so that every command can read them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from botdojo.arena.experiments.match import Match
from botdojo.arena.records import Contender, Findings, GameRecord, Plan, Run, Variant
from botdojo.arena.report.summary import Report
from botdojo.arena.reports import report
from botdojo.arena.run.experiment import Playing
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.store import Store
from botdojo.core.errors import UserError
from botdojo.core.referee import Outcome, Referee
from botdojo.play.process.worker import Worker
from botdojo.play.referees import find_referee

MAX_FILES = 10_000


class Imported(Match):
    name = "import"
    imported = True

    @classmethod
    def carry_out(cls, store: Store, run: Run, inputs: RunInputs, playing: Playing) -> None:
        raise UserError(
            f"Run {run.id} was imported, so it has no games to play. Import them again."
        )


class PartlyImported(UserError):
    """Some files were refused. The others are stored, in `report`."""

    def __init__(self, refusals: Sequence[str], made: Report) -> None:
        stored = f"The other files are stored, as run {made.run}."
        super().__init__("\n".join([*refusals, stored]))
        self.report = made


def import_games(game: str, *files: str | Path) -> Report:
    """Store games that were downloaded from a contest's ladder, as one run."""
    if not 0 < len(files) <= MAX_FILES:
        raise UserError(f"Name from 1 to {MAX_FILES:,} files.")
    referee, outcomes, refusals = find_referee(game), [], []
    with Worker() as worker:
        for file in dict.fromkeys(map(Path, files)):
            try:
                outcomes.append(worker.call(_import, referee, file))
            except UserError as error:
                refusals.append(str(error))
    if not outcomes:
        raise UserError("\n".join(refusals))
    made = report(_store(outcomes, RunInputs(referee, [])))
    if refusals:
        raise PartlyImported(refusals, made)
    return made


def _import(referee: Referee, path: Path) -> Outcome:
    if not path.is_file():
        raise UserError(f"There is no file {str(path)!r}.")
    replay = referee.import_game(path)
    names = [player.bot for player in replay.result.players]
    for seat, player in enumerate(replay.result.players):
        if names.count(player.bot) > 1:  # A bot cannot be compared with itself.
            player.bot += f" (seat {seat})"
    return Outcome(replay.result, replay.to_bytes())


def _store(outcomes: Sequence[Outcome], inputs: RunInputs) -> int:
    lineups = [[player.bot for player in outcome.result.players] for outcome in outcomes]
    everyone = [name for lineup in lineups for name in lineup]
    # Most likely, whoever is in most games is the user: reports are from the first bot's side.
    names = [name for name, _ in Counter(everyone).most_common()]
    counts = sorted(set(map(len, lineups)))
    plan = Plan(
        kind=Imported.name,
        game=inputs.referee.name,
        bots=list(map(Contender, names)),
        seed=outcomes[0].result.seed,
        variants=list(map(Variant, counts)),
        games=len(outcomes),
        keep="all",
    )
    with Store(write=True) as store:
        run = store.create(plan, inputs)
        for number, (outcome, lineup) in enumerate(zip(outcomes, lineups, strict=True)):
            bots = tuple(map(names.index, lineup))
            record = GameRecord(number, 0, counts.index(len(bots)), bots, outcome.result)
            store.add_game(run, record, outcome.replay)
        run.findings = Findings(headline=f"Games from the ladder: {len(outcomes):,}.")
        run.finished = True
        store.save(run)
    return run.id
