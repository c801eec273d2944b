"""The contracts that games, bots and the workbench share. Only `jit` and `jit_cache` load Numba."""
