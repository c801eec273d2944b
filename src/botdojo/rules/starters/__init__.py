"""Templates for `botdojo new bot` in the game of a rules file."""
