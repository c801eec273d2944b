"""The contracts that games, bots and the workbench share. Only the `jit` modules load Numba."""
