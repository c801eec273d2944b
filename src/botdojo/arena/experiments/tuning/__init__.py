"""Finding parameters when all that can be measured is a win or a loss."""
