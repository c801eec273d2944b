// The named layers of shapes, each with a checkbox.

import { byId, element } from "botdojo/dom.js";

const MAX_CHECKBOXES = 64;
const PARENTHESISED = /^\((.+)\)$/;

export class Layers {
  /** By name, what the user has switched on or off. */
  choices = new Map();
  /** False while all that the bot drew is hidden. */
  overlaid = true;
  /** By name, whether each layer is on unless the user says otherwise. */
  #defaults = new Map();
  #ofTheBot = new Set();
  #boxes = new Map();

  constructor(onChange) {
    this.onChange = onChange;
  }

  /**
   * List the game's layers, and a bot's as pairs of a layer and its first kind of shape. One whose
   * name is in parentheses starts off, and as heat maps hide each other, so does every heat map
   * after the first. The user's choices stay.
   */
  fill(ofTheGame, ofTheBot) {
    const named = ofTheBot.map(([layer, kind]) => [layer || "overlay", kind]);
    const startsOn = (layer) => !PARENTHESISED.test(layer);
    const heat = named.filter(([layer, kind]) => kind === "heat" && startsOn(layer));
    const covered = (layer) => layer !== heat[0]?.[0] && heat.some(([other]) => other === layer);
    this.#ofTheBot = new Set(named.map(([layer]) => layer));
    this.#defaults = new Map(
      [...ofTheGame, ...this.#ofTheBot]
        .slice(0, MAX_CHECKBOXES)
        .map((layer) => [layer, startsOn(layer) && !covered(layer)]),
    );
    this.#build();
  }

  /** Add the layers of a scene, for a game that did not declare them. */
  notice(shapes) {
    const count = this.#defaults.size;
    for (const { layer } of shapes) {
      if (!layer || this.#defaults.has(layer) || this.#defaults.size >= MAX_CHECKBOXES) continue;
      this.#defaults.set(layer, !PARENTHESISED.test(layer));
    }
    if (this.#defaults.size > count) this.#build();
    for (const [layer, box] of this.#boxes) box.checked = this.isOn(layer);
  }

  isOn(layer) {
    if (!this.overlaid && this.#ofTheBot.has(layer)) return false;
    return this.choices.get(layer) ?? this.#defaults.get(layer) ?? true;
  }

  visible(shapes) {
    return shapes.filter((shape) => this.isOn(shape.layer));
  }

  /** Ticking one of the bot's layers while all are hidden shows that one alone. */
  #switch(layer, on) {
    if (!this.overlaid && this.#ofTheBot.has(layer)) {
      for (const other of this.#ofTheBot) this.choices.set(other, false);
      this.overlaid = true;
    }
    this.choices.set(layer, on);
    this.onChange();
  }

  #build() {
    this.#boxes.clear();
    const labels = [...this.#defaults.keys()].map((layer) => {
      const box = element("input", { type: "checkbox", checked: this.isOn(layer) });
      box.oninput = () => this.#switch(layer, box.checked);
      this.#boxes.set(layer, box);
      const name = layer.replace(PARENTHESISED, "$1");
      return element("label", {}, box, element("span", { className: "name" }, name));
    });
    byId("layers").replaceChildren(...labels);
  }
}
