// From the name of a colour to its value: the theme's, or any that CSS knows, perhaps shaded.

const SHADES = new Map([
  ["dark", (channel) => channel * 0.58],
  ["light", (channel) => channel + (255 - channel) * 0.4],
]);

/** Low to high on a heat map. Lightness rises all the way, so it needs no colour vision. */
const RAMP = [
  [70, 40, 150],
  [150, 45, 150],
  [220, 75, 105],
  [250, 145, 50],
  [252, 235, 130],
];

const theme = getComputedStyle(document.documentElement);
const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const known = new Map();

export const themeValue = (name) => theme.getPropertyValue(`--${name}`).trim();

/** `{rgba, css}` for a name such as "seat0/dark". What is no colour is drawn in ink. */
export function color(name) {
  if (!known.has(name)) known.set(name, resolve(name));
  return known.get(name);
}

export const seatColor = (seat) => color(`seat${seat % 10}`).css;

function resolve(name) {
  const [base, shade] = name.toLowerCase().split("/");
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = themeValue("ink");
  probe.fillStyle = themeValue(base) || base;
  probe.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  const rgb = [red, green, blue].map(SHADES.get(shade) ?? Number).map(Math.round);
  return { rgba: [...rgb, alpha], css: `rgba(${rgb}, ${alpha / 255})` };
}

/** `[r, g, b, a]` for a level from 0 to 1: on the ramp, or in a named colour by opacity. */
export function heatColor(name, level) {
  if (name !== "ink") return [...color(name).rgba.slice(0, 3), 25 + 165 * level];
  const place = level * (RAMP.length - 1);
  const below = Math.min(Math.floor(place), RAMP.length - 2);
  const mix = (low, channel) => low + (RAMP[below + 1][channel] - low) * (place - below);
  return [...RAMP[below].map(mix), 85 + 75 * level];
}
