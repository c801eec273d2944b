// The game's marked moments: their legend, the caption, and stepping from one to the next.

import { byId, element, nameplate, turnName } from "botdojo/dom.js";

const CAPTION_SECONDS = 2;
const CAPTION_LINES = 3;

/** Kinds of mark differ in shape, as their colours tell the seats. */
const SYMBOLS = new Map(Object.entries({ kill: "▼", capture: "◆", fault: "■", difference: "≠" }));
const OTHER_SYMBOLS = "●▲○□△";

export class Marks {
  all = [];
  /** The kind that is stepped through; "" for every kind. */
  kind = "";
  #buttons = new Map();

  constructor(header, onChange) {
    this.header = header;
    this.onChange = onChange;
  }

  fill(marks) {
    const others = [...OTHER_SYMBOLS];
    for (const [kind, found] of Map.groupBy(marks, (mark) => mark.kind)) {
      const symbol = SYMBOLS.get(kind) ?? others.shift() ?? "•";
      for (const mark of found) mark.symbol = symbol;
      const button = element("button", { className: "plain" }, `${symbol} ${kind} ${found.length}`);
      button.title = "Step through only these, with [ and ]";
      button.onclick = () => this.choose(kind === this.kind ? "" : kind);
      this.#buttons.set(kind, button);
    }
    this.all = marks;
    byId("legend").replaceChildren(...this.#buttons.values());
    this.choose(this.#buttons.has(this.kind) ? this.kind : "");
  }

  choose(kind) {
    this.kind = kind;
    for (const [its, button] of this.#buttons) button.setAttribute("aria-pressed", its === kind);
    this.onChange();
  }

  chooseNext() {
    const kinds = [...this.#buttons.keys()];
    this.choose(kinds[kinds.indexOf(this.kind) + 1] ?? "");
  }

  get chosen() {
    return this.all.filter((mark) => !this.kind || mark.kind === this.kind);
  }

  until(index) {
    return this.all.filter((mark) => mark.index <= index);
  }

  /** Every mark of this frame, and as many of those just before as there is room for. */
  showCaption(index) {
    const since = index - CAPTION_SECONDS * this.header.stage.turns_per_second;
    const lingers = (mark) => mark.index >= since && mark.kind !== "difference";
    const recent = this.until(index).filter((mark) => mark.index === index || lingers(mark));
    const lines = Math.max(CAPTION_LINES, recent.filter((mark) => mark.index === index).length);
    byId("events").replaceChildren(...recent.slice(-lines).map((mark) => this.#line(mark)));
  }

  #line({ index, seat, symbol, text }) {
    const player = this.header.players[seat];
    const when = element("span", { className: "quiet" }, `${symbol} ${turnName(this.header, index)} `);
    return element("li", {}, when, ...(player ? nameplate(seat, player.bot) : []), ` ${text}`);
  }
}
