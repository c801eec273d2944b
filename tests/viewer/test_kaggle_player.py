import json

import pytest

from botdojo.play.replays.files import open_replay
from botdojo.viewer.pages import saved_page

kaggle = pytest.importorskip("kaggle_environments")


def test_kaggles_player_draws_and_cannot_touch_our_page(browser, tmp_path):
    environment = kaggle.make("connectx")
    environment.run(["random", "random"])
    name = "</script><script>window.obeyed = true</script>"
    episode = environment.toJSON() | {"info": {"TeamNames": [name, "b"]}}
    (tmp_path / "episode.json").write_text(json.dumps(episode))
    (tmp_path / "page.html").write_text(saved_page(open_replay(tmp_path / "episode.json")))
    page, answered = browser.new_page(), []
    page.on("response", lambda response: answered.append(response.url))
    page.goto((tmp_path / "page.html").as_uri())
    frame = page.wait_for_selector("iframe#engine").content_frame()
    frame.wait_for_selector("canvas")
    assert frame.evaluate("[window.kaggle.environment.info.TeamNames[0], !window.obeyed]") == [
        name,
        True,
    ]
    assert frame.evaluate("() => { try { parent.document } catch (e) { return e.name } }") == (
        "SecurityError"
    )
    assert all(url.startswith(("file:", "data:")) for url in answered)
    page.close()
