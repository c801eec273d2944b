"""Recorded games: opening, importing, rerun, positions and verifying a simulator."""
