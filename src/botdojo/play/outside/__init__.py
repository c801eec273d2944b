"""Games that run through a contest's own referee, in the conventions of the CodinGame tools."""

from botdojo.play.outside.referee import Outside

__all__ = ["Outside"]
