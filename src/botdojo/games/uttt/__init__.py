"""Ultimate tic-tac-toe (CodinGame), as a rules file. See docs/rules.md."""

from botdojo.rules.game import declare

GAME = declare(
    "uttt",
    "Ultimate tic-tac-toe (CodinGame)",
    f"{__name__}.rules",
    network="champion.safetensors",
    starters=f"{__name__}.starters",
)
