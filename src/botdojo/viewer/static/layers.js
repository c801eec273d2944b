// The named layers of shapes, each with a checkbox.

import { byId, element } from "botdojo/dom.js";

const MAX_CHECKBOXES = 64;
const PARENTHESISED = /^\((.+)\)$/;

export class Layers {
  /** By name, what the user has switched on or off. */
  choices = new Map();
  /** By name, whether each layer met so far is on unless the user says otherwise. */
  #defaults = new Map();
  #hasHeat = false;
  #stale = true;

  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Start a new list, as for another bot. The user's choices stay. */
  forget() {
    this.#defaults.clear();
    this.#hasHeat = false;
    this.#stale = true;
  }

  /**
   * Give new layers a checkbox. One whose name is in parentheses starts off, and as heat maps
   * hide each other, so does every heat map after the first.
   */
  notice(shapes) {
    for (const { layer, shape } of shapes) {
      if (!layer || this.#defaults.has(layer) || this.#defaults.size >= MAX_CHECKBOXES) continue;
      const on = !PARENTHESISED.test(layer) && !(shape === "heat" && this.#hasHeat);
      this.#defaults.set(layer, on);
      this.#hasHeat ||= on && shape === "heat";
      this.#stale = true;
    }
    if (this.#stale) this.#build();
  }

  isOn(layer) {
    return this.choices.get(layer) ?? this.#defaults.get(layer) ?? true;
  }

  visible(shapes) {
    return shapes.filter((shape) => this.isOn(shape.layer));
  }

  #build() {
    const labels = [...this.#defaults.keys()].map((layer) => {
      const box = element("input", { type: "checkbox", checked: this.isOn(layer) });
      box.onchange = () => {
        this.choices.set(layer, box.checked);
        this.onChange();
      };
      const name = layer.replace(PARENTHESISED, "$1");
      return element("label", {}, box, element("span", { className: "name" }, name));
    });
    byId("layers").replaceChildren(...labels);
    this.#stale = false;
  }
}
