"""A source file as a bot: the files that it needs, its tunable constants, and its build."""
