"""Both ends of the wire, the food rate, and the forward model."""

import contextlib
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from botdojo.core.bot import Mind
from botdojo.core.engine import Reply
from botdojo.core.errors import ProtocolError
from botdojo.core.game import Map, Setup
from botdojo.games.ants import GAME
from botdojo.games.ants.bots.greedy import Greedy
from botdojo.games.ants.engine import AntsEngine
from botdojo.games.ants.model import Model
from botdojo.games.ants.orders import GoFramer
from botdojo.games.ants.protocol import AntsClient
from botdojo.games.ants.sketch import sketch
from tests.ants.test_maps import start

BOARD = "rows 3\ncols 12\nplayers 2\nm A%a.....1b..\nm *...........\nm ............\n"
ANTS = {(0, 0): "es", (0, 2): "w"}
"""Player 0's, each with the directions that are blocked."""

WORDS = st.sampled_from(
    [*"oO02nNesw#x", "-0", "+2", "002", "-1", "12", "9" * 30, "1e", "ne", "é", "go!"]
)
GAPS = st.sampled_from([" ", " ", " ", "\t", "  ", "\r", ""])
ORDERS = st.tuples(
    st.just("o"),
    st.sampled_from(["0", "-0"]),
    st.sampled_from(["0", "+2", "9"]),
    st.sampled_from("nesW"),
)
LINES = st.builds(
    lambda words, gap, end: end + gap.join(words) + end,
    ORDERS | st.lists(WORDS, max_size=5),
    GAPS,
    GAPS,
)


def judge(lines):
    """The contest's table of verdicts, on text."""
    counts, ordered = [0, 0, 0], set()
    for words in (line.lower().split() for line in lines):
        if words and not words[0].startswith("#"):
            order = re.fullmatch(r"o ([+-]?\d+) ([+-]?\d+) ([nesw])", " ".join(words))
            ant = order and (int(order[1]), int(order[2]))
            verdict = 2 if ant not in ANTS.keys() - ordered else int(order[3] in ANTS[ant])
            counts[verdict] += 1
            ordered |= {ant} if verdict == 0 else set()
    return tuple(counts)


@given(st.lists(st.lists(LINES, max_size=6), min_size=5, max_size=5))
def test_order_lines_get_the_contests_verdicts(replies):
    for lines in replies:
        engine = start(BOARD, food="none", scenario=True)
        for text in ("go\n", "\n".join([*lines, " Go\r\n"])):
            engine.step({0: Reply(text.encode()), 1: Reply(b"go\n")})
        assert engine.order_counts[0] == judge(lines)
        engine.check_invariants()


@given(st.lists(st.binary(max_size=3) | st.sampled_from([b"go", b"\n", b"G", b"o", b" ", b"\r"])))
def test_a_reply_ends_at_its_first_go_however_it_arrives(pieces):
    lines = b"".join(pieces).split(b"\n")[:-1]
    ends = [sum(len(line) + 1 for line in lines[: i + 1]) for i in range(len(lines))]
    expected = next(
        (e for e, line in zip(ends, lines, strict=True) if line.strip().lower() == b"go"), 0
    )
    framer, buffer, end = GoFramer(), bytearray(), 0
    for piece in pieces:
        buffer += piece
        end = end or framer(buffer)
    assert end == expected


def test_strict_mode_quotes_the_invalid_order():
    engine = start(BOARD, food="none", scenario=True, strict=True)
    for text in (b"go\n", b"o 0 0 n\n  o 0 9 n\ngo\n"):
        engine.step({0: Reply(text), 1: Reply(b"go\n")})
    assert engine.faults[0].reason == "invalid order 'o 0 9 n'"


def test_food_is_dealt_at_the_rate_set():
    settings = GAME.settings.parse({"food_rate": 7, "food_turn": 20})
    chance = AntsEngine(Setup(5, 4, settings, Map("open"))).chance
    assert sum(len(chance.new_food()) for _ in range(200)) in range(4 * 70 - 3, 4 * 70 + 1)


SETUP = b"turn 0\nrows 5\ncols 6\nturntime 500\nready\n"


def test_the_client_takes_untidy_blocks_and_leaves_at_the_end():
    client = AntsClient(Mind(Greedy.create()))
    text = SETUP + b"\nTURN 1\r\nw 1 0\na 0 0 0\n f 0 3 \nw 0 5\ngo\r\nend\nplayers 2\ngo\n"
    stream = io.BytesIO(text)
    assert [client.answer(stream) for _ in range(3)] == [b"go\n", b"o 0 0 e\ngo\n", None]


TOKENS = st.sampled_from(
    [*"wafhd0145x", "-1", "6", "99999999999999999999", "turn", "rows", "viewradius2"]
)


@given(st.lists(st.lists(TOKENS, max_size=4), max_size=3), st.booleans())
def test_the_client_answers_or_names_the_line(lines, in_setup):
    text = "".join(" ".join(words) + "\n" for words in lines).encode()
    setup = SETUP.replace(b"ready", text + b"ready") if in_setup else SETUP
    stream = io.BytesIO(setup + b"turn 1\na 2 2 0\n" + (b"" if in_setup else text) + b"go\n")
    client = AntsClient(Mind(Greedy.create()))
    with contextlib.suppress(ProtocolError):
        assert client.answer(stream) == b"go\n"
        assert client.answer(stream).endswith(b"go\n")


def test_the_model_plays_a_turn_and_leaves_its_copy_alone():
    model = Model(sketch("a...b..a1  a........  ........*"))
    before = model.copy()
    model.play({(0, 0): "e", (1, 0): "e", (0, 7): "e"}, {(0, 4): "w"})
    assert model.dead == [((0, 3), 1)]
    assert (model.ants, model.hills) == ({(0, 1): 0, (1, 1): 0, (0, 8): 0}, {})
    assert model.scores[:2] == [2, -1]
    model.play({(0, 8): "s"})
    assert (model.food, model.hives[0]) == ([], 1)
    before.play({(0, 0): "n"})
    assert before.ants == {(0, 0): 0, (0, 4): 1, (0, 7): 0, (1, 0): 0}
    with pytest.raises(ValueError, match="no ant"):
        before.play({(2, 2): "n"})


def test_the_client_refuses_two_ants_on_one_cell():
    client, stream = AntsClient(Mind(Greedy.create())), io.BytesIO(SETUP)
    client.answer(stream)
    with pytest.raises(ProtocolError, match="one cell"):
        client.answer(io.BytesIO(b"turn 1\na 2 2 0\na 2 2 0\ngo\n"))
