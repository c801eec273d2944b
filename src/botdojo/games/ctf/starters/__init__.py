"""Templates for `botdojo new bot ctf`."""
