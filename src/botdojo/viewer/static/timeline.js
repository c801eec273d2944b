// The scrubber: a chart of one number over the whole game, with marks under it.

import { color, seatColor, themeValue } from "botdojo/colors.js";
import { byId, element, formatNumber, freshContext, showTip, turnName } from "botdojo/dom.js";

const EDGE = 6; // Half the width of the scrubber's thumb.
const MARK_PIXELS = 11;
const MARK_ROWS = 4;
const MAX_TIPS = 12;
const CHART_PIXELS = 60;

export class Timeline {
  #series = null;
  #backdrop = element("canvas");
  #pixels = [0, 0];
  #position = 0;

  constructor(header, marks, onSeek) {
    this.header = header;
    this.marks = marks;
    this.rows = Math.min(header.players.length, MARK_ROWS);
    byId("timeline").style.height = `${CHART_PIXELS + 6 + this.rows * MARK_PIXELS}px`;
    this.last = header.turns.length - 1;
    const scrubber = byId("scrubber");
    scrubber.max = this.last;
    scrubber.oninput = () => onSeek(scrubber.valueAsNumber);
    scrubber.onpointermove = (event) => showTip(event, this.#describe(event.offsetX));
    scrubber.onpointerleave = () => showTip(null, []);
    new ResizeObserver(([{ contentRect }]) => {
      this.#pixels = [contentRect.width, contentRect.height];
      this.repaint();
    }).observe(byId("timeline"));
  }

  /** A series has a `name`, `values` by frame and seat, and the frame `from` which it is scaled. */
  fill(allSeries) {
    const buttons = allSeries.map((series) => {
      const button = element("button", { className: "plain" }, series.name);
      button.onclick = () => {
        for (const other of buttons) other.setAttribute("aria-pressed", other === button);
        this.#series = series;
        this.repaint();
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
    context.fillRect(x, 0, width - x, CHART_PIXELS - 2);
    context.globalAlpha = 1;
    context.fillStyle = color("muted").css;
    context.fillRect(EDGE, CHART_PIXELS - 1, x - EDGE, 2);
    context.fillStyle = color("ink").css;
    context.fillRect(x - 0.75, 0, 1.5, CHART_PIXELS);
    context.beginPath();
    context.arc(x, CHART_PIXELS, 4.5, 0, 2 * Math.PI);
    context.fill();
  }

  #x(index) {
    return EDGE + ((this.#pixels[0] - 2 * EDGE) * index) / Math.max(this.last, 1);
  }

  repaint() {
    const [width, height] = this.#pixels;
    const context = freshContext(this.#backdrop, width, height);
    context.fillStyle = color("block").css;
    context.fillRect(EDGE, CHART_PIXELS - 1, width - 2 * EDGE, 2);
    if (this.#series) this.#paintSeries(context, CHART_PIXELS - 5);
    this.#paintMarks(context);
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
    context.textAlign = "left";
    context.fillStyle = color("muted").css;
    context.font = `11px ${themeValue("sans")}`;
    context.strokeStyle = color("panel").css;
    context.lineWidth = 4;
    context.strokeText(formatNumber(high), EDGE + 4, 11);
    context.fillText(formatNumber(high), EDGE + 4, 11);
  }

  /** Each seat has a row, and the marks of one frame in one row stand side by side. */
  #paintMarks(context) {
    const crowds = new Map();
    context.font = `${MARK_PIXELS}px ${themeValue("sans")}`;
    context.textAlign = "center";
    for (const { index, seat, symbol } of this.marks.chosen) {
      const row = seat % this.rows;
      const before = crowds.get(`${index} ${row}`) ?? 0;
      crowds.set(`${index} ${row}`, before + 1);
      context.fillStyle = seatColor(seat);
      const x = this.#x(index) + before * MARK_PIXELS * 0.7 * (index > this.last / 2 ? -1 : 1);
      context.fillText(symbol, x, CHART_PIXELS + 3 + (row + 1) * MARK_PIXELS);
    }
  }

  #describe(x) {
    const { turns, players } = this.header;
    const share = (x - EDGE) / (this.#pixels[0] - 2 * EDGE);
    const index = Math.round(share * this.last);
    if (!(index in turns)) return [];
    const near = this.marks.chosen.filter((mark) => Math.abs(this.#x(mark.index) - x) <= EDGE);
    const numbers = this.#series?.values[index] ?? [];
    const who = (seat) => `[${seat}] ${players[seat]?.bot ?? ""}`;
    return [
      turnName(this.header, index),
      ...numbers.map((value, seat) => `${who(seat)}: ${formatNumber(value)}`),
      ...near
        .slice(0, MAX_TIPS)
        .map((mark) => `${turnName(this.header, mark.index)}: ${who(mark.seat)} ${mark.text}`),
    ];
  }
}
