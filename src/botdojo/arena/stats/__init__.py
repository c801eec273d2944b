"""Intervals, the sequential test and ratings."""
