"""A bot for Ultimate tic-tac-toe that CodinGame takes as it is. It plays at random."""

import random
import sys

for line in sys.stdin:
    rival_row, rival_column = map(int, line.split())  # -1 -1 if we move first
    moves = [input() for _ in range(int(input()))]
    print(random.choice(moves), flush=True)
