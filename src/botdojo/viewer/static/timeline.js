// The scrubber: a chart of one number over the whole game, with marks under it.

import { color, seatColor, themeValue } from "botdojo/colors.js";
import { byId, element, formatNumber, freshContext, showTip } from "botdojo/dom.js";

const EDGE = 6; // Half the width of the scrubber's thumb.
const MARK_LANE = 18;
const MARK_SIZE = 4.5;
const MAX_TIPS = 8;

/** Kinds of mark differ in shape, as their colours tell the seats. */
const MARK_OUTLINES = new Map([
  [
    "kill",
    [
      [-0.75, -0.7],
      [0.75, -0.7],
      [0, 0.8],
    ],
  ],
  [
    "capture",
    [
      [0, -1.25],
      [1.1, 0],
      [0, 1.25],
      [-1.1, 0],
    ],
  ],
  [
    "fault",
    [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ],
  ],
]);
const OUTLINED = ["capture", "fault"];
const OTHER_MARK = [
  [-0.25, -1],
  [0.25, -1],
  [0.25, 1],
  [-0.25, 1],
];

export class Timeline {
  marks = [];
  #series = null;
  #backdrop = element("canvas");
  #pixels = [0, 0];
  #position = 0;

  constructor(header, onSeek) {
    this.header = header;
    this.last = header.turns.length - 1;
    const scrubber = byId("scrubber");
    scrubber.max = this.last;
    scrubber.oninput = () => onSeek(scrubber.valueAsNumber);
    scrubber.onpointermove = (event) => showTip(event, this.#describe(event.offsetX));
    scrubber.onpointerleave = () => showTip(null, []);
    new ResizeObserver(([{ contentRect }]) => {
      this.#pixels = [contentRect.width, contentRect.height];
      this.#paintBackdrop();
    }).observe(byId("timeline"));
  }

  /** A series has a `name`, `values` by frame and seat, and the frame `from` which it is scaled. */
  fill(allSeries, marks) {
    this.marks = marks;
    const buttons = allSeries.map((series) => {
      const button = element("button", { className: "plain" }, series.name);
      button.onclick = () => {
        for (const other of buttons) other.classList.toggle("chosen", other === button);
        this.#series = series;
        this.#paintBackdrop();
      };
      return button;
    });
    byId("series").replaceChildren(...buttons);
    const varies = ({ values }) => values.some((row) => String(row) !== String(values[0]));
    buttons[Math.max(allSeries.findIndex(varies), 0)].click();
  }

  /** `position` counts frames, and may lie between two. */
  show(position) {
    this.#position = position;
    const [width, height] = this.#pixels;
    if (width === 0) return;
    byId("scrubber").value = Math.ceil(position);
    const context = freshContext(byId("chart"), width, height);
    const x = this.#x(position);
    context.drawImage(this.#backdrop, 0, 0, width, height);
    context.fillStyle = color("panel").css;
    context.globalAlpha = 0.35;
    context.fillRect(x, 0, width - x, height - MARK_LANE - 2);
    context.globalAlpha = 1;
    context.fillStyle = color("muted").css;
    context.fillRect(EDGE, height - MARK_LANE - 1, x - EDGE, 2);
    context.fillStyle = color("ink").css;
    context.fillRect(x - 0.75, 0, 1.5, height - MARK_LANE);
    context.beginPath();
    context.arc(x, height - MARK_LANE, 4.5, 0, 2 * Math.PI);
    context.fill();
  }

  #x(index) {
    return EDGE + ((this.#pixels[0] - 2 * EDGE) * index) / Math.max(this.last, 1);
  }

  #paintBackdrop() {
    const [width, height] = this.#pixels;
    const context = freshContext(this.#backdrop, width, height);
    context.fillStyle = color("block").css;
    context.fillRect(EDGE, height - MARK_LANE - 1, width - 2 * EDGE, 2);
    if (this.#series) this.#paintSeries(context, height - MARK_LANE - 5);
    const onTop = (mark) => OUTLINED.indexOf(mark.kind);
    const marks = this.marks.toSorted((a, b) => onTop(a) - onTop(b));
    for (const mark of marks) this.#paintMark(context, mark, height - MARK_SIZE - 2);
    this.show(this.#position);
  }

  #paintSeries(context, bottom) {
    const { values, from = 0 } = this.#series;
    const numbers = values
      .slice(from)
      .flat()
      .filter((value) => value !== null);
    const low = numbers.reduce((a, b) => Math.min(a, b), 0);
    const high = numbers.reduce((a, b) => Math.max(a, b), low);
    const y = (value) => bottom - ((bottom - 4) * (value - low)) / (high - low || 1);
    context.lineWidth = 1.6;
    context.lineJoin = "round";
    for (const seat of [...this.header.players.keys()].reverse()) {
      context.strokeStyle = seatColor(seat);
      context.beginPath();
      values.forEach((bySeat, index) => {
        if (typeof bySeat[seat] === "number") context.lineTo(this.#x(index), y(bySeat[seat]));
      });
      context.stroke();
    }
    context.fillStyle = color("muted").css;
    context.font = `11px ${themeValue("sans")}`;
    context.strokeStyle = color("panel").css;
    context.lineWidth = 4;
    context.strokeText(formatNumber(high), EDGE + 4, 11);
    context.fillText(formatNumber(high), EDGE + 4, 11);
  }

  #paintMark(context, { index, kind, seat }, y) {
    context.beginPath();
    for (const [dx, dy] of MARK_OUTLINES.get(kind) ?? OTHER_MARK) {
      context.lineTo(this.#x(index) + dx * MARK_SIZE, y + dy * MARK_SIZE);
    }
    context.closePath();
    context.fillStyle = seatColor(seat);
    context.fill();
    context.strokeStyle = color("ink").css;
    context.lineWidth = 1;
    if (OUTLINED.includes(kind)) context.stroke();
  }

  #describe(x) {
    const { turns, players } = this.header;
    const share = (x - EDGE) / (this.#pixels[0] - 2 * EDGE);
    const index = Math.round(share * this.last);
    if (!(index in turns)) return [];
    const near = this.marks.filter((mark) => Math.abs(this.#x(mark.index) - x) <= MARK_SIZE);
    const numbers = this.#series?.values[index] ?? [];
    const who = (seat) => `[${seat}] ${players[seat]?.bot ?? ""}`;
    return [
      `turn ${turns[index]}`,
      ...numbers.map((value, seat) => `${who(seat)}: ${formatNumber(value)}`),
      ...near
        .slice(0, MAX_TIPS)
        .map((mark) => `turn ${turns[mark.index]}: ${who(mark.seat)} ${mark.text}`),
    ];
  }
}
