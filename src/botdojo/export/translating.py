"""Exporting a bot whose turn is kernels: translate it, build it, and prove it the same."""

import tempfile
from pathlib import Path

from botdojo.core.errors import UserError
from botdojo.core.referee import Entrant
from botdojo.core.registry import find_game
from botdojo.export import kaggle, proof, toolchain
from botdojo.export.cpp.program import translate_bot
from botdojo.export.submission import Submission, characters, fitted
from botdojo.play.bots.params import start_params
from botdojo.play.serve import loaded
from botdojo.rules.bot import KernelBot


def translate(game_name: str, entrant: Entrant, site: str, name: str, turns: int) -> Submission:
    """`name` is that of the file to be written."""
    game = find_game(game_name)
    with loaded(game, entrant) as kind, tempfile.TemporaryDirectory() as folder:
        if not issubclass(kind, KernelBot):
            raise UserError(
                f"The turn of {entrant.name} is plain Python that needs botdojo. What exports is a "
                "KernelBot, or a program that imports nothing of botdojo. See docs/export.md."
            )
        bot = kind.create(**(params := start_params(entrant)))  # type: ignore[arg-type]
        params["nodes"] = bot.params.nodes or proof.NODES

        def recorded() -> list[proof.Transcript]:
            return proof.record_games(game, lambda seed: kind.create(seed=seed, **params), turns)  # type: ignore[arg-type]

        title = f"{kind.__name__}, a bot for {Path(game.name.removesuffix('/rules.py')).stem}."
        source = Path(folder, "bot.cpp")
        if site == "kaggle":
            agent = kaggle.Agent(bot, name)
            source.write_text(translate_bot(bot, title), "utf-8")
            return agent.submission(source, recorded)
        whole = translate_bot(bot, title)
        text, notes = fitted(lambda shrink: shrink(whole, "cpp"))
        source.write_text(text, "utf-8")
        verified = 0
        if compiler := toolchain.cpp_compiler():
            verified = proof.check_replies([str(toolchain.build(compiler, source))], recorded())
            notes.append(proof.claim(verified))
        else:
            notes.append(toolchain.NO_COMPILER)
        return Submission(text.encode(), characters(text), verified, notes)
