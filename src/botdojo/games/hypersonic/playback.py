"""Reading a Hypersonic replay."""

import functools
from collections.abc import Iterator, Sequence

from botdojo.core.engine import Request
from botdojo.core.errors import ProtocolError, UserError
from botdojo.core.playback import Mark, Playback, Stage
from botdojo.core.shapes import Shape
from botdojo.games.hypersonic import scene
from botdojo.games.hypersonic.protocol import Observation, parse_board, request_for
from botdojo.games.hypersonic.scene import Blasts
from botdojo.games.hypersonic.settings import HEIGHT, MAX_PLAYERS, WIDTH
from botdojo.games.hypersonic.snapshot import Snapshot


class HypersonicPlayback(Playback[None, Snapshot]):
    state_type = Snapshot

    def stage(self) -> Stage:
        return Stage(WIDTH, HEIGHT, scene.ground(self._seen(0)), pointer="x {col}, y {row}")

    def scene(self, index: int, seat: int | None = None) -> list[Shape]:
        points = self.state(index).points
        return scene.draw(self._seen(index), points, self._blasts(index), self._names)

    def stats(self, index: int) -> dict[str, Sequence[float]]:
        seen = self._seen(index)
        bombs, ranges = [0] * MAX_PLAYERS, [0] * MAX_PLAYERS
        for player in seen.players:
            bombs[player.id] = player.stock + sum(bomb.owner == player.id for bomb in seen.bombs)
            ranges[player.id] = player.range
        stats = {"boxes": self.state(index).points, "bombs": bombs, "range": ranges}
        return {name: values[: self.players] for name, values in stats.items()}

    def summary(self) -> dict[str, Sequence[float]]:
        """The two things that the score is made of."""
        asked = [move.seat for frame in self.replay.frames for move in frame.moves]
        lasted = [asked.count(seat) for seat in range(self.players)]
        return {"boxes": super().summary()["boxes"], "turns alive": lasted}

    def requests(self, seat: int) -> Iterator[tuple[int, Request]]:
        for index, frame in enumerate(self.replay.frames):
            if frame.move(seat):
                yield index, request_for(seat, frame.turn, self.state(index).board)

    def marks(self) -> list[Mark]:
        survivors = {player.id for player in self._seen(-1).players}
        lasted = {
            move.seat: index
            for index, frame in enumerate(self.replay.frames[:-1], 1)
            for move in frame.moves
        }
        return sorted(
            (
                self._death(lasted[seat], seat)
                for seat, about in enumerate(self.replay.seats)
                if seat in lasted and seat not in survivors and not about.fault
            ),
            key=lambda mark: mark.index,
        )

    def _death(self, index: int, seat: int) -> Mark:
        stood = {(p.x, p.y) for p in self._seen(index - 1).players if p.id == seat}
        owners = {bomb.owner for bomb, cells in self._blasts(index).items() if stood & {*cells}}
        whose = ["its own" if each == seat else f"{self._names[each]}'s" for each in sorted(owners)]
        blame = f" by {' and '.join(whose)} bomb" if whose else ""
        return Mark(index, "kill", seat, f"is blown up{blame}", out=True)

    def _blasts(self, index: int) -> Blasts:
        flames = self.state(index).flames
        return scene.blasts_of(self._seen(index - 1), flames) if flames else {}

    @functools.cached_property
    def _names(self) -> list[str]:
        return self.names + ["nobody"] * (MAX_PLAYERS - self.players)

    def _seen(self, index: int) -> Observation:
        try:
            return parse_board(self.state(index).board)
        except ProtocolError as error:
            raise UserError(f"The replay is damaged: {error}.") from None
