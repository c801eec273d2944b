from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.replay import Move
from botdojo.play.process import stderr as journals
from botdojo.play.process.stderr import StderrLog

TEXT = (
    b"plain\n[DRAW] {}\n[PDATA+] n = 2\r\n[TERM] a = 1\n[NODES] 5 7\n[PDATA+] n=0.5\n"
    b"[TDATA][3] map size = big\nlast\n"
)


@given(st.lists(st.integers(0, len(TEXT))))
def test_stderr_is_sorted_the_same_however_it_is_cut_into_chunks(cuts):
    log, edges = StderrLog(), [0, *sorted(cuts), len(TEXT)]
    for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        log.write(TEXT[start:end])
    move = log.close_turn(Move(0, b""))
    assert (move.overlay, move.nodes) == (b"[DRAW] {}\n[TERM] a = 1\n", (5, 7))
    assert move.log.startswith(b"plain\n[PDATA+]") and move.log.endswith(b"big\nlast\n")
    assert (log.facts.of_bot, log.facts.of_game) == ({"n": 2.5}, {"map size": "big"})


def test_overlays_are_capped_by_turn_and_by_game(monkeypatch):
    monkeypatch.setattr(journals, "MAX_OVERLAY_BYTES", 100)
    monkeypatch.setattr(journals, "MAX_GAME_BYTES", 250)
    log, kept = StderrLog(), []
    for _ in range(5):
        log.write(b"[DRAW] {}\n" * 50)
        kept.append(len(log.close_turn(Move(0, b"")).overlay))
    assert kept == [100, 100, 100, 0, 0]
