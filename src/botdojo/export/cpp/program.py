"""A whole bot as C++. Its loop of turns is itself a kernel, translated like any other."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np

from botdojo.core.budget import BUDGET, UNLIMITED, now_ns
from botdojo.core.errors import UserError
from botdojo.core.jit import Record, is_kernel, kernel, local
from botdojo.core.rng import new_rng
from botdojo.core.text import new_text, wait_for_input
from botdojo.export.cpp.library import send
from botdojo.export.cpp.source import Untranslatable
from botdojo.export.cpp.translator import Translator
from botdojo.rules.bot import KernelBot, Program
from botdojo.rules.contract import Rules

NS_A_SECOND = 1e9


class Clock(NamedTuple):
    """The contest's limits, in seconds."""

    first_turn: float
    later_turn: float


def translate_bot(bot: KernelBot, title: str) -> str:
    """The program may be given `params["nodes"]`, `rng["word"]` and a turn's seconds."""
    if numba.config.DISABLE_JIT:
        raise UserError("Unset NUMBA_DISABLE_JIT: an export takes its types from Numba.")
    rules, program = bot.rules, bot.program()
    if not (is_kernel(program.think) and is_kernel(program.setup or program.think)):
        raise UserError("A Program's `think` and `setup` need @entry above them.")
    turn = np.zeros(1, rules.TURN)[0]
    turn["rng"] = new_rng(bot.seed)
    values = {
        "memory": program.memory,
        "params": bot.params.record()[0],
        "turn": turn,
        "input": new_text(),
        "reply": new_text(),
        "clock": Clock(float(rules.FIRST_TURN_SECONDS), float(rules.TURN_SECONDS)),
    }
    translator = Translator()
    try:
        kinds = (*map(numba.typeof, values.values()), numba.int64)
        name = translator.function(_player(rules, program), kinds).name
        held = {key: f"bot::{translator.constants.variable(v, key)}" for key, v in values.items()}
    except Untranslatable as reason:
        raise UserError(
            f"The memory of {type(bot).__name__} cannot be exported. {reason}"
        ) from None
    main = [
        "bot::i64 started = bot::now_ns();",
        "bot::start_up();",
        "if (argc == 4) {  // Nodes a turn (0: by the clock), a random word, seconds a turn.",
        f"    {held['params']}.nodes = atoll(argv[1]);",
        f"    {held['turn']}.rng.word = strtoull(argv[2], nullptr, 10);",
        f"    {held['clock']} = {{atof(argv[3]), atof(argv[3])}};",
        "}",
        f"bot::{name}({', '.join(held.values())}, started);",
    ]
    return translator.file([title, "Translated from Python by botdojo."], main)


def _player(rules: Rules, program: Program) -> Callable[..., None]:
    think, setup = program.think, program.setup

    @kernel
    def play(
        memory: Any,
        params: Record,
        turn: Record,
        text: Record,
        reply: Record,
        clock: Clock,
        started: int,
    ) -> None:
        """Answer each turn's input, until there is no more."""
        if setup is not None:
            setup(memory, params)
        seconds = clock.first_turn * params["clock"] - (now_ns() - started) / NS_A_SECOND
        while True:
            wait_for_input(text)
            budget = local(BUDGET)
            budget["nodes"], budget["deadline"] = params["nodes"], UNLIMITED
            if not params["nodes"]:
                budget["nodes"] = UNLIMITED
                budget["deadline"] = now_ns() + int(seconds * NS_A_SECOND)
            rules.read_turn(text, turn)
            think(memory, params, turn, budget)
            rules.write_turn(reply, turn)
            send(reply)
            seconds = clock.later_turn * params["clock"]

    return play
