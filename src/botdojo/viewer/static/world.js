// The window on the game's world: a camera, a canvas for the stage and one for what moves.
// Two bots that are compared have a pane each, which share the camera.

import { clamp, freshContext, showTip } from "botdojo/dom.js";
import { reach } from "botdojo/geometry.js";
import { describe, paint } from "botdojo/paint.js";
import { traceSight } from "botdojo/sight.js";

const MARGIN_PIXELS = 20;
const MAX_ZOOM = 60;
const MAX_TIPS = 6;
const PAN_PIXELS = 60;

export class World {
  #panes = [...document.querySelectorAll(".pane")];
  #pixels = [0, 0];
  #zoom = 1;
  /** The point of the world in the middle of the window, as a share of each side. */
  #centre = [0.5, 0.5];
  #stageKey = "";
  #shapes = [];
  #pointer = null;

  /** `onChange` asks for a new picture. */
  constructor(stage, onChange) {
    this.stage = stage;
    this.size = [stage.width, stage.height];
    this.unknown = this.empty;
    this.flip = stage.y_up ? -1 : 1;
    this.onChange = onChange;
    new ResizeObserver(([{ contentRect }]) => {
      this.#pixels = [contentRect.width, contentRect.height];
      onChange();
    }).observe(this.#panes[0]);
    this.#panes.forEach((node, pane) => this.#listen(node, pane));
  }

  get empty() {
    return !this.size.every((side) => side > 0);
  }

  /** Pixels to a unit of the world. */
  get scale() {
    const fits = this.size.map((side, axis) => (this.#pixels[axis] - 2 * MARGIN_PIXELS) / side);
    return Math.max(Math.min(...fits), 1e-9) * this.#zoom;
  }

  get #matrix() {
    const [x, y] = this.size.map((side, axis) => side * this.#centre[axis]);
    return new DOMMatrix()
      .translate(this.#pixels[0] / 2, this.#pixels[1] / 2)
      .scale(this.scale, this.scale * this.flip)
      .translate(-x, -y);
  }

  /** A scene for each pane. The stage is painted only when the camera or its layers change. */
  show(stageShapes, untraced) {
    const { opaque } = this.stage;
    const scenes = untraced.map((shapes) => shapes.map((shape) => traceSight(shape, opaque)));
    if (this.unknown) this.#grow(scenes.flat());
    if (this.empty) return;
    const key = `${this.#matrix} ${this.#pixels} ${devicePixelRatio} ${stageShapes.map((s) => s.layer)}`;
    if (key !== this.#stageKey) {
      const [width, height] = this.size;
      const floor = {
        shape: "box",
        x: 0,
        y: 0,
        width,
        height,
        corner: 0,
        color: "floor",
        alpha: 1,
      };
      const rim = { ...floor, color: "rule", stroke: 4 / this.scale };
      for (const pane of this.#panes) this.#paint(pane.children[0], [rim, floor, ...stageShapes]);
      this.#stageKey = key;
    }
    scenes.forEach((shapes, pane) => this.#paint(this.#panes[pane].children[1], shapes));
    this.#shapes = scenes.map((shapes) => [...stageShapes, ...shapes]);
    if (this.#pointer) this.#hover();
  }

  /** Zoom about a point of the window, by default its middle. */
  zoomBy(factor, [x, y] = this.#pixels.map((side) => side / 2)) {
    const before = this.#toWorld(x, y);
    this.#zoom = clamp(this.#zoom * factor, 1, MAX_ZOOM);
    const after = this.#toWorld(x, y);
    if (this.#zoom === 1) this.fit();
    else this.#shift(before.x - after.x, before.y - after.y);
  }

  /** Move the view by a step to the right and down. */
  pan(right, down) {
    this.#shift((right * PAN_PIXELS) / this.scale, ((down * PAN_PIXELS) / this.scale) * this.flip);
  }

  fit() {
    if (this.unknown) this.size = [0, 0];
    this.#zoom = 1;
    this.#centre = [0.5, 0.5];
    this.onChange();
  }

  /** An outside referee's world is as large as all that has been drawn since the last `fit`. */
  #grow(shapes) {
    for (const corner of shapes.map(reach)) {
      this.size = this.size.map((side, axis) => Math.max(side, Math.ceil(corner[axis])));
    }
  }

  #paint(canvas, shapes) {
    const context = freshContext(canvas, ...this.#pixels);
    context.setTransform(context.getTransform().multiply(this.#matrix));
    paint(context, shapes, this.scale);
  }

  #toWorld(x, y) {
    return this.#matrix.inverse().transformPoint({ x, y });
  }

  #shift(...by) {
    this.#centre = this.#centre.map((share, axis) =>
      clamp(share + by[axis] / this.size[axis] || 0, 0, 1),
    );
    this.onChange();
  }

  #hover() {
    const { x, y } = this.#toWorld(this.#pointer.offsetX, this.#pointer.offsetY);
    const inside = x >= 0 && y >= 0 && x < this.size[0] && y < this.size[1];
    const tips = describe(this.#shapes[this.#pointer.pane] ?? [], x, y, this.scale).slice(0, MAX_TIPS);
    const down = (value) => (Math.floor(value * 10) / 10).toFixed(1);
    const values = { x: down(x), y: down(y), col: Math.floor(x), row: Math.floor(y) };
    const place = this.stage.pointer.replace(/{(\w+)}/g, (_, name) => values[name]);
    showTip(this.#pointer, inside ? [place, ...tips] : []);
  }

  #listen(node, pane) {
    const leave = () => {
      this.#pointer = null;
      showTip(null, []);
    };
    node.onpointerleave = leave;
    node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
    node.onpointerup = () => node.classList.remove("dragging");
    node.ondblclick = () => this.fit();
    node.onpointermove = (event) => {
      if (node.hasPointerCapture(event.pointerId)) {
        node.classList.add("dragging");
        leave();
        this.#shift(-event.movementX / this.scale, (-event.movementY / this.scale) * this.flip);
      } else {
        const { offsetX, offsetY, clientX, clientY } = event;
        this.#pointer = { offsetX, offsetY, clientX, clientY, pane };
        this.#hover();
      }
    };
    node.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -120, 120) / 400), [event.offsetX, event.offsetY]);
    };
  }
}
