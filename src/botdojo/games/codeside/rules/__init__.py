"""The rules as compiled kernels. `tick.py` holds the two ways to play a tick: exact and quick.

The order of floating-point operations is the original server's. Timers are decremented a hundred
times a tick, so rounding decides in which update they expire: do not simplify the arithmetic.
"""
