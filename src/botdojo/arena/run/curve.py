"""A figure's course over a run, thinned as it grows."""

from collections.abc import Callable


class Curve[T]:
    """At most `most` evenly spread points, each a count of games and what `read` gave then."""

    def __init__(self, read: Callable[[], T], most: int) -> None:
        self._read, self._most = read, most
        self._points = [(0, read())]
        self._games_per_point = 1

    def advance(self, games: int) -> None:
        if games >= self._points[-1][0] + self._games_per_point:
            self._points.append((games, self._read()))
        if len(self._points) > self._most:
            self._points = self._points[::2]
            self._games_per_point = 2 * games // self._most

    def up_to(self, games: int) -> list[tuple[int, T]]:
        """The points so far, ending with the present one."""
        return [*(point for point in self._points if point[0] < games), (games, self._read())]
