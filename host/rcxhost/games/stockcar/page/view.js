// What a camera on a simulated car would see. Each column of the picture is one ray.

const FIELD_OF_VIEW = 1.35; // Radians.
const EYE_HEIGHT = 0.11; // Metres, as are the next three.
const WALL_HEIGHT = 0.14;
const CAR_HEIGHT = 0.08;
const BRICK = 0.2;
const COLUMN = 4; // Pixels.
const BRICK_COLOURS = ["#e8394a", "#ffc61a", "#2b8df0", "#35b65c"];

const sidesOf = (corners) => corners.map((corner, place) => [corner, corners[(place + 1) % corners.length]]);

function outline({ x, y, radius, corners, segments }) {
  const round = () => Array.from({ length: 12 }, (_, n) => [x + radius * Math.cos((n * Math.PI) / 6), y + radius * Math.sin((n * Math.PI) / 6)]);
  return segments ?? sidesOf(corners ?? round());
}

/** How far along the ray the segment lies, and how far along the segment that is. */
function meet([x, y], [dx, dy], [[ax, ay], [bx, by]]) {
  const cross = dx * (by - ay) - dy * (bx - ax);
  const distance = ((ax - x) * (by - ay) - (ay - y) * (bx - ax)) / cross;
  const share = ((ax - x) * dy - (ay - y) * dx) / cross;
  return distance > 0 && share >= 0 && share <= 1 ? { distance, along: share * Math.hypot(bx - ax, by - ay) } : null;
}

export function drawView(canvas, name, scene, { layout, colours }) {
  const pen = canvas.getContext("2d");
  const { width, height } = canvas;
  const { x, y, heading } = scene.robots.find((robot) => robot.name === name);
  const focus = width / 2 / Math.tan(FIELD_OF_VIEW / 2);
  const horizon = height * 0.4;
  const rowAt = (metresUp, depth) => horizon + ((EYE_HEIGHT - metresUp) * focus) / depth;
  const fill = (colour, ...area) => Object.assign(pen, { fillStyle: colour }).fillRect(...area);
  fill("#262059", 0, 0, width, horizon);
  fill(layout.ground, 0, horizon, width, height);

  const fence = sidesOf([[0, 0], [layout.width, 0], [layout.width, layout.height], [0, layout.height]]);
  const walls = [...(layout.fence ? fence : []), ...layout.obstacles.flatMap(outline)];
  const depths = [];
  for (let column = 0; column < width; column += COLUMN) {
    const aside = (width / 2 - column) / focus;
    const ray = [Math.cos(heading) - aside * Math.sin(heading), Math.sin(heading) + aside * Math.cos(heading)];
    const [hit] = walls.map((wall) => meet([x, y], ray, wall)).filter(Boolean).sort((a, b) => a.distance - b.distance);
    depths.push(hit?.distance ?? Infinity);
    if (!hit) continue;
    const [top, bottom] = [rowAt(WALL_HEIGHT, hit.distance), rowAt(0, hit.distance)];
    fill(BRICK_COLOURS[Math.floor(hit.along / BRICK) % BRICK_COLOURS.length], column, top, COLUMN, bottom - top);
  }

  const seen = scene.robots.map((car) => ({
    ...car,
    depth: (car.x - x) * Math.cos(heading) + (car.y - y) * Math.sin(heading),
    left: (car.y - y) * Math.cos(heading) - (car.x - x) * Math.sin(heading),
  }));
  for (const car of seen.filter(({ depth }) => depth > 0.05).sort((a, b) => b.depth - a.depth)) {
    const middle = width / 2 - (car.left * focus) / car.depth;
    if (depths[Math.floor(middle / COLUMN)] < car.depth) continue;
    pen.setTransform(focus / car.depth, 0, 0, -focus / car.depth, middle, rowAt(0, car.depth));
    drawCar(pen, car, colours.get(car.name), Math.cos(car.heading - heading) < 0);
    pen.resetTransform();
  }
  fill(colours.get(name), width * 0.2, height * 0.94, width * 0.6, height);
}

/** In metres, from the middle of its foot, with y pointing up. */
function drawCar(pen, { radius, brightness }, colour, facesUs) {
  const shape = (fillStyle, ...box) => {
    pen.beginPath();
    pen.roundRect(...box);
    Object.assign(pen, { fillStyle }).fill();
  };
  for (const side of [-1, 1]) shape("#1b1740", side * radius * 0.8 - 0.016, 0, 0.032, 0.06, 0.01);
  shape(colour, -radius * 0.7, 0.015, radius * 1.4, CAR_HEIGHT - 0.015, 0.012);
  shape("#37335e", -radius, 0.018, radius * 2, 0.014, 0.007);
  for (const side of [-1, 1]) shape(facesUs ? "#fff" : "#a01020", side * 0.035 - 0.012, 0.045, 0.024, 0.02, 0.008);
  shape(brightness ? "#fff3b0" : "#55527a", -0.013, CAR_HEIGHT, 0.026, 0.028, 0.011);
}
