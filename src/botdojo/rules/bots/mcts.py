"""The `mcts` bot: UCT where players take turns, and Smitsimax where they move at once."""

import functools
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from botdojo.core.jit import Array, Record, entry, next_meter
from botdojo.rules.bot import Observation, Program
from botdojo.rules.bots.evaluators import guidance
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
    network: ClassVar[Path | None] = None
    """What it plays with unless `net` names another."""

    def program(self) -> Program:
        net = self.params.net or self.network
        evaluator, context = guidance(self.rules, net, self.params.playouts)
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
