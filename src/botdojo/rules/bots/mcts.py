"""The `mcts` bot: UCT where players take turns, and Smitsimax where they move at once."""

import functools
from typing import Any, NamedTuple

from botdojo.core.jit import Array, Record, entry, inlined, kernel, next_meter
from botdojo.rules.bot import Observation, Program
from botdojo.rules.bots.overlays import Choice, SearchBot
from botdojo.rules.contract import Rules
from botdojo.rules.params import MctsParams
from botdojo.search.model import Evaluator
from botdojo.search.smitsimax import smitsimax
from botdojo.search.tree import Tree, TreeSearch, new_tree
from botdojo.search.uct import uct

_CLOCK_STRIDE = 4
_LINE_VISITS = 5
"""The best line is drawn as far as its moves had so many visits."""


class Memory(NamedTuple):
    tree: Tree
    context: Any
    """The evaluator's."""


class Mcts(SearchBot):
    Params = MctsParams

    def program(self) -> Program:
        evaluator, context = playout_evaluator(self.rules), self.params.playouts
        return Program(_think(self.rules, evaluator), Memory(new_tree(self.rules), context))

    def explain(self, observation: Observation) -> None:
        rules, nodes = self.rules, self.memory.tree.nodes
        own = [unit for unit in rules.units_of(observation.player) if nodes[unit]["count"]]
        for unit in own:
            tried = [child for child in self._children(nodes[unit]) if child["visits"]]
            choices = [Choice(c["move"], c["mean"], c["visits"], c["proven"]) for c in tried]
            self.draw_choices(observation, unit, choices)
        units = range(rules.ALL_UNITS) if rules.SIMULTANEOUS else own
        self.draw_lines(observation, {unit: self._line(unit) for unit in units})

    def _children(self, node: Record) -> Array:
        return self.memory.tree.nodes[node["first"] : node["first"] + node["count"]]

    def _line(self, unit: int) -> list[int]:
        """The move played, and then the most visited, up to any chance."""
        line: list[int] = []
        children = self._children(self.memory.tree.nodes[unit])
        if (played := children[children["move"] == self.turn["moves"][unit]]).size:
            children = played
        while children.size and (not line or children["visits"].max() >= _LINE_VISITS):
            best = children[children["visits"].argmax()]
            line.append(int(best["move"]))
            children = self._children(best)
        return line[:1] if self.rules.CHANCE and not self.rules.SIMULTANEOUS else line


@functools.cache
def tree_search(rules: Rules, evaluator: Evaluator) -> TreeSearch:
    return (smitsimax if rules.SIMULTANEOUS else uct)(rules, evaluator)


@functools.cache
def _think(rules: Rules, evaluator: Evaluator) -> Any:
    begin, run, choose = tree_search(rules, evaluator)

    @entry
    def think(memory: Memory, params: Record, turn: Record, budget: Record) -> None:
        tree, rng = memory.tree, turn["rng"]
        begin(tree, memory.context, params, turn["state"], rng)
        run(tree, memory.context, params, rng, next_meter(budget, 1.0, _CLOCK_STRIDE))
        for unit in range(turn["player"] * rules.UNITS, (turn["player"] + 1) * rules.UNITS):
            turn["moves"][unit] = choose(tree, unit, rng)

    return think


@functools.cache
def playout_evaluator(rules: Rules) -> Evaluator:
    """A rules file's own playout, evaluation and priors. The context is the playout's share."""

    @inlined
    def values(share: float, state: Record, rng: Record, values: Array) -> None:
        players = rules.players(state)
        for player in range(players):
            values[player] = (1 - share) * rules.value(state, player) if share < 1 else 0.0
        if share > 0:
            rules.playout(state, rng)
            for player in range(players):
                values[player] += share * rules.value(state, player)

    @kernel
    def priors(
        share: float, state: Record, unit: int, moves: Array, count: int, priors: Array
    ) -> None:
        for index in range(count):
            priors[index] = rules.prior(state, unit, moves[index])  # type: ignore[misc]

    return Evaluator(values, priors if rules.prior else None)
