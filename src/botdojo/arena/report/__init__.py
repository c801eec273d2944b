"""Counting a run's games: filters, breakdowns and rows."""
