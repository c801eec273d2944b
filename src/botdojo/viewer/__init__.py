"""The web pages: the replay player, and the results of runs."""
