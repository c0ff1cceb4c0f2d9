// The robots. Each is drawn around the origin, facing along +x.

import { box, disc, finish, label, line, OUTLINE, star, TAU } from "./paint.js";

const DRAWN_BUG_RADIUS = 0.085;
const DRAWN_HAMMER_RADIUS = 0.12;
const LEGS = "#6a62b8";
const RAISED = 1.85; // The angle of a hammer at rest: a little past upright.

/** `mood` has `colour`, `clock` (seconds, for the animation) and `isOut` (it has no health left). */
export function drawRobot(pen, robot, mood) {
  const isHammer = robot.kind === "hammer";
  const scale = robot.radius / (isHammer ? DRAWN_HAMMER_RADIUS : DRAWN_BUG_RADIUS);
  pen.save();
  pen.translate(robot.x, robot.y);
  pen.globalAlpha = robot.lifted ? 0.4 : 1;
  disc(pen, 0.008, 0.014, robot.radius * 1.04, "#0000002e");
  pen.save();
  pen.rotate(robot.heading + (robot.stunned ? 0.12 * Math.sin(mood.clock * 14) : 0));
  pen.scale(scale, scale);
  const eyes = !robot.running ? "shut" : robot.stunned || mood.isOut ? "dizzy" : "open";
  ({ hammer: drawHammer, rover: drawRover }[robot.kind] ?? drawBug)(pen, robot, { ...mood, eyes, colour: robot.running ? mood.colour : "#a5a3b8" });
  pen.restore();
  if (eyes === "dizzy") drawStars(pen, robot.radius, mood.clock);
  if (eyes === "shut") label(pen, "z Z", robot.radius, -robot.radius - 0.01 * Math.sin(mood.clock * 2), 0.06, "#fff");
  pen.restore();
}

function drawBug(pen, { wheels, shield, mouth }, mood) {
  const { colour, clock } = mood;
  [-1, 1].forEach((side, wheel) => {
    [-0.045, -0.008, 0.028].forEach((hip, leg) => {
      const step = wheels[wheel] ? 0.016 * Math.sin(clock * 20 + (leg + wheel) * Math.PI) : 0;
      const foot = [hip * 1.6 + step, side * (leg === 1 ? 0.104 : 0.096)];
      line(pen, [[hip, side * 0.04], [hip * 1.2 + step / 2 + 0.008, side * 0.086], foot], LEGS, 0.012);
    });
    const tip = [0.122, side * (0.052 + 0.006 * Math.sin(clock * 5 + side))];
    line(pen, [[0.07, side * 0.015], [0.105, side * 0.028], tip], LEGS, 0.007);
    disc(pen, ...tip, 0.011, colour, OUTLINE, 0.004);
    const gape = mouth ? 0.012 + 0.01 * Math.sin(clock * 24) : 0.004;
    line(pen, [[0.08, side * 0.02], [0.104, side * gape]], OUTLINE, 0.009);
  });
  disc(pen, 0.045, 0, 0.047, LEGS, OUTLINE, 0.005);
  disc(pen, -0.014, 0, shield ? 0.08 : 0.071, shield ? "#fff" : colour, OUTLINE);
  line(pen, [[-0.084, 0], [0.04, 0]], OUTLINE, 0.005);
  for (const side of [-1, 1]) {
    disc(pen, -0.05, side * 0.026, 0.012, OUTLINE);
    disc(pen, -0.012, side * 0.042, 0.015, OUTLINE);
  }
  pen.beginPath();
  pen.arc(-0.014, 0, 0.06, 3.5, 4.3);
  finish(pen, null, "#ffffff90", 0.007);
  drawEyes(pen, 0.052, 0.026, 0.026, wheels, mood);
}

/** A body that was made to fit a program. Its wheels and sensors are drawn where they are. */
function drawRover(pen, { radius, track, wheels, eyes, bumpers }, mood) {
  const rim = DRAWN_BUG_RADIUS;
  const scale = rim / radius;
  disc(pen, 0, 0, rim - 0.004, "#8f8bb0", OUTLINE, 0.004);
  [-1, 1].forEach((side, wheel) => {
    const y = side * Math.min((track * scale) / 2, rim - 0.012);
    box(pen, 0, y, 0.08, 0.024, 0.008, "#37335e", OUTLINE, 0.004);
    const rolled = (((mood.clock * wheels[wheel] * 0.7) % 1) + 1) % 1;
    for (let rib = 0; rib < 4; rib++) box(pen, -0.034 + (rib + rolled) * 0.017, y, 0.005, 0.018, 0.002, "#8f8bb0");
  });
  box(pen, -0.01, 0, 0.115, 0.09, 0.016, mood.colour, OUTLINE, 0.005);
  for (const y of [-0.022, 0.022]) {
    for (const x of [-0.048, -0.022]) disc(pen, x, y, 0.008, "#ffffff66", "#00000040", 0.002);
  }
  drawEyes(pen, 0.02, 0.022, 0.019, wheels, mood);
  for (const [facing, arc, isPressed] of bumpers) {
    pen.beginPath();
    pen.arc(0, 0, rim - 0.003, -facing - arc / 2, -facing + arc / 2);
    finish(pen, null, isPressed ? "#ff3b52" : OUTLINE, isPressed ? 0.018 : 0.011);
  }
  for (const [ahead, left, facing] of eyes) {
    const [x, y] = [ahead * scale, -left * scale];
    if (facing !== null) line(pen, [[x, y], [x + 0.09 * Math.cos(facing), y - 0.09 * Math.sin(facing)]], "#ff546888", 0.008);
    box(pen, x, y, 0.022, 0.022, 0.004, "#2b8df0", OUTLINE, 0.003);
    disc(pen, x, y, 0.005, "#ff3b52");
  }
}

function drawHammer(pen, { wheels, bumping, arm, reach, head_radius: head }, mood) {
  const { colour, clock } = mood;
  pen.setLineDash([0.012, 0.014]);
  disc(pen, reach, 0, head, "#ff546822", "#ff5468", 0.005);
  pen.setLineDash([]);
  disc(pen, 0, 0, 0.116, "#8f8bb0", bumping ? "#ff3b52" : OUTLINE, bumping ? 0.02 : 0.007);
  [-1, 1].forEach((side, wheel) => {
    box(pen, 0, side * 0.096, 0.17, 0.048, 0.018, "#37335e", OUTLINE, 0.005);
    const rolled = (((clock * wheels[wheel] * 0.7) % 1) + 1) % 1;
    for (let rib = 0; rib < 5; rib++) box(pen, -0.072 + (rib + rolled) * 0.029, side * 0.096, 0.008, 0.036, 0.003, "#8f8bb0");
  });
  box(pen, 0, 0, 0.2, 0.15, 0.026, colour, OUTLINE);
  for (const y of [-0.052, 0.052]) {
    for (const x of [-0.074, -0.038, -0.002]) disc(pen, x, y, 0.011, "#ffffff66", "#00000040", 0.003);
  }
  drawEyes(pen, 0.064, 0.039, 0.031, wheels, mood);

  // Seen from above, a raised head is near the pivot, and near the eye.
  const angle = RAISED * (1 - arm);
  const along = reach * Math.cos(angle);
  const size = head * (1 + 0.22 * Math.sin(angle));
  line(pen, [[0, 0], [along, 0]], OUTLINE, 0.03);
  line(pen, [[0, 0], [along, 0]], "#e0a566", 0.018);
  box(pen, along, 0, size * 1.6, size * 2.7, size * 0.4, "#f03a4f", OUTLINE);
  for (const side of [-1, 1]) box(pen, along, side * size * 1.2, size * 1.8, size * 0.55, size * 0.22, "#fff", OUTLINE, 0.006);
  star(pen, along, 0, size * 0.55, TAU / 4, "#fff");
}

function drawEyes(pen, x, apart, radius, [left, right], { eyes, clock }) {
  const isBlinking = eyes === "open" && clock % 3.7 > 3.58;
  const gaze = Math.atan2(left - right, left + right);
  for (const y of [-apart, apart]) {
    disc(pen, x, y, radius, "#fff", OUTLINE, 0.005);
    const half = radius * 0.45;
    if (eyes === "dizzy") {
      for (const slant of [-half, half]) line(pen, [[x - half, y - slant], [x + half, y + slant]], OUTLINE, 0.007);
    } else if (eyes === "shut" || isBlinking) {
      line(pen, [[x, y - radius * 0.7], [x, y + radius * 0.7]], OUTLINE, 0.007);
    } else {
      const [pupilX, pupilY] = [x + radius * 0.35 * Math.cos(gaze), y + radius * 0.35 * Math.sin(gaze)];
      disc(pen, pupilX, pupilY, radius * 0.52, OUTLINE);
      disc(pen, pupilX + radius * 0.14, pupilY - radius * 0.18, radius * 0.17, "#fff");
    }
  }
}

function drawStars(pen, radius, clock) {
  for (let index = 0; index < 4; index++) {
    const angle = clock * 3.5 + (index * TAU) / 4;
    star(pen, 1.3 * radius * Math.cos(angle), radius * (0.6 * Math.sin(angle) - 0.55), 0.03, angle, "#ffd21f", OUTLINE, 0.005);
  }
}

/** A canvas with one robot's portrait. */
export function portrait(kind, colour) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 192, height: 192, className: "portrait" });
  const pen = canvas.getContext("2d");
  const scale = 192 / 0.27;
  pen.setTransform(scale, 0, 0, scale, 96, 96);
  pen.rotate(-TAU / 4);
  const robot = { wheels: [0, 0], arm: 0, reach: 0.22, head_radius: 0.04, radius: 0.1, track: 0.16, eyes: [], bumpers: [] };
  ({ hammer: drawHammer, bug: drawBug, guest: drawBug }[kind] ?? drawRover)(pen, robot, { colour, clock: 0, eyes: "open" });
  return canvas;
}
