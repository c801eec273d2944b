"""The game is in rules.py."""
