"""Templates for `botdojo new bot hypersonic`."""
