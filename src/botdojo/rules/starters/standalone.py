"""A bot for mygame that imports nothing of botdojo. It plays at random."""

import random
import sys

FIELDS = ["myfields"]
UNITS = 1

for line in sys.stdin:
    player = int(line)
    state = {field: [int(word) for word in input().split()] for field in FIELDS}
    legal = [input().split()[1:] for _ in range(UNITS)]
    for moves in legal:
        if moves:
            print(random.choice(moves), flush=True)
