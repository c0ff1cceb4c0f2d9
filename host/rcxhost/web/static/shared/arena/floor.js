// What stands still in a world: its fence of bricks, its floor and obstacles, and the targets.

import { box, disc, finish, label, line, OUTLINE, star, targetColour, TAU } from "./paint.js";
import { drawShape } from "./things.js";

export const WALL = 0.06;
const BRICK_COLOURS = ["#e8394a", "#ffc61a", "#2b8df0", "#33b860"];
const STUD_PITCH = 0.05;
const BLACK = "#2c2a45";
const BRIGHT_LUX = 200; // A dimmer room is drawn in shade,
const DARKEST = 0.85; // and an unlit one with so much of it.

/** `picture` is the layout's own, once it has been decoded. */
export function drawFloor(pen, layout, picture) {
  const { width, height, border, ground, patches, obstacles, fence, lux } = layout;
  const isBaseplate = border > 0 && ground === "#ffffff" && !layout.picture;
  if (isBaseplate) {
    drawBaseplate(pen, layout);
  } else {
    box(pen, width / 2, height / 2, width, height, 0, ground);
    if (picture) pen.drawImage(picture, 0, 0, width, height);
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.rect(width - border, border, 2 * border - width, height - 2 * border); // Backwards, so it is a hole.
    if (border) finish(pen, BLACK);
  }
  pen.save();
  pen.beginPath();
  pen.rect(0, 0, width, height);
  pen.clip();
  pen.translate(0, height);
  for (const patch of patches) drawPatch(pen, patch.colour === "#000000" ? { ...patch, colour: BLACK } : patch);
  for (const obstacle of obstacles) drawShape(pen, obstacle, OUTLINE);
  pen.globalAlpha = DARKEST * Math.max(0, 1 - Math.log1p(lux) / Math.log1p(BRIGHT_LUX));
  box(pen, width / 2, -height / 2, width, height, 0, OUTLINE);
  pen.restore();
  if (fence) drawWall(pen, width, height);
}

function drawBaseplate(pen, { width, height, border }) {
  box(pen, width / 2, height / 2, width, height, 0, BLACK);
  box(pen, width / 2, height / 2, width - 2 * border, height - 2 * border, 0.012, "#fff8e8");
  for (let x = STUD_PITCH; x < width; x += 2 * STUD_PITCH) {
    for (let y = STUD_PITCH; y < height; y += 2 * STUD_PITCH) {
      const isBlack = Math.min(x, y, width - x, height - y) < border;
      disc(pen, x, y + 0.004, 0.021, isBlack ? "#25233c" : "#f1e6cd");
      disc(pen, x, y, 0.021, isBlack ? "#33314f" : "#fffdf5");
    }
  }
}

function drawPatch(pen, patch) {
  drawShape(pen, patch);
  if (!patch.radius || !Object.hasOwn(PICTURES, patch.name)) return;
  pen.save();
  pen.translate(patch.x, -patch.y);
  pen.scale(patch.radius, patch.radius);
  PICTURES[patch.name](pen);
  pen.restore();
}

// Each is drawn on a patch of radius 1.
const PICTURES = {
  food(pen) {
    disc(pen, 0, 0, 0.84, "#f2ad5c");
    const chips = [[-0.4, -0.3], [0.15, -0.5], [0.48, 0], [-0.05, 0.02], [-0.42, 0.35], [0.2, 0.48]];
    for (const [x, y] of chips) box(pen, x, y, 0.22, 0.19, 0.08, "#7a4520");
  },
  apple(pen) {
    line(pen, [[0, -0.2], [0.06, -0.58]], "#5b3313", 0.08);
    for (const x of [-0.17, 0.17]) disc(pen, x, 0.08, 0.42, "#c4152b");
    disc(pen, -0.28, -0.06, 0.09, "#fff9");
    pen.beginPath();
    pen.ellipse(0.28, -0.5, 0.2, 0.1, -0.5, 0, TAU);
    finish(pen, "#57c95f");
  },
  tree(pen) {
    box(pen, 0, 0.38, 0.2, 0.55, 0.05, "#6b3f1b");
    for (const [x, y] of [[-0.28, 0], [0.28, 0], [0, -0.3]]) disc(pen, x, y, 0.34, "#176b2e");
    disc(pen, -0.08, -0.36, 0.1, "#ffffff40");
  },
  rock(pen) {
    line(pen, [[-0.55, 0.35], [-0.42, -0.15], [-0.05, -0.45], [0.4, -0.25], [0.58, 0.35]]);
    finish(pen, "#b7c0d4", "#b7c0d4", 0.1);
    line(pen, [[0.05, -0.2], [0.18, 0.05], [0.1, 0.3]], "#7e89a3", 0.06);
  },
};

function drawWall(pen, width, height) {
  const sides = [[0, 0, width], [width, 0, height], [width, height, width], [0, height, height]];
  let laid = 0;
  sides.forEach(([x, y, length], side) => {
    pen.save();
    pen.translate(x, y);
    pen.rotate((side * TAU) / 4);
    const count = Math.round(length / (4 * STUD_PITCH));
    const size = (length + WALL) / count;
    for (let brick = 0; brick < count; brick++) {
      const colour = BRICK_COLOURS[laid++ % BRICK_COLOURS.length];
      box(pen, (brick + 0.5) * size, -WALL / 2, size - 0.004, WALL - 0.004, 0.008, colour);
      for (let stud = 0.5; stud < 4; stud++) {
        disc(pen, (brick + stud / 4) * size, -WALL / 2, 0.015, "#ffffff38", "#00000030", 0.004);
      }
    }
    pen.restore();
  });
}

export function drawTarget(pen, { number, x, y, radius }, { lit, pressed }, clock) {
  const colour = targetColour(number);
  if (lit) {
    const glow = pen.createRadialGradient(x, y, radius, x, y, radius * 5);
    glow.addColorStop(0, `${colour}f0`);
    glow.addColorStop(1, `${colour}00`);
    disc(pen, x, y, radius * 5, glow);
    for (const lead of [0, 0.5]) {
      const age = (clock * 0.9 + lead) % 1;
      pen.globalAlpha = 1 - age;
      disc(pen, x, y, radius * (1.2 + 2.4 * age), null, "#fff", 0.012);
    }
    pen.globalAlpha = 1;
    const rays = radius * (1.7 + 0.12 * Math.sin(clock * 7));
    for (const turn of [0, TAU / 15, TAU / 7.5]) star(pen, x, y, rays, clock + turn, "#fff6b8");
  }
  const size = pressed ? radius * 0.85 : radius;
  disc(pen, x, y, size, lit ? "#fff" : "#55527a", OUTLINE);
  disc(pen, x, y, size * 0.76, lit ? colour : `${colour}55`);
  label(pen, number, x, y, size, lit ? OUTLINE : "#d9d5ff", null);
}
