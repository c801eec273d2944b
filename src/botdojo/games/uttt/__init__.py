"""Ultimate tic-tac-toe (CodinGame), as a rules file. See docs/games/uttt.md."""
