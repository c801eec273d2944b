"""The kinds of run, and `doctor`."""
