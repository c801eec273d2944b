"""Connect Four, as a rules file. See docs/games/connect4.md."""
