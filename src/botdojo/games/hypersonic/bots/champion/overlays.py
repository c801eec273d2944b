"""What the champion shows of its thoughts."""

from botdojo.core.jit import Record
from botdojo.core.overlay import Canvas
from botdojo.core.shapes import Arrow, Circle, Heat, Text, seat_color
from botdojo.games.hypersonic.model import observe, to_action
from botdojo.games.hypersonic.protocol import Observation
from botdojo.games.hypersonic.scene import centre
from botdojo.games.hypersonic.settings import FUSE, HEIGHT, WIDTH
from botdojo.games.hypersonic.state import BOMB, point
from botdojo.games.hypersonic.survey import Survey

_TERMS = ("first_move", "boxes", "items", "placement", "ambushes")
_NOTABLE = 0.05
_LANES = (-0.16, 0.16, -0.09, 0.09)
"""By player, how far from the middle of the cells a prediction runs, so that all show."""


def draw_thoughts(draw: Canvas, thoughts: Record) -> None:
    now, plans = thoughts["now"], thoughts["planner"]["plans"]
    seen = observe(now["world"][None], int(now["me"]))
    survey, plan = Survey(seen), plans[seen.my_id]
    _draw_burning(draw, seen, survey)
    for enemy in seen.enemies:
        _draw_plan(
            draw, "predictions", plans[enemy.id], seat_color(enemy.id), 0.04, _LANES[enemy.id]
        )
    _draw_plan(draw, "plan", plan, "ink", 0.07, 0)
    for move, value in enumerate(thoughts["tactics"]["first_moves"].tolist()):
        if survey.turns_to_live[move] == FUSE and abs(value) > _NOTABLE:
            action = to_action(seen, move)
            x, y = centre(action.x, action.y)
            color, row = "good" if value > 0 else "danger", 0.3 if action.bomb else -0.3
            tip = "bomb, then step here" if action.bomb else "step here"
            draw("(traps)", Text(x, y + row, f"{value:+.1f}", 0.28, color=color, tip=tip))
    terms = {name: float(plan["last"][name]) for name in _TERMS}
    draw.terms(**terms, prospects=float(plan["last"]["score"]) - sum(terms.values()))


def _draw_burning(draw: Canvas, seen: Observation, survey: Survey) -> None:
    times = [[survey.burns_in(x, y) for x in range(WIDTH)] for y in range(HEIGHT)]
    heat = [[FUSE + 1 - time if time else None for time in row] for row in times]
    draw("burning", Heat(heat, color="danger", alpha=0.4))
    for y, row in enumerate(times):
        for x, time in enumerate(row):
            if time and seen.is_open(x, y):
                draw("burning", Text(x + 0.16, y + 0.18, str(time), 0.26, color="warn"))


def _draw_plan(
    draw: Canvas, layer: str, plan: Record, color: str, stroke: float, lane: float
) -> None:
    cells, moves = plan["cells"][: plan["length"] + 1], plan["moves"][: plan["length"]]
    points = [(x + 0.5 + lane, y + 0.5 + lane) for x, y in map(point, cells)]
    walk = [here for index, here in enumerate(points) if index == 0 or here != points[index - 1]]
    if len(walk) > 1:
        draw(layer, Arrow(walk, stroke, color=color, alpha=0.8))
    for ahead, move in enumerate(moves):
        if move & BOMB:
            tip = f"a bomb in {ahead} turns"
            draw(layer, Circle(*points[ahead], 0.18, stroke, color=color, tip=tip))
