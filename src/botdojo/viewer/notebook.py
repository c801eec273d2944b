"""How a report and a replay show themselves in Jupyter."""

import html

from botdojo.arena.report.summary import Report
from botdojo.core.replay import Replay
from botdojo.viewer.pages import saved_page, templates

_PLAYER_PIXELS = 640


def report_html(report: Report) -> str:
    """Plain tables, which take the notebook's own style."""
    return templates().get_template("notebook.html").render(report=report)


def replay_html(replay: Replay) -> str:
    """The saved page in a frame, which needs no server and cannot reach the notebook."""
    page = html.escape(saved_page(replay))
    style = f"width: 100%; height: {_PLAYER_PIXELS}px; border: 0"
    return (
        f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
    )
