"""Templates for `botdojo new bot ants NAME`."""
