"""The engine against the original server's own recordings and traces."""

import json
import lzma

import pytest
from msgspec import structs

from botdojo.core.engine import Reply
from botdojo.core.game import Map, Setup
from botdojo.games.codeside import maps
from botdojo.games.codeside.engine import CodeSideEngine
from botdojo.games.codeside.messages import encode_action, encode_token
from botdojo.games.codeside.model import Model
from botdojo.games.codeside.official import Recording
from botdojo.games.codeside.rng import Random
from botdojo.games.codeside.settings import Settings
from botdojo.games.codeside.view import EventKind, UnitAction

LOOT_NAMES = ("Pistol", "AssaultRifle", "RocketLauncher", "HealthPack", "Mine")


def load(folder, number):
    """A game's entry in the index, its recording, and each tick's actions and shot offsets."""
    about = json.loads((folder / "index.json").read_text())[number]
    recording = Recording(lzma.decompress((folder / f"{about['name']}.rep.xz").read_bytes()))
    with lzma.open(folder / f"{about['name']}.actions.jsonl.xz") as file:
        lines = [json.loads(line) for line in file]
    return about, recording, [(actions_of(line), line["shot_offsets"]) for line in lines]


def actions_of(line):
    return {
        int(unit): UnitAction(aim_x=given["aim"]["x"], aim_y=given.pop("aim")["y"], **given)
        for unit, given in line["actions"].items()
    }


def same(ours, theirs):
    if ours == theirs:
        return True
    if isinstance(ours, float):
        return abs(ours - theirs) < 1e-9
    if hasattr(ours, "__struct_fields__") and theirs is not None:
        ours, theirs = structs.astuple(ours), structs.astuple(theirs)
    if not isinstance(ours, list | tuple):
        return False
    return len(ours) == len(theirs) and all(map(same, ours, theirs, strict=True))


def as_recorded(event):
    """The original says less about most events than we do."""
    if event.kind in (EventKind.JUMP_PAD, EventKind.EXPLOSION):
        return event
    return type(event)(event.kind, detail=event.detail)


def step_with_offsets(model, actions, offsets):
    """Play the tick once to learn each shot's spread, then again with the luck that was had."""
    if offsets:
        before = model.state()
        model.step(actions)
        spreads = [event.size for event in model.events() if event.kind == EventKind.SHOT]
        model.load(before)
        for shot, (offset, spread) in enumerate(zip(offsets, spreads, strict=True)):
            model.arena["luck"][shot] = (offset + spread) / (2 * spread)
    model.step(actions)


@pytest.mark.parametrize("number", range(19))
def test_traces_match_tick_by_tick(reference, number):
    about, recording, inputs = load(reference / "codeside" / "traces", number)
    ticks = recording.ticks()
    model = Model(recording.arena)
    model.load(next(ticks)[0])
    for (actions, offsets), (state, snapshot) in zip(inputs, ticks, strict=True):
        step_with_offsets(model, actions, offsets)
        assert same(model.state(), state), (model.state().units, state.units)
        assert same([as_recorded(event) for event in model.events()], snapshot.events)
    assert list(model.state().scores.values()) == about["scores"]


@pytest.mark.parametrize("number", range(10))
def test_real_games_reproduce_from_their_seeds(reference, number):
    about, recording, inputs = load(reference / "codeside" / "recorded", number)
    length = recording.arena.properties.max_tick_count
    settings = Settings(team_size=about["team_size"], max_tick_count=length)
    setup = Setup(int(about["seed"]), 2, settings, Map(about["level"].lower()))
    engine, ticks = CodeSideEngine(setup), recording.ticks()
    assert engine.arena.level == recording.arena.level
    assert engine.snapshot().lists == next(ticks)[1].lists
    engine.step({seat: Reply(encode_token(setup.token(seat))) for seat in engine.requests()})
    for (actions, _), (state, snapshot) in zip(inputs, ticks, strict=True):
        engine.step(dict.fromkeys(engine.requests(), Reply(encode_action(actions))))
        assert same(engine.state, state), (engine.state.units, state.units)
        assert same([as_recorded(event) for event in engine.model.events()], snapshot.events)
    assert engine.scores() == about["scores"]
    assert engine.requests() == {}


def test_seeds_give_the_original_starts(reference):
    levels = reference / "codeside" / "levels"
    lines = (levels / "seeded_starts.jsonl").read_text().splitlines()
    assert lines
    for expected in map(json.loads, lines):
        seed, settings = int(expected["seed"]), Settings(team_size=expected["team_size"])
        name, random = expected["level"].lower(), Random(seed)
        level = Map(name) if name in maps.GENERATORS else maps.read_map(levels / name)
        arena, state = maps.start(Setup(seed, 2, settings, level), random)
        assert arena.level.rows()[::-1] == expected["rows"]
        assert [[u.id, u.player, u.x, u.y] for u in state.units] == expected["units"]
        assert [[box.x, box.y, LOOT_NAMES[box.item]] for box in state.loot] == expected["loot"]
        assert random.words_used == expected["rng_words_used"]
