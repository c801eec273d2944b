// Small helpers for the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Change an element's text only if it differs, which spares the layout and keeps a selection. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A seat's number on its colour, then its bot's name. */
export function nameplate(seat, name) {
  const chip = element("span", { className: "seat" }, String(seat));
  chip.style.setProperty("--color", `var(--seat${seat % 10})`);
  return [chip, element("span", { className: "name", title: name }, name)];
}

/** What to call a frame. One before the first turn or after the last has no number. */
export function turnName({ turns, lastTurn }, index) {
  if (turns[index] < 0) return "start";
  return turns[index] > lastTurn ? "end" : `turn ${turns[index]}`;
}

const LARGE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatNumber(number) {
  if (typeof number !== "number") return "";
  const size = Math.abs(number);
  if (size >= 1e9 || (size > 0 && size < 1e-4)) return number.toExponential(2);
  return (size >= 100 ? LARGE : SMALL).format(number + 0);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Clear a canvas, match it to its size on screen, and return a context in CSS pixels. */
export function freshContext(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.globalAlpha = 1;
  return context;
}

/** Show lines of text beside the pointer; with no lines, hide them. */
export function showTip(pointer, lines) {
  const tip = byId("tip");
  tip.hidden = lines.length === 0;
  if (tip.hidden) return;
  setText(tip, lines.join("\n"));
  const beside = (at, size, room) =>
    at + size + 24 < room ? at + 16 : Math.max(at - size - 12, 0);
  tip.style.left = `${beside(pointer.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${beside(pointer.clientY, tip.offsetHeight, innerHeight)}px`;
}
