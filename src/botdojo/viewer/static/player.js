// The replay player: joins the data, the playhead and the parts of the page.

import { connectControls } from "botdojo/controls.js";
import { byId, nameplate, setText } from "botdojo/dom.js";
import { between, gridOf } from "botdojo/geometry.js";
import { Inspector } from "botdojo/inspector.js";
import { Layers } from "botdojo/layers.js";
import { readLink, writeLink } from "botdojo/link.js";
import { Playhead } from "botdojo/playhead.js";
import { Scoreboard } from "botdojo/scoreboard.js";
import { Track, loadPart } from "botdojo/source.js";
import { Timeline } from "botdojo/timeline.js";
import { World } from "botdojo/world.js";

const NOTHING_DRAWN =
  "This record has no picture of the game. What the bot draws appears here; " +
  "its input, replies and stderr are in the panel.";

class Player {
  seat = 0;
  fog = false;
  overlaid = true;
  #scenes;
  #thoughts;
  #numbers = null;
  #wantsNumbers = true;
  #scheduled = false;
  #lastTick = null;
  #panelsKey = "";
  #failure = "";

  constructor(header) {
    const { stage, turns } = header;
    const refresh = () => this.refresh();
    this.header = header;
    this.stageShapes = this.#complete(stage.shapes);
    this.playhead = new Playhead(turns.length - 1, stage.turns_per_second);
    this.world = new World(stage, refresh);
    this.layers = new Layers(refresh);
    this.inspector = new Inspector(header);
    this.scoreboard = new Scoreboard(header, (seat) => this.inspect(seat));
    this.timeline = new Timeline(header, (index) => {
      this.playhead.seek(index);
      refresh();
    });
    byId("fog-switch").hidden = !stage.fog;
    byId("about").title = Object.entries(header.settings)
      .map((pair) => pair.join(" = "))
      .join("\n");
    setText(byId("last-turn"), String(turns.at(-1)));
    connectControls(this);
    addEventListener("hashchange", () => this.#follow(readLink()));
    this.#follow(readLink());
  }

  /** Show a seat's thoughts and, with `fog`, only what it could see. */
  inspect(seat, fog = this.fog) {
    if (seat !== this.seat) this.layers.forget();
    this.seat = seat;
    this.fog = byId("fog").checked = fog && this.header.stage.fog;
    this.#scenes = this.#track(this.#scenes, `scenes/${this.fog ? seat : "all"}`, (shapes) =>
      this.#complete(shapes),
    );
    this.#thoughts = this.#track(this.#thoughts, `thoughts/${seat}`, (thought) => ({
      ...thought,
      shapes: this.#complete(thought.shapes, "overlay"),
    }));
    this.refresh();
  }

  /** Draw at the screen's next frame. While nothing moves, nothing runs. */
  refresh() {
    if (!this.#scheduled) requestAnimationFrame((now) => this.#tick(now));
    this.#scheduled = true;
  }

  #follow({ turn, seat, fog, layers }) {
    const { turns, players, firstSeat } = this.header;
    this.layers.choices = layers;
    this.layers.forget();
    this.inspect(seat in players ? seat : firstSeat, fog);
    if (turn === null) this.playhead.play();
    else this.playhead.seek(turns.findLastIndex((other) => other <= turn));
  }

  /** Shapes arrive without the fields that have their default values. */
  #complete(shapes, layer = "") {
    const { defaults } = this.header;
    return shapes.map((shape) => ({ ...defaults[shape.shape], layer, ...shape }));
  }

  #track(current, name, prepare) {
    if (current?.name === name) return current;
    const onLoad = () => {
      this.#failure = "";
      this.refresh();
    };
    return new Track(name, this.header, { prepare, onLoad, onError: (error) => this.#fail(error) });
  }

  #fail(error) {
    this.#failure = error.message;
    this.playhead.seek(this.playhead.index);
    notify(error.message);
  }

  #tick(now) {
    const { playhead } = this;
    const isLoaded = (index) => this.#scenes.at(index) && this.#thoughts.at(index);
    this.#scheduled = false;
    playhead.advance((now - (this.#lastTick ?? now)) / 1000, isLoaded);
    const ahead = playhead.playing ? 1 + Math.ceil(playhead.speed) : 1;
    for (const track of [this.#scenes, this.#thoughts]) track.want(playhead.index, ahead);
    this.timeline.show(playhead.position);
    byId("play").classList.toggle("playing", playhead.playing);
    if (isLoaded(playhead.index)) {
      this.#showWorld();
      this.#showPanels();
      if (this.#wantsNumbers) this.#loadNumbers().catch((error) => this.#fail(error));
    }
    this.#lastTick = playhead.moving ? now : null;
    if (playhead.moving) this.refresh();
    else this.#writeLink();
  }

  #showWorld() {
    const { layers, world } = this;
    const { index, progress } = this.playhead;
    const leap = Math.max(...world.size) / 4;
    const scene = between(this.#scenes.at(index - 1) ?? [], this.#scenes.at(index), progress, leap);
    const drawn = this.overlaid ? this.#thoughts.at(index).shapes : [];
    layers.notice(this.stageShapes.concat(scene, drawn));
    // A bot's grids lie on the ground, so that they tint nothing that stands there.
    const shapes = drawn.filter(gridOf).concat(
      scene,
      drawn.filter((shape) => !gridOf(shape)),
    );
    world.show(layers.visible(this.stageShapes), layers.visible(shapes));
    notify(this.#failure || (world.empty ? NOTHING_DRAWN : ""));
  }

  #showPanels() {
    const { seat } = this;
    const { index } = this.playhead;
    const key = `${index} ${seat} ${Boolean(this.#numbers)}`;
    if (key === this.#panelsKey) return;
    this.#panelsKey = key;
    const past = this.timeline.marks.filter((mark) => mark.index <= index);
    const recent = past.filter((mark) => index - mark.index <= 2 * this.playhead.framesPerSecond);
    setText(byId("turn"), String(this.header.turns[index]));
    byId("event").replaceChildren(...recent.slice(-1).flatMap((mark) => this.#caption(mark)));
    this.scoreboard.show(index, seat);
    this.inspector.show(seat, this.#thoughts.at(index), {
      milliseconds: this.#numbers?.milliseconds[index][seat],
      failed: past.some((mark) => mark.kind === "fault" && mark.seat === seat),
    });
  }

  #caption({ seat, text }) {
    const player = this.header.players[seat];
    return player ? [...nameplate(seat, player.bot), ` ${text}`] : [text];
  }

  /** The whole game's numbers take a while to work out, so they wait for the first picture. */
  async #loadNumbers() {
    this.#wantsNumbers = false;
    this.#numbers = await loadPart("timeline", this.header.fingerprint);
    const { stats, milliseconds, marks } = this.#numbers;
    const from = this.header.turns.lastIndexOf(0) + 1; // Turn 0 includes starting up.
    const series = [...stats, { name: "ms", values: milliseconds, from }];
    this.timeline.fill(series, marks);
    this.scoreboard.fill(series, marks);
    this.refresh();
  }

  #writeLink() {
    const turn = this.header.turns[this.playhead.index];
    writeLink({ turn, seat: this.seat, fog: this.fog, layers: this.layers.choices });
  }
}

function notify(message) {
  byId("notice").hidden = !message;
  setText(byId("notice"), message);
}

loadPart("header")
  .then((header) => new Player(header))
  .catch((error) => notify(error.message));
