"""Cutting a position out of a replay, and asking a bot about it."""

from pathlib import Path

import pytest

from botdojo import Position, Replay, UserError
from botdojo.games.hypersonic.protocol import encode_action
from tests.play.helpers import script
from tests.viewer.counter import COUNTER, Counter


def test_a_position_gives_the_bot_its_memory_its_seed_and_its_nodes(botdojo, counted):
    status, out, _ = botdojo("cut", counted, "six.position", "--seat", 1, "--turn", 6)
    assert (status, "six.position" in out) == (0, True)
    assert Path("six.position").stat().st_size < 1000
    position = Position.load("six.position")
    assert (position.game, position.seat, position.turn) == ("hypersonic", 1, 6)
    assert encode_action(position.ask(Counter)) == position.played
    assert position.played == Replay.load(counted).frames[6].move(1).reply
    assert "All 7 replies are the same" in botdojo("rerun", "six.position", COUNTER)[1]


def test_a_test_chooses_the_budget_the_parameters_and_the_bot(counted):
    position = Position.cut(Replay.load(counted), seat=1, turn=6)
    plain, biased = position.ask(Counter, nodes=500), position.ask(Counter, nodes=500, bias=2)
    assert (plain.y, biased.x - plain.x) == (10, 2)
    seen = position.observation()
    assert (seen.my_id, seen.turn) == (1, 6)
    assert position.ask("idle") == (seen.me.x, seen.me.y, False)


@pytest.mark.parametrize(("memory", "turns_seen"), [(0, 2), (2, 4), (99, 7)])
def test_memory_keeps_the_first_turn_and_the_last_few(counted, memory, turns_seen):
    position = Position.cut(Replay.load(counted), seat=1, turn=6, memory=memory)
    assert position.ask(Counter).x // 1000 == turns_seen


def test_a_program_can_be_asked_too(counted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    position = Position.cut(Replay.load(counted), seat=1, turn=6)
    assert position.reply(script('say(f"BOMB {turn} 0\\n")')) == "BOMB 6 0"
    with pytest.raises(UserError, match="exited with status 3"):
        position.reply(script("sys.exit(3)"))


def test_a_whole_replay_is_not_a_position(counted):
    with pytest.raises(UserError, match="not a position"):
        Position.load(counted)
