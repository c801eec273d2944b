// The replay player: joins the data, the playhead and the parts of the page.

import { connectControls } from "botdojo/controls.js";
import { byId, setText, turnName } from "botdojo/dom.js";
import { between, gridOf } from "botdojo/geometry.js";
import { Inspector } from "botdojo/inspector.js";
import { Layers } from "botdojo/layers.js";
import { readLink, writeLink } from "botdojo/link.js";
import { Marks } from "botdojo/marks.js";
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
  #scenes;
  /** The inspected bot's track, and after it that of a bot that it is compared with. */
  #thoughts = [];
  #layersLoaded = false;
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
    this.inspectors = [new Inspector(""), new Inspector("-other")];
    this.scoreboard = new Scoreboard(header, (seat) => this.inspect(seat));
    this.marks = new Marks(header, () => {
      this.timeline.repaint();
      refresh();
    });
    this.timeline = new Timeline(header, this.marks, (index) => {
      this.playhead.seek(index);
      refresh();
    });
    byId("fog-switch").hidden = !stage.fog;
    byId("about").title = Object.entries(header.settings)
      .map((pair) => pair.join(" = "))
      .join("\n");
    setText(byId("last-turn"), String(header.lastTurn));
    connectControls(this);
    addEventListener("message", () => setTimeout(() => this.#showEngine(), 200)); // It has loaded.
    addEventListener("hashchange", () => this.#follow(readLink()));
    this.#follow(readLink());
  }

  /** Show a seat's thoughts and, with `fog`, only what it could see. A comparison has one seat. */
  inspect(wanted, fog = this.fog) {
    const { compared, stage } = this.header;
    const seat = (this.seat = compared?.seat ?? wanted);
    const bots = compared ? [seat, "other"] : [seat];
    if (this.#thoughts[0]?.name !== `thoughts/${seat}`) {
      this.#loadLayers(bots).catch((error) => this.#fail(error));
    }
    this.fog = byId("fog").checked = fog && stage.fog;
    this.#scenes = this.#track(this.#scenes, `scenes/${this.fog ? seat : "all"}`, (shapes) =>
      this.#complete(shapes),
    );
    this.#thoughts = bots.map((bot, column) =>
      this.#track(this.#thoughts[column], `thoughts/${bot}`, (thought) => ({
        ...thought,
        shapes: this.#complete(thought.shapes, "overlay"),
      })),
    );
    this.refresh();
  }

  /** Draw at the screen's next frame. While nothing moves, nothing runs. */
  refresh() {
    if (!this.#scheduled) requestAnimationFrame((now) => this.#tick(now));
    this.#scheduled = true;
  }

  #follow({ turn, seat, fog, overlaid, marks, layers }) {
    const { turns, players, firstSeat } = this.header;
    Object.assign(this.layers, { overlaid, choices: layers });
    this.marks.choose(marks);
    this.inspect(seat in players ? seat : firstSeat, fog);
    if (turn === null) this.playhead.play();
    else this.playhead.seek(turns.findLastIndex((other) => other <= turn));
  }

  async #loadLayers(bots) {
    const { fingerprint, stage } = this.header;
    this.#layersLoaded = false;
    const lists = await Promise.all(bots.map((bot) => loadPart(`layers/${bot}`, fingerprint)));
    if (bots[0] !== this.seat) return;
    this.layers.fill(stage.layers, lists.flat());
    this.#layersLoaded = true;
    this.refresh();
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
    const tracks = [this.#scenes, ...this.#thoughts];
    const isLoaded = (index) => this.#layersLoaded && tracks.every((track) => track.at(index));
    this.#scheduled = false;
    playhead.advance((now - (this.#lastTick ?? now)) / 1000, isLoaded);
    const ahead = playhead.playing ? 1 + Math.ceil(playhead.speed) : 1;
    for (const track of tracks) track.want(playhead.index, ahead);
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
    layers.notice(this.stageShapes.concat(scene));
    const scenes = this.#thoughts.map((track) => {
      const drawn = layers.overlaid ? track.at(index).shapes : [];
      // A bot's grids lie on the ground, so that they tint nothing that stands there.
      const above = drawn.filter((shape) => !gridOf(shape));
      return layers.visible(drawn.filter(gridOf).concat(scene, above));
    });
    world.show(layers.visible(this.stageShapes), scenes);
    byId("world").classList.toggle("empty", world.empty);
    notify(this.#failure || (world.empty && !byId("engine") ? NOTHING_DRAWN : ""));
  }

  #showPanels() {
    const { seat, header } = this;
    const { index } = this.playhead;
    const key = `${index} ${seat} ${Boolean(this.#numbers)}`;
    if (key === this.#panelsKey) return;
    this.#panelsKey = key;
    const past = this.marks.until(index);
    const [own, other] = this.#thoughts.map((track) => track.at(index));
    setText(byId("turn"), turnName(header, index));
    this.marks.showCaption(index);
    this.#showEngine();
    this.scoreboard.show(index, seat, past);
    this.inspectors[0].show(seat, header.players[seat], own, {
      milliseconds: this.#numbers?.milliseconds[index][seat],
      failed: past.some((mark) => mark.kind === "fault" && mark.seat === seat),
    });
    if (!other) return;
    this.inspectors[1].show(seat, header.compared, other, {});
    const differs = past.some((mark) => mark.kind === "difference" && mark.index === index);
    byId("inspector").classList.toggle("differs", differs);
  }

  /** Kaggle's own player follows ours. It can only be told things: nothing it says is read. */
  #showEngine() {
    const turn = { step: this.playhead.index, playing: false, parentHandlesUi: true };
    byId("engine")?.contentWindow?.postMessage(turn, "*");
  }

  /** The whole game's numbers take a while to work out, so they wait for the first picture. */
  async #loadNumbers() {
    this.#wantsNumbers = false;
    this.#numbers = await loadPart("timeline", this.header.fingerprint);
    const { stats, milliseconds, marks } = this.#numbers;
    const from = this.header.turns.lastIndexOf(0) + 1; // Turn 0 includes starting up.
    const series = [...stats, { name: "ms", values: milliseconds, from }];
    this.timeline.fill(series);
    this.scoreboard.fill(series);
    this.marks.fill(marks);
  }

  #writeLink() {
    const turn = this.header.turns[this.playhead.index];
    const { seat, fog, layers } = this;
    const { overlaid, choices } = layers;
    writeLink({ turn, seat, fog, overlaid, marks: this.marks.kind, layers: choices });
  }
}

function notify(message) {
  byId("notice").hidden = !message;
  setText(byId("notice"), message);
}

loadPart("header")
  .then((header) => new Player(header))
  .catch((error) => notify(error.message));
