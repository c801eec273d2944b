// Sight lines: the shapes `sight` and `fog`, as outlines that end at the stage's opaque cells.

const RAYS_A_RADIAN = 24;
const STEP = 0.2;

/** The shape as paint.js takes it. */
export function traceSight(shape, opaque) {
  if (shape.shape === "sight") return { ...shape, shape: "polygon", points: rim(shape, opaque) };
  if (shape.shape !== "fog") return shape;
  const holes = shape.eyes.map(([x, y, heading, spread]) => rim({ x, y, heading, spread }, opaque));
  const corner = [opaque[0]?.length ?? 0, opaque.length];
  return { ...shape, points: [corner], holes, tip: "" };
}

function rim({ x, y, heading, spread, radius = Infinity }, opaque) {
  const angle = Math.min(Math.abs(spread), 2 * Math.PI);
  const rays = Math.ceil(angle * RAYS_A_RADIAN) + 1;
  const points = [[x, y]];
  for (let ray = 0; ray <= rays; ray++) {
    const direction = heading + angle * (ray / rays - 0.5);
    const [dx, dy] = [Math.cos(direction), Math.sin(direction)];
    const isClear = (far) => opaque[Math.floor(y + dy * far)]?.[Math.floor(x + dx * far)] === " ";
    let length = 0;
    while (length < radius && isClear(length + STEP)) length += STEP;
    points.push([x + dx * length, y + dy * length]);
  }
  return points;
}
