// Where shapes are: their outlines, their extent, and their places between two turns.
// The shapes themselves are defined in core/shapes.py.

const TURN = 2 * Math.PI;
const GLIDING = ["x", "y", "width", "height", "radius", "spread", "alpha"];

export const isLine = (shape) => shape.shape === "line" || shape.shape === "arrow";

/** The rows of cells of a `tiles` or a `heat`; undefined for other shapes. */
export const gridOf = (shape) => shape.rows ?? shape.values;

export const gridWidth = (grid) => grid.reduce((most, row) => Math.max(most, row.length), 0);

const TRACERS = {
  box(path, { x, y, width, height, corner }) {
    path.roundRect(x, y, width, height, Math.abs(corner));
  },
  circle(path, { x, y, radius }) {
    path.arc(x, y, Math.abs(radius), 0, TURN);
  },
  cone(path, { x, y, radius, heading, spread }) {
    const half = Math.abs(spread) / 2;
    path.moveTo(x, y);
    path.arc(x, y, Math.abs(radius), heading - half, heading + half);
    path.closePath();
  },
  line(path, { points }) {
    for (const [x, y] of points) path.lineTo(x, y);
  },
  arrow(path, shape) {
    TRACERS.line(path, shape);
  },
  polygon(path, shape) {
    TRACERS.line(path, shape);
    path.closePath();
  },
  text(path, { x, y, text, size }) {
    const width = 0.6 * size * text.length;
    path.rect(x - width / 2, y - size / 2, width, size);
  },
};

/** Add a shape's outline to a path or a context. Not for dots and grids. */
export function trace(path, shape) {
  TRACERS[shape.shape](path, shape);
  return path;
}

/** The greatest x and y that a shape reaches. */
export function reach(shape) {
  const grid = gridOf(shape);
  if (grid) return [gridWidth(grid), grid.length];
  const margin = shape.radius ?? shape.size ?? 0;
  const corner = [shape.x + (shape.width ?? 0), shape.y + (shape.height ?? 0)];
  const points = shape.points ?? [corner];
  return [0, 1].map((axis) => points.reduce((most, p) => Math.max(most, p[axis] + margin), 0));
}

/**
 * A scene, `progress` (0 to 1) of the way from the one before.
 * What would move further than `leap` has wrapped around or respawned, and does not glide.
 */
export function between(before, after, progress, leap) {
  if (progress >= 1) return after;
  const earlier = new Map(before.filter((shape) => shape.id).map((shape) => [shape.id, shape]));
  const mix = (from, to) => from + (to - from) * progress;
  const leaps = (from, to) => Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) > leap;
  const mixPoints = (from, to) =>
    to.map((point, i) =>
      leaps(from[i], point) ? point : [mix(from[i][0], point[0]), mix(from[i][1], point[1])],
    );

  return after.map((shape) => {
    if (shape.origins?.length && shape.origins.length === shape.points.length) {
      return { ...shape, points: mixPoints(shape.origins, shape.points) };
    }
    const old = earlier.get(shape.id);
    if (old?.shape !== shape.shape || gridOf(shape)) return shape;
    if ("x" in shape && leaps([old.x, old.y], [shape.x, shape.y])) return shape;
    const moved = { ...shape };
    for (const field of GLIDING) if (field in shape) moved[field] = mix(old[field], shape[field]);
    if ("heading" in shape) {
      const turned = shape.heading - old.heading;
      moved.heading = mix(old.heading + TURN * Math.round(turned / TURN), shape.heading);
    }
    if (shape.points && shape.points.length === old.points.length) {
      moved.points = mixPoints(old.points, shape.points);
    }
    return moved;
  });
}
