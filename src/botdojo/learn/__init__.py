"""Learning a network for a rules file, by self-play or from stored games. See docs/training.md."""
