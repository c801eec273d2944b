// Buttons and keys.

import { byId, clamp, element } from "botdojo/dom.js";
import { SPEEDS } from "botdojo/playhead.js";

const LONG_STEP = 10;
const ZOOM_STEP = 1.4;
const SCROLLING_KEY = /^(Arrow.*|Home|End| )$/;

export function connectControls(player) {
  const { layers, marks, playhead, world } = player;
  const speed = byId("speed");
  speed.append(
    ...SPEEDS.map((value) => element("option", { value, selected: value === 1 }, `${value}×`)),
  );

  function changeSpeed(by) {
    speed.selectedIndex = clamp(speed.selectedIndex + by, 0, SPEEDS.length - 1);
    playhead.speed = SPEEDS[speed.selectedIndex];
  }

  function seekMark(mark) {
    if (mark) playhead.seek(mark.index);
  }

  const stride = (event) => (event.shiftKey ? LONG_STEP : 1);
  const keys = {
    " ": () => (playhead.playing ? playhead.pause() : playhead.play()),
    arrowleft: (event) => playhead.step(-stride(event)),
    arrowright: (event) => playhead.step(stride(event)),
    home: () => playhead.seek(0),
    end: () => playhead.seek(playhead.last),
    arrowup: () => changeSpeed(1),
    arrowdown: () => changeSpeed(-1),
    "[": () => seekMark(marks.chosen.findLast((mark) => mark.index < playhead.index)),
    "]": () => seekMark(marks.chosen.find((mark) => mark.index > playhead.index)),
    m: () => marks.chooseNext(),
    w: () => world.pan(0, -1),
    a: () => world.pan(-1, 0),
    s: () => world.pan(0, 1),
    d: () => world.pan(1, 0),
    "+": () => world.zoomBy(ZOOM_STEP),
    "=": () => world.zoomBy(ZOOM_STEP),
    "-": () => world.zoomBy(1 / ZOOM_STEP),
    z: () => world.fit(),
    f: () => player.inspect(player.seat, !player.fog),
    o: () => (layers.overlaid = !layers.overlaid),
    "?": () => byId("keys").showModal(),
  };
  for (const seat of player.header.players.keys()) keys[seat] = () => player.inspect(seat);

  const perform = (action) => (event) => {
    action(event);
    player.refresh();
  };
  const buttons = {
    first: keys.home,
    back: keys.arrowleft,
    play: keys[" "],
    forward: keys.arrowright,
    last: keys.end,
    "show-keys": keys["?"],
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = perform(action);
  byId("fog").onchange = perform(keys.f);
  speed.onchange = () => changeSpeed(0);

  // What was clicked gives up the focus, or Space would press it again instead of playing.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && !target.closest("select, pre")) setTimeout(() => document.activeElement.blur());
  });
  addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const pressing = event.key === " " && event.target.matches("button, summary, [type=checkbox]");
    const scrolling = SCROLLING_KEY.test(event.key) && event.target.matches("pre");
    if (byId("keys").open || scrolling) return;
    if (!action || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    perform(action)(event);
  });
}
