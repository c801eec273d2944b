"""A report's charts, as Plotly figures. Only the browser runs Plotly.

A colour is written `var(--name)`, for results.js to look up in the theme. A point's `customdata`
is the address of its games.
"""

import html
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from botdojo.arena.records import Effect
from botdojo.arena.report.summary import Report
from botdojo.core.params import Value, show

Figure = dict[str, Any]
Games = Callable[..., str]
"""From conditions on a bot's results, and options, to the address of the games that they select."""

_ROW_PIXELS = 30
_AXIS_PIXELS = 64


def library() -> Path:
    """Plotly's JavaScript, which comes in its Python package."""
    package = metadata.distribution("plotly")
    return Path(str(package.locate_file("plotly/package_data/plotly.min.js")))


def figures(report: Report, games: Games) -> dict[str, Any]:
    """By name, the figures that this kind of run has."""
    if report.llr_bounds:
        return {"evidence": _evidence(report, report.llr_bounds, games)}
    if not report.games and report.kind != "tune":
        return {}
    if report.ratings:
        return {"ratings": _ratings(report, games)}
    if report.techniques:
        return {"techniques": _techniques(report, games)}
    if report.kind == "train":
        return _training(report)
    if report.kind == "tune":
        return {
            "paths": {name: _path(report, name, games) for name in report.candidate or ()},
            "effects": {effect.name: _effect(effect) for effect in report.effects},
        }
    return {"outcomes": _outcomes(report, games)}


def _evidence(report: Report, bounds: tuple[float, float], games: Games) -> Figure:
    counts, ratios = zip(*(report.curve or [(0, 0.0)]), strict=True)
    low, high = bounds
    span = [min(low, *ratios) - 0.5, max(high, *ratios) + 0.5]
    curve = _line(counts, ratios) | {
        "customdata": [count and games(first=count, where=[]) for count in counts],
        "hovertemplate": "LLR %{y:+.2f} after %{x:,} games<extra></extra>",
    }
    verdicts = ((high, span[1], "good", "passes"), (low, span[0], "danger", "fails"))
    return _figure(
        [curve],
        height=300,
        hovermode="x",
        xaxis={"title": {"text": "games"}, "rangemode": "tozero"},
        yaxis={"title": {"text": "log-likelihood ratio"}, "range": span},
        shapes=[_zone(*verdict) for verdict in verdicts],
    )


def _zone(bound: float, edge: float, color: str, word: str) -> dict[str, object]:
    return {
        **{"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": bound, "y1": edge},
        "layer": "below",
        "fillcolor": f"var(--{color})26",
        "line": {"width": 0},
        "label": {
            "text": f"{word} at {bound:+.2f}",
            "textposition": "middle left",
            "padding": 8,
            "font": {"color": f"var(--{color})", "size": 12},
        },
    }


def _outcomes(report: Report, games: Games) -> Figure:
    bots = range(len(report.bots))
    kinds = (
        ("wins", "seat0", ["outcome=win"], [bot.wins for bot in report.bots]),
        ("draws", "wall", ["outcome=draw"], [bot.draws for bot in report.bots]),
        (
            "losses",
            "seat1",
            ["outcome=loss", "status=ok"],
            [bot.losses - bot.fault_losses for bot in report.bots],
        ),
        (
            "losses by fault",
            "danger",
            ["outcome=loss", "status!=ok"],
            [bot.fault_losses for bot in report.bots],
        ),
    )
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": counts,
            "y": list(bots),
            "customdata": [games(*result, of=index) for index in bots],
            "marker": {
                "color": f"var(--{color})",
                "opacity": 0.75,
                "pattern": {"shape": "/" * (color == "danger")},
            },
            "hovertemplate": f"%{{x:,}} {name}<extra></extra>",
        }
        for name, color, result, counts in kinds
        if any(counts)
    ]
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return _figure(
        bars,
        **_rows([bot.bot for bot in report.bots]),
        barmode="stack",
        bargap=0.4,
        showlegend=True,
        legend=legend | {"traceorder": "normal"},
    )


def _ratings(report: Report, games: Games) -> Figure:
    rows = [
        (one.bot, one.rating, one.low, one.high, games(of=one.index))
        for one in report.ratings
        if report.bots[one.index].results
    ]
    return _intervals(rows, "Elo")


def _techniques(report: Report, games: Games) -> Figure:
    rows = [
        (one.name, *map(_points, (one.share, one.low, one.high)), games(of=one.bot))
        for one in report.techniques
        if one.games
    ]
    return _intervals(rows, "points of the score, on against off")


def _points(share: float) -> float:
    return 100 * share - 50


def _intervals(rows: Sequence[tuple[Any, ...]], unit: str) -> Figure:
    """A dot with whiskers for each row of name, value, low, high and address."""
    names, values, lows, highs, addresses = zip(*rows, strict=True)
    dots = {
        "mode": "markers",
        "x": values,
        "y": list(range(len(rows))),
        "customdata": addresses,
        "marker": {"size": 10, "color": "var(--seat0)"},
        "error_x": {
            "array": [high - value for high, value in zip(highs, values, strict=True)],
            "arrayminus": [value - low for low, value in zip(lows, values, strict=True)],
            "color": "var(--seat0)88",
            "thickness": 3,
            "width": 0,
        },
        "hovertemplate": "%{x:+.1f}<extra></extra>",
    }
    return _figure([dots], **_rows(names), xaxis={"title": {"text": unit}})


def _path(report: Report, name: str, games: Games) -> Figure:
    """How the tuner's best guess at one parameter has moved."""
    counts = [step.games for step in report.steps]
    path = _line(counts, [_plotted(step.params.get(name)) for step in report.steps]) | {
        "customdata": [count and games(first=count, where=[]) for count in counts],
        "hovertemplate": "%{y} after %{x:,} games<extra></extra>",
    }
    axes = {"xaxis": {"title": {"text": "games"}}, "yaxis": {"categoryorder": "category ascending"}}
    return _figure([path], height=170, hovermode="x", **axes)


def _training(report: Report) -> dict[str, Figure]:
    def over_time(trace: dict[str, object], height: int, **yaxis: object) -> Figure:
        xaxis = {"title": {"text": "minutes"}, "rangemode": "tozero"}
        return _figure([trace], height=height, hovermode="x", xaxis=xaxis, yaxis=yaxis)

    measured = [milestone for milestone in report.milestones if milestone.games]
    strength = _line([m.seconds / 60 for m in measured], [100 * m.share for m in measured]) | {
        "mode": "lines+markers",
        "text": [milestone.games for milestone in measured],
        "hovertemplate": "%{y:.0f}% in %{text} games<extra></extra>",
    }
    made = (
        {"strength": over_time(strength, 240, title={"text": "%"}, range=[-3, 103])}
        if measured
        else {}
    )
    minutes = [point[0] / 60 for point in report.losses]
    for column, name in enumerate(("value", "policy"), 1):
        curve = _line(minutes, [point[column] for point in report.losses])
        made[f"{name}_loss"] = over_time(curve, 200, title={"text": name})
    return made


def _effect(effect: Effect) -> Figure:
    """What each value of one parameter is estimated to gain, with its interval as a band."""
    values = [_plotted(value) for value in effect.values]
    gains = [100 * gain for gain in effect.gains]
    edges = [
        [gain + side * 100 * margin for gain, margin in zip(gains, effect.margins, strict=True)]
        for side in (-1, 1)
    ]
    edge = {"mode": "lines", "x": values, "line": {"width": 0}, "hoverinfo": "skip"}
    marked = [value for value in (effect.start, effect.best) if value in effect.values]
    traces = [
        edge | {"y": edges[0]},
        edge | {"y": edges[1], "fill": "tonexty", "fillcolor": "var(--seat0)2a"},
        _line(values, gains) | {"hovertemplate": "%{y:+.1f} points at %{x}<extra></extra>"},
        {
            "mode": "markers",
            "x": [_plotted(value) for value in marked],
            "y": [gains[effect.values.index(value)] for value in marked],
            "marker": {"size": 9, "color": ["var(--ink)", "var(--seat1)"], "symbol": [100, 0]},
            "hoverinfo": "skip",
        },
    ]
    return _figure(
        traces,
        height=170,
        hovermode="x",
        xaxis={"title": {"text": _text(effect.name)}},
        yaxis={"title": {"text": "points gained"}},
    )


def _line(x: Sequence[object], y: Sequence[object]) -> dict[str, object]:
    return {"mode": "lines", "x": x, "y": y, "line": {"color": "var(--seat0)", "width": 2}}


def _rows(names: Sequence[str]) -> dict[str, Any]:
    """The layout of a chart with a row for each name, from the top. Names may repeat."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [_text(name) for name in names]}
    return {
        "height": _AXIS_PIXELS + _ROW_PIXELS * len(names),
        "yaxis": ticks | {"range": [len(names) - 0.5, -0.5], "zeroline": False},
    }


def _figure(traces: list[Any], **layout: object) -> Figure:
    return {"data": traces, "layout": layout}


def _plotted(value: Value) -> object:
    return _text(show(value)) if isinstance(value, bool | str) else value


def _text(words: str) -> str:
    """Plotly reads a little HTML in its labels, links included."""
    return html.escape(words if len(words) <= 40 else f"{words[:15]}…{words[-24:]}", quote=False)
