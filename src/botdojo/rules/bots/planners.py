"""The `beam` and `evolution` bots, which plan their own moves and leave the rivals' to `solo`."""

import functools
from typing import Any, NamedTuple

import numpy as np

from botdojo.core.budget import UNLIMITED
from botdojo.core.jit import Array, Record, entry, kernel, local, next_meter
from botdojo.core.records import record, wide
from botdojo.core.rng import mix
from botdojo.rules.bot import Observation, Program
from botdojo.rules.bots.overlays import Choice, SearchBot
from botdojo.rules.bots.solo import solo
from botdojo.rules.contract import Rules
from botdojo.rules.params import BeamParams, EvolutionParams
from botdojo.search.beam import Beam, beam_search, new_beam
from botdojo.search.evolution import GENE, Breeding, Population, evolve, new_population, roll
from botdojo.search.nodes import copy_record, node_type

_BEAM_BYTES = 1 << 28
"""A beam is narrowed to fit in this."""
_WIDENING = 4
_HASTE = 1e-3
"""How much more a result counts for each decision by which it comes sooner."""
_PLAN = record(length="i8", value="f8")


class Memory(NamedTuple):
    search: Any
    moves: Array
    """The best plan's decisions."""
    plan: Record
    genes: Array
    """For evolution, what is left of the last plan."""


class _Planner(SearchBot):
    def _program(self, think: Any, search: Beam | Population) -> Program:
        decisions = self.params.depth * self.rules.UNITS
        moves, genes = np.zeros(decisions, np.int64), np.zeros((1, decisions), GENE)
        return Program(think, Memory(search, moves, np.zeros(1, _PLAN)[0], genes))

    def explain(self, observation: Observation) -> None:
        _, moves, plan, _ = self.memory
        units = [u for u in self.rules.units_of(observation.player) if self.turn["moves"][u] >= 0]
        for unit in units:
            self.draw_choices(observation, unit, [Choice(self.turn["moves"][unit], plan["value"])])
        if self.rules.SIMULTANEOUS or self.rules.ALL_UNITS == 1:
            line = moves[: plan["length"]].tolist()
            self.draw_lines(observation, {u: line[at :: len(units)] for at, u in enumerate(units)})


class BeamSearch(_Planner):
    Params = BeamParams

    def program(self) -> Program:
        rules = self.rules
        node = node_type(position=solo(rules).POSITION)
        width = min(self.params.width, max(1, _BEAM_BYTES // (2 * rules.MOVES * node.itemsize)))
        depth = self.params.depth * rules.UNITS
        beam = new_beam(node, width=width, depth=depth, branching=rules.MOVES)
        return self._program(_think_by_beam(rules), beam)


class Evolution(_Planner):
    Params = EvolutionParams

    def program(self) -> Program:
        rules, params = self.rules, self.params
        genes = params.depth * rules.UNITS
        population = new_population(
            solo(rules).POSITION, size=params.population, genes=genes, seed=0
        )
        return self._program(_think_by_evolution(rules), population)


@functools.cache
def _following(rules: Rules) -> Any:
    _, _, options, decide = solo(rules)

    @kernel
    def take(position: Record, wish: int, rng: Record) -> int:
        """Decide on a move or, if that is no candidate, on the one that its number picks."""
        moves = local(rules.MOVE_LIST)["moves"]
        count = options(position, moves)
        if not count:
            return -1
        move = moves[wish % count]
        for index in range(count):
            move = wish if moves[index] == wish else move
        decide(position, move, rng)
        return wide(move)

    @kernel
    def play_first_step(memory: Memory, position: Record, turn: Record) -> None:
        """Give each unit its move of the plan. `position` is the turn's own."""
        for decision in range(rules.UNITS):
            unit = position["unit"]
            if unit >= 0 and turn["moves"][unit] < 0:
                turn["moves"][unit] = take(position, memory.moves[decision], turn["rng"])
                if position["unit"] <= unit:
                    return

    return take, play_first_step


@functools.cache
def _think_by_beam(rules: Rules) -> Any:
    (_, begin, options, decide), (_, play_first_step) = solo(rules), _following(rules)

    @kernel
    def expand(rng: Record, parent: Record, nodes: Array, end: int) -> int:
        moves = local(rules.MOVE_LIST)["moves"]
        count = options(parent["position"], moves)
        if not count:  # A finished game stays in the beam.
            copy_record(nodes[end], parent)
            nodes[end]["score"] += _HASTE * (1 if parent["score"] > 0 else -1)
            return end + 1
        for index in range(count):
            child = nodes[end + index]
            copy_record(child, parent)
            position, child["move"] = child["position"], moves[index]
            decide(position, moves[index], rng)
            child["score"] = rules.value(position["state"], position["player"])
            child["key"] = rules.key(position["state"])
            if position["unit"] > parent["position"]["unit"]:  # The state has not changed yet.
                child["key"] = mix(parent["key"] + np.uint64(moves[index] + 1))
        return end + count

    @entry
    def think(memory: Memory, params: Record, turn: Record, budget: Record) -> None:
        """Ever wider beams, for as long as the budget lasts."""
        beam, meter, plan = memory.search, next_meter(budget, 1.0, 1), memory.plan
        begin(beam.root[0]["position"], turn)
        depth, pace, plan["length"] = len(beam.plan), 1, 0
        while pace < UNLIMITED // _WIDENING:
            before = meter["spent"]
            length, finished = beam_search(expand, turn["rng"], beam, depth, 1.0, pace, meter)
            if finished or not plan["length"]:
                plan["length"], plan["value"] = length, beam.best[0]["score"]
                for decision in range(length):
                    memory.moves[decision] = beam.plan[decision]
            if not finished or meter["spent"] - before < pace // _WIDENING:
                break
            pace = _WIDENING * max(pace, meter["spent"] - before)
        play_first_step(memory, beam.root[0]["position"], turn)

    return think


@functools.cache
def _think_by_evolution(rules: Rules) -> Any:
    (position_type, begin, _, _), (take, play_first_step) = solo(rules), _following(rules)

    @kernel
    def step(rng: Record, position: Record, action: int, time: int) -> None:
        take(position, wide(action), rng)

    @kernel
    def value(rng: Record, position: Record) -> float:
        return rules.value(position["state"], position["player"])

    @entry
    def think(memory: Memory, params: Record, turn: Record, budget: Record) -> None:
        population, genes, start = memory.search, memory.genes, local(position_type)
        depth, meter, rng = len(memory.moves), next_meter(budget, 1.0, 1), turn["rng"]
        begin(start, turn)
        population.random[0]["word"] = mix(rng["word"])
        for gene in range(depth):
            genes[0, gene]["repeats"] = max(1, genes[0, gene]["repeats"])
        breeding = Breeding(depth, rules.MOVES, params["random_share"], True)
        best = evolve(step, value, rng, start, genes, population, breeding, meter)
        memory.plan["length"], memory.plan["value"] = depth, population.values[best]
        for decision in range(depth):
            copy_record(genes[0, decision], population.plans[best, decision])
        for decision in range(depth):
            memory.moves[decision] = population.plans[best, 0]["action"]
            roll(population.plans[best])
        play_first_step(memory, start, turn)
        for unit in range(rules.ALL_UNITS):
            if turn["moves"][unit] >= 0:
                roll(genes[0])

    return think
