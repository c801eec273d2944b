"""Templates for `botdojo new bot codeside`."""
