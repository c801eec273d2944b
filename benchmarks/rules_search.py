"""The search bots of `connect4` and `uttt`, beside their peers. Times are CPU times.

    python benchmarks/rules_search.py playouts --peer CMD
    python benchmarks/rules_search.py openspiel GAME [--games 40]
    python benchmarks/rules_search.py solve FILE... [--peer CMD]
    python benchmarks/rules_search.py mistakes FILE... [--bots mcts champion] [--ms 20]

- `playouts`: the second move of `uttt`, after the centre. The peer speaks CodinGame's protocol, and
  ends its reply with its count of playouts. Linux only.
- `openspiel`: playouts a second from the first position, and a match at 100 ms a move, under
  OpenSpiel's rules. Where those make the choice of a board a move, it gets 100 ms for that too.
- `solve`: `alphabeta` finds the result of each position in Pascal Pons's test files. The peer reads
  their moves on stdin, a position a line, and prints each with its score.
- `mistakes`: how often a bot's move gives up the win or draw that a position holds. The peer is
  run as for `solve`, on the position after the move. The bots get the nodes that fit in `--ms`.
"""

import argparse
import functools
import random
import resource
import shlex
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np

from botdojo.core.budget import Budget
from botdojo.core.game import load
from botdojo.core.params import split_assignments
from botdojo.core.registry import find_game
from botdojo.rules import load_rules
from botdojo.rules.bot import KernelBot, Observation, first_observation

CENTRE, PLAYOUTS, REPEATS = 40, 100_000, 15
MOVE_SECONDS = 0.1


def new_bot(game: str, name: str, seed: int = 0) -> KernelBot:
    name, _, params = name.partition(":")
    kind = load(find_game(game).bots[name].path)
    values = split_assignments(filter(None, params.split(",")))
    kind.warm_up_with(**values)
    return kind.create(seed=seed, **values)


def play(now: Observation, move: int) -> Observation:
    return Observation(now.rules, now.after({now.player: move}).state, 1 - now.player)


def nodes_a_second(bot: KernelBot, now: Observation, nodes: int = PLAYOUTS) -> float:
    budget, began = Budget(nodes=nodes), time.thread_time()
    bot.act(now, budget)
    return sum(budget.counts) / (time.thread_time() - began)


def playouts(peer: str) -> None:
    def cpu_seconds(pid: int) -> float:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9

    now, ours, theirs = play(first_observation(load_rules("uttt")), CENTRE), [], []
    for seed in range(REPEATS):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(shlex.split(peer), text=True, **pipes) as process:
            time.sleep(0.1)
            began = cpu_seconds(process.pid)
            print("4 4\n1\n3 3", file=process.stdin, flush=True)
            count = int(process.stdout.readline().split()[-1])
            time.sleep(0.1)
            theirs.append(count / (cpu_seconds(process.pid) - began))
        ours.append(nodes_a_second(new_bot("uttt", "mcts", seed), now, count))
    compare("playouts a second", ours, theirs)


def compare(what: str, ours: list[float], theirs: list[float]) -> None:
    ratios = sorted(own / other for own, other in zip(ours, theirs, strict=True))
    print(
        f"{what}: {statistics.median(ours):,.0f} against {statistics.median(theirs):,.0f}; "
        f"{statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


def openspiel(game: str, games: int) -> None:
    import pyspiel

    rules = load_rules(game)
    their_game = pyspiel.load_game("connect_four" if game == "connect4" else "ultimate_tic_tac_toe")

    def their_bot(seed: int, simulations: int, seconds: float = -1.0) -> pyspiel.MCTSBot:
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        options = {"solve": True, "seed": seed, "verbose": False, "max_wall_clock_time": seconds}
        return pyspiel.MCTSBot(their_game, rollouts, 2**0.5, simulations, 1000, **options)

    ours, theirs, score = [], [], 0.0
    for seed in range(REPEATS // 3):
        began = time.thread_time()
        their_bot(seed, PLAYOUTS // 10).step(their_game.new_initial_state())
        theirs.append(PLAYOUTS // 10 / (time.thread_time() - began))
        ours.append(nodes_a_second(new_bot(game, "mcts", seed), first_observation(rules)))
    compare("playouts a second", ours, theirs)
    for seed in range(games):
        bot, rival = new_bot(game, "mcts", seed), their_bot(seed, 10**9, MOVE_SECONDS)
        now, state, board = first_observation(rules), their_game.new_initial_state(), 0
        while not state.is_terminal():
            chooses_board = state.action_to_string(0, 0).startswith("Choose")
            if now.player == seed % 2:
                (move,) = bot.act(now, Budget(seconds=MOVE_SECONDS))
                for action in divmod(move, 9)[not chooses_board :]:
                    state.apply_action(action)
            else:
                if chooses_board:
                    state.apply_action(board := rival.step(state))
                state.apply_action(cell := rival.step(state))
                move = cell if game == "connect4" else 9 * board + cell
            now, board = play(now, move), move % 9
        score += (state.returns()[seed % 2] + 1) / 2
    print(f"mcts scored {score:g} of {games}")


def positions(file: Path) -> list[tuple[str, Observation, int]]:
    """Each line's moves, its position, and its result for the player to move."""
    start, found = first_observation(load_rules("connect4")), []
    for moves, score in map(str.split, file.read_text().splitlines()):
        now = functools.reduce(play, (int(column) - 1 for column in moves), start)
        found.append((moves, now, int(np.sign(int(score)))))
    return found


def ask_solver(peer: str, lines: list[str]) -> tuple[dict[str, int], float]:
    """The results by position, and the CPU time."""

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, text = spent(), "".join(f"{line}\n" for line in lines)
    done = subprocess.run(shlex.split(peer), input=text, text=True, capture_output=True, check=True)
    answers = filter(None, map(str.split, done.stdout.splitlines()))
    return {moves: int(np.sign(int(score))) for moves, score in answers}, spent() - began


def solve(files: list[Path], peer: str | None) -> None:
    for file in files:
        cases, bot = positions(file), new_bot("connect4", "alphabeta")
        right, began = 0, time.thread_time()
        for _, now, result in cases:
            bot.act(now, Budget())
            work = bot.memory.stack.work
            right += bool(work["exact"] and np.sign(work["score"]) == result)
        print(f"{file.name}: {right} of {len(cases)} exact in {time.thread_time() - began:.3f} s")
        if peer:
            seconds = ask_solver(peer, [case[0] for case in cases])[1] - ask_solver(peer, [])[1]
            print(f"  the peer: {seconds:.3f} s, without its start-up")


def mistakes(files: list[Path], peer: str, names: list[str], ms: float, most: int) -> None:
    for file in files:
        cases = [case for case in positions(file) if case[2] >= 0]
        cases = random.Random(0).sample(cases, min(most, len(cases)))
        played = {name: replies(new_bot("connect4", name), cases, ms) for name in names}
        results, _ = ask_solver(peer, sorted(set().union(*played.values())))
        for name, lines in played.items():
            wrong = sum(-results[line] < result for line, result in lines.items())
            print(
                f"{file.name}: {name} errs in {wrong} of {len(cases)} positions that are not lost"
            )


def replies(bot: KernelBot, cases: list[tuple[str, Observation, int]], ms: float) -> dict[str, int]:
    """By the line that a bot's move makes, unless that ends the game, the result before it."""
    speed = statistics.median(nodes_a_second(bot, now, 20_000) for _, now, _ in cases[:50])
    lines = {}
    for moves, now, result in cases:
        (move,) = bot.act(now, Budget(nodes=int(speed * ms / 1000)))
        if play(now, move).moves:
            lines[f"{moves}{move + 1}"] = result
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["playouts", "openspiel", "solve", "mistakes"])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--peer")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--bots", nargs="+", default=["mcts", "champion"])
    parser.add_argument("--ms", type=float, default=20)
    parser.add_argument("--positions", type=int, default=1000)
    given = parser.parse_args()
    files = list(map(Path, given.words))
    if given.what == "playouts":
        playouts(given.peer)
    elif given.what == "openspiel":
        openspiel(given.words[0], given.games)
    elif given.what == "solve":
        solve(files, given.peer)
    else:
        mistakes(files, given.peer, given.bots, given.ms, given.positions)


if __name__ == "__main__":
    main()
