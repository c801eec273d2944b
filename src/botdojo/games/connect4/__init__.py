"""Connect Four, as a rules file. See docs/rules.md."""

from botdojo.rules.game import declare

GAME = declare(
    "connect4",
    "Connect Four, which Kaggle calls ConnectX",
    f"{__name__}.rules",
    network="champion.safetensors",
    kaggle="connectx",
)
