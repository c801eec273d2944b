"""A training run: a network learns by self-play, is measured now and then, and at last is tested.

The run's own games are the measuring ones, against plain `mcts`. Self-play is kept nowhere: the
run's folder holds only the latest checkpoint and network.
"""

import concurrent.futures
import dataclasses
import importlib.util
import math
import os
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from botdojo.arena import stored_games
from botdojo.arena.experiments.duel import Duel
from botdojo.arena.experiments.sequential import closing_evidence, closing_test, run_closing_test
from botdojo.arena.records import Contender, Findings, GameRecord, Lesson, Milestone, Plan, Run
from botdojo.arena.report.counts import Counts
from botdojo.arena.report.summary import Report
from botdojo.arena.run.experiment import Experiment, Playing, RoundPlan
from botdojo.arena.run.inputs import RunInputs
from botdojo.arena.run.options import Progress
from botdojo.arena.store import Store, StoreError
from botdojo.core.errors import UserError
from botdojo.core.game import load
from botdojo.core.referee import Entrant
from botdojo.play.bots.params import varied
from botdojo.play.home import write_atomically
from botdojo.play.referees import AnyReferee

RIVAL = "mcts"
TEST_SECONDS = 0.02
"""A move, for both sides of the closing test."""

_TEST_GAMES = 400
_LEARN = "botdojo.learn"
"""Its modules are loaded by name, since they bring in Numba and JAX."""
_READ_WEIGHTS = "botdojo.rules.weights:read_weights"
_CHECKPOINT, _NETWORK = "checkpoint.safetensors", "network.safetensors"
_CHECKPOINT_SECONDS, _SHOW_SECONDS, _BATCH_SECONDS = 20, 1, 0.7
_MILESTONES, _MILESTONE_SECONDS, _MEASURING_SHARE = 12, 30, 0.05
_MEASURING_SECONDS = 0.003
"""A move, at a milestone."""
_STORED_LESSONS = 12
"""How often a position of a stored game is learnt from."""
_MOST_BATCH, _LOSS_POINTS = 20_000, 200


def check_lesson(
    runs: Sequence[int | str], nodes: int | None, width: int | None, output: str, games: int | None
) -> Lesson:
    """Refuse now what would otherwise fail at the end of an hour."""
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise UserError("Training needs JAX and Optax, the `train` extra: pip install '.[train]'")
    for name, value, low, high in (("nodes", nodes, 2, 100_000), ("width", width, 8, 1024)):
        if value is not None and not low <= value <= high:
            raise UserError(f"--{name} must be from {low} to {high:,}, not {value}.")
    if games is not None and games < 1:
        raise UserError(f"The test needs at least 1 game, not {games}.")
    path = Path(output or "net.safetensors").absolute()
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UserError(f"Cannot write the network to {path}.")
    if path.exists() and path.suffix != ".safetensors":
        raise UserError(f"{output} is there already, and is not named as a network: .safetensors")
    sources = []
    if runs:
        with Store() as store:
            sources = stored_games.with_replays(store, runs)
    return Lesson(sources, nodes, width, output, str(Path.cwd()), games or _TEST_GAMES)


def going_on_from(lesson: Lesson, rules: Any, net: str) -> Lesson:
    width = len(load(_READ_WEIGHTS)(rules, net)["first_bias"])
    if lesson.width not in (None, width):
        raise UserError(f"{net} has a width of {width}. Leave --width out to go on from it.")
    return msgspec.structs.replace(lesson, net=net, width=width)


def clock_for(rules: Any, seconds: float) -> float:
    """The `clock` parameter that gives a bot so long for a move."""
    return round(min(max(seconds / float(rules.TURN_SECONDS), 0.01), 0.85), 3)


class Training(Experiment):
    """As an experiment, it plays the games of one milestone."""

    name = "train"
    keep = "faults"
    ends_run = False
    quiet = True

    def __init__(self, run: Run, inputs: RunInputs, bots: Sequence[Entrant], until: float) -> None:
        super().__init__(run, inputs)
        self._bots, self._until, self._duel = bots, until, Duel(self.plan)
        self._findings, self._milestone = run.findings, run.findings.milestones[-1]
        self._leads: list[float] = []

    @classmethod
    def named_bots(cls, plan: Plan) -> list[Contender]:
        return []

    @classmethod
    def carry_out(cls, store: Store, run: Run, inputs: RunInputs, playing: Playing) -> None:
        lesson, network = run.plan.lesson, store.run_folder(run.id) / _NETWORK
        assert lesson is not None
        if (test := closing_test(store, run)) is None:
            _Learning(store, run, inputs, playing).learn()
            output = lesson.output or f"{Path(run.plan.game).stem}-{run.id}.safetensors"
            write_atomically(Path(lesson.folder, output), network.read_bytes())
            run.findings.output = output
        rival = run.plan.bots[1].entrant
        learnt = varied(rival, {"net": str(network)})
        name = learnt.name.replace(str(network), run.findings.output)
        learnt = dataclasses.replace(learnt, name=name)
        test = run_closing_test(
            store, run, test, inputs, playing, [learnt, rival], lesson.test_games
        )
        claim = {
            "better": f"The network beat plain {RIVAL}",
            "not better": f"The network is no better than plain {RIVAL}",
        }.get(test.findings.verdict or "", f"The network was not proved better than plain {RIVAL}")
        evidence = f"at equal time, {closing_evidence(test)}"
        run.findings.headline = f"{claim} {evidence}. {run.findings.caveats}".strip()
        run.finished = True
        store.save(run)
        (store.run_folder(run.id) / _CHECKPOINT).unlink(missing_ok=True)

    @classmethod
    def add_to_report(cls, report: Report, run: Run, counts: Counts) -> None:
        findings = run.findings
        report.breakdowns, report.lost, report.lost_seeds = [], [], 0  # Its network keeps changing.
        report.milestones, report.losses = findings.milestones, findings.losses
        report.confirmation, report.output = findings.confirmation, findings.output
        report.games = report.distinct = findings.learnt_games

    def plan_round(self, number: int, seats: int, played: Sequence[GameRecord]) -> RoundPlan | None:
        if number > self._milestone.first_round and time.monotonic() > self._until:
            return None
        return RoundPlan(self._duel.lineups(number, seats), self._bots)

    def learn(self, games: Sequence[GameRecord]) -> None:
        if games[0].round >= self._milestone.first_round and not any(g.result.void for g in games):
            self._leads += self._duel.leads(games)
            self._milestone.games += len(games)
            self._milestone.share = 0.5 + sum(self._leads) / len(self._leads)

    def findings(self) -> Findings:
        return self._findings

    def conclude(self, counts: Counts) -> Findings:
        return msgspec.structs.replace(self._findings)  # The caveats are for the closing test.


class _Learning:
    """Self-play on the executor, and gradient steps here, in place of one worker's self-play."""

    def __init__(self, store: Store, run: Run, inputs: RunInputs, playing: Playing) -> None:
        assert run.plan.lesson is not None
        self._store, self._run, self._inputs, self._playing = store, run, inputs, playing
        self._lesson, self._seconds = run.plan.lesson, run.plan.seconds or 0.0
        self._folder, self._rules = store.run_folder(run.id), stored_games.rules_of(inputs.referee)
        playing.show(Progress("Compiling self-play and the gradient steps"))
        os.environ.setdefault("NPROC", "1")  # JAX's threads would only take cores from self-play.
        make_trainer = load(f"{_LEARN}.trainer:Trainer")
        self._trainer = make_trainer(self._rules, self._lesson.width, run.plan.seed)
        self._resumed = self._restore()
        self._trainer.warm_up()
        self._rng = random.Random(f"{run.plan.seed} {self._trainer.totals.examples}")
        self._batch = 1
        self._ticked = self._shown = self._saved = time.monotonic()

    def learn(self) -> None:
        try:
            if self._lesson.sources and not self._resumed:
                self._learn_stored_games()
                self._save()
            if self._run.seconds < self._seconds:
                self._submit().result()  # Compiling is not part of the time.
                self._ticked = self._saved = time.monotonic()
            span = max(self._seconds / _MILESTONES, _MILESTONE_SECONDS)
            while self._run.seconds < self._seconds:
                self._self_play(min(self._run.seconds + span, self._seconds))
                if self._run.seconds + span / 2 < self._seconds:
                    self._measure(span * _MEASURING_SHARE)
        finally:
            if self._trainer.totals.fits and (self._resumed or not self._lesson.sources):
                self._save()
        self._save()

    def _restore(self) -> bool:
        if not (path := self._folder / _CHECKPOINT).exists():
            self._run.seconds = 0.0
            if self._lesson.net:
                net = Path(self._lesson.folder, self._lesson.net)
                self._trainer.start_from(load(_READ_WEIGHTS)(self._rules, net))
            return False
        try:
            self._trainer.restore(path.read_bytes())
        except ValueError as error:
            raise StoreError(f"{path} is damaged: {error}.") from None
        self._run.seconds, findings = self._trainer.totals.seconds, self._run.findings
        findings.losses = [point for point in findings.losses if point[0] <= self._run.seconds]
        return True

    def _learn_stored_games(self) -> None:
        trainer, examples_in = self._trainer, load(f"{_LEARN}.stored:examples_in")
        for game in stored_games.transcripts(self._store, self._lesson.sources):
            for number, transcript in enumerate(game):
                trainer.add(examples_in(self._rules, transcript), games=number == 0)
            self._tick()
        if not trainer.totals.examples:
            raise UserError("Those runs hold no move that the rules file knows.")
        fits = trainer.fits_for(_STORED_LESSONS)
        for fit in range(fits):
            trainer.fit(fit / fits, stored=True)
            self._tick()
        self._resumed = True

    def _self_play(self, until: float) -> None:
        trainer = self._trainer
        batches: dict[concurrent.futures.Future[Any], float] = {}
        while batches or self._run.seconds < until:
            while self._run.seconds < until and len(batches) < self._playing.executor.share:
                batches[self._submit()] = time.monotonic()
            ready, _ = concurrent.futures.wait(batches, _SHOW_SECONDS, "FIRST_COMPLETED")
            for future in ready:
                examples, games = future.result()
                pace = len(examples) * _BATCH_SECONDS / (time.monotonic() - batches.pop(future))
                self._batch = min(math.ceil(math.sqrt(pace * self._batch)), _MOST_BATCH)
                trainer.add(examples, games)
            while trainer.has_news or (ready and not trainer.totals.fits):
                trainer.fit(min(self._run.seconds / self._seconds, 1))
            self._tick()
            if time.monotonic() > self._saved + min(_CHECKPOINT_SECONDS, self._seconds / 4):
                self._save()

    def _submit(self) -> concurrent.futures.Future[Any]:
        order = (
            self._trainer.weights(),
            self._batch,
            self._lesson.nodes or self._trainer.nodes(),
            self._rng.getrandbits(63),
        )
        return self._playing.executor.call(_play_batch, self._inputs.referee, *order)

    def _measure(self, seconds: float) -> None:
        self._save()
        run, clock = self._run, clock_for(self._rules, _MEASURING_SECONDS)
        rival = dataclasses.replace(varied(run.plan.bots[1].entrant, {"clock": clock}), name=RIVAL)
        learnt = varied(rival, {"net": str(self._folder / _NETWORK)})
        bots = [dataclasses.replace(learnt, name=run.plan.bots[0].name), rival]
        for fixture in self._inputs.trials(run.plan, bots):
            self._playing.executor.prepare(self._inputs.referee, fixture)
        findings = run.findings
        findings.milestones.append(Milestone(run.seconds, self._store.rounds_begun(run.id)))
        self._playing.play(Training(run, self._inputs, bots, time.monotonic() + seconds))
        run.findings, self._ticked = findings, time.monotonic()

    def _tick(self) -> None:
        run, totals, now = self._run, self._trainer.totals, time.monotonic()
        run.seconds += now - self._ticked
        self._ticked, findings = now, run.findings
        if now < self._shown + _SHOW_SECONDS:
            return
        self._shown, findings.learnt_games = now, totals.games
        findings.headline = f"{totals.examples:,} positions"
        if totals.fits:
            findings.headline += f"; losses {totals.value_loss:.3f} and {totals.policy_loss:.3f}"
            last = findings.losses[-1][0] if findings.losses else 0.0
            if run.seconds > last + max(self._seconds, run.seconds / 4) / _LOSS_POINTS:
                findings.losses.append((run.seconds, totals.value_loss, totals.policy_loss))
        if measured := [milestone for milestone in findings.milestones if milestone.games]:
            findings.headline += f"; {measured[-1].share:.0%} against {RIVAL}"
        self._store.save(run)
        left = max(self._seconds - run.seconds, 0.0)
        total = round(totals.games * self._seconds / run.seconds) if left else None
        self._playing.show(Progress(findings.headline, run.id, totals.games, total, left))

    def _save(self) -> None:
        self._trainer.totals.seconds, self._saved = self._run.seconds, time.monotonic()
        self._run.findings.learnt_games = self._trainer.totals.games
        write_atomically(self._folder / _NETWORK, self._trainer.network_file())
        write_atomically(self._folder / _CHECKPOINT, self._trainer.checkpoint())
        self._store.save(self._run)


def _play_batch(referee: AnyReferee, weights: object, examples: int, nodes: int, seed: int) -> Any:
    self_play = load(f"{_LEARN}.selfplay:self_play")
    rules = stored_games.rules_of(referee)
    return self_play(rules, weights, examples=examples, nodes=nodes, seed=seed)
