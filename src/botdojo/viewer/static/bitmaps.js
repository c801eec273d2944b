// Tiles and heat maps as images of one pixel a cell, made once for each shape.

import { color, heatColor } from "botdojo/colors.js";
import { gridOf, gridWidth } from "botdojo/geometry.js";

const MAX_CELLS = 1 << 20;
const HEAT_LEVELS = 64;
const KEPT_BITMAPS = 32;

const made = new Map();

/** The shape's image, or null if it is empty or too large. */
export function bitmap(shape) {
  const image = made.has(shape) ? made.get(shape) : render(shape);
  made.delete(shape);
  made.set(shape, image);
  if (made.size > KEPT_BITMAPS) made.delete(made.keys().next().value);
  return image;
}

/** The least and the greatest value of a heat map. */
export function heatRange({ values }) {
  let [low, high] = [Infinity, -Infinity];
  for (const row of values) {
    for (const value of row) {
      if (value === null) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return [low, high];
}

function render(shape) {
  const grid = gridOf(shape);
  const width = gridWidth(grid);
  if (width === 0 || width * grid.length > MAX_CELLS) return null;
  const image = new ImageData(width, grid.length);
  const pixels = new Uint32Array(image.data.buffer);
  const pixelOf = shape.shape === "heat" ? heatPixels(shape) : tilePixels(shape);
  grid.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) pixels[y * width + x] = pixelOf(row[x]);
  });
  const canvas = new OffscreenCanvas(width, grid.length);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

const pixel = (rgba) => new Uint32Array(Uint8ClampedArray.from(rgba).buffer)[0];

function tilePixels({ colors }) {
  const palette = new Map(
    Object.entries(colors).map(([key, name]) => [key, pixel(color(name).rgba)]),
  );
  return (key) => palette.get(key) ?? 0;
}

function heatPixels(shape) {
  const [low, high] = heatRange(shape);
  const top = HEAT_LEVELS - 1;
  const palette = Array.from({ length: HEAT_LEVELS }, (_, i) =>
    pixel(heatColor(shape.color, i / top)),
  );
  const level = (value) => (high > low ? Math.round(((value - low) / (high - low)) * top) : top);
  return (value) => (value === null ? 0 : palette[level(value)]);
}
