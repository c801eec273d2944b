// The one renderer: shapes onto a canvas, whatever the game, and what lies under the pointer.

import { bitmap, heatRange } from "botdojo/bitmaps.js";
import { color, themeValue } from "botdojo/colors.js";
import { clamp, formatNumber } from "botdojo/dom.js";
import { gridOf, isLine, trace } from "botdojo/geometry.js";

const FONT = themeValue("sans");
const LEGIBLE_PIXELS = 4;
const HOVER_PIXELS = 4;

/** Paint in order. The context is in world units, each of which is `scale` pixels. */
export function paint(context, shapes, scale) {
  context.lineCap = context.lineJoin = "round";
  context.imageSmoothingEnabled = false;
  for (const shape of shapes) {
    context.globalAlpha = clamp(shape.alpha, 0, 1);
    context.fillStyle = context.strokeStyle = color(shape.color).css;
    (PAINTERS[shape.shape] ?? paintOutline)(context, shape, scale);
  }
}

const PAINTERS = {
  arrow: paintArrow,
  dots: paintDots,
  text: paintText,
  tiles: paintGrid,
  heat: paintGrid,
  fog: paintFog,
};

function paintOutline(context, shape, scale) {
  context.beginPath();
  trace(context, shape);
  if (shape.stroke > 0 || isLine(shape)) {
    context.lineWidth = Math.max(shape.stroke, 1 / scale);
    context.stroke();
  } else {
    context.fill();
  }
}

function paintArrow(context, shape, scale) {
  const [x, y] = shape.points.at(-1) ?? [];
  const last = shape.points.findLastIndex((point) => point[0] !== x || point[1] !== y);
  if (last < 0) return;
  const [fromX, fromY] = shape.points[last];
  const length = Math.hypot(x - fromX, y - fromY);
  const head = Math.min(
    Math.max(3.5 * shape.stroke, 7 / scale),
    Math.max(length, 2 * shape.stroke),
  );
  const [dx, dy] = [((x - fromX) / length) * head, ((y - fromY) / length) * head];
  const [neckX, neckY] = [x - dx, y - dy];
  paintOutline(
    context,
    { ...shape, points: [...shape.points.slice(0, last + 1), [neckX, neckY]] },
    scale,
  );
  const points = [
    [x, y],
    [neckX - dy / 2, neckY + dx / 2],
    [neckX + dy / 2, neckY - dx / 2],
  ];
  paintOutline(context, { shape: "polygon", points }, scale);
}

function paintDots(context, { points, radius }, scale) {
  const size = Math.max(radius, 1 / scale);
  // One fill for each: browsers draw a lone circle far faster than a path of many.
  for (const [x, y] of points) {
    context.beginPath();
    context.arc(x, y, size, 0, 2 * Math.PI);
    context.fill();
  }
}

/** Text is set in pixels, so that it is sharp, and upright in a world whose y points up. */
function paintText(context, { x, y, text, size, color: name }, scale) {
  const pixels = size * scale;
  if (!(pixels >= LEGIBLE_PIXELS)) return;
  const place = context.getTransform().transformPoint({ x, y });
  context.save();
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, place.x, place.y);
  context.font = `700 ${pixels.toFixed(1)}px ${FONT}`;
  context.textAlign = "center";
  const baseline = 0.36 * pixels; // Half the height of a digit.
  if (Math.max(...color(name).rgba.slice(0, 3)) > 128) {
    context.strokeStyle = color("fog").css;
    context.lineWidth = Math.min(pixels / 5, 4);
    context.strokeText(text, 0, baseline);
  }
  context.fillText(text, 0, baseline);
  context.restore();
}

/** Each hole narrows the clip, so holes may overlap. */
function paintFog(context, { points: [corner], holes }) {
  context.save();
  for (const points of holes) {
    const outside = trace(new Path2D(), { shape: "polygon", points });
    outside.rect(0, 0, ...corner);
    context.clip(outside, "evenodd");
  }
  context.fillRect(0, 0, ...corner);
  context.restore();
}

function paintGrid(context, shape) {
  const image = bitmap(shape);
  if (image) context.drawImage(image, 0, 0);
}

const probe = new OffscreenCanvas(1, 1).getContext("2d");

/** What the shapes at a point of the world have to say, topmost first. */
export function describe(shapes, x, y, scale) {
  const lines = shapes.toReversed().map((shape) => {
    if (shape.shape === "heat") return describeHeat(shape, x, y);
    return shape.tip && covers(shape, x, y, HOVER_PIXELS / scale) ? shape.tip : "";
  });
  return [...new Set(lines.filter(Boolean))];
}

const cellAt = (shape, x, y) => gridOf(shape)[Math.floor(y)]?.[Math.floor(x)] ?? null;

function describeHeat(shape, x, y) {
  const value = cellAt(shape, x, y);
  if (value === null) return "";
  const [low, high] = heatRange(shape).map(formatNumber);
  return `${shape.tip || shape.layer || "heat"}: ${formatNumber(value)}  (${low} to ${high})`;
}

function covers(shape, x, y, margin) {
  if (shape.shape === "tiles") return Object.hasOwn(shape.colors, cellAt(shape, x, y));
  if (shape.shape === "dots") {
    const near = Math.max(shape.radius, margin);
    return shape.points.some((point) => Math.hypot(point[0] - x, point[1] - y) <= near);
  }
  const path = trace(new Path2D(), shape);
  probe.lineWidth = (shape.stroke ?? 0) + margin;
  return probe.isPointInStroke(path, x, y) || (!isLine(shape) && probe.isPointInPath(path, x, y));
}
