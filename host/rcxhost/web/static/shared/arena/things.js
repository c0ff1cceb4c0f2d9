// What stands on the floor: obstacles, things to push, and lamps.

import { disc, finish, OUTLINE } from "./paint.js";

const GLOW_LUX = 120; // A lamp's glow is drawn out to where it gives so much light.

/** Paint a disc, a polygon or a line, whose y points up. `edge` is the colour of an outline. */
export function drawShape(pen, { x, y, radius, corners, segments, width, colour }, edge) {
  pen.save();
  pen.scale(1, -1);
  pen.beginPath();
  if (segments) {
    for (const [start, end] of segments) {
      pen.moveTo(...start);
      pen.lineTo(...end);
    }
    if (edge) finish(pen, null, edge, width + 0.007);
    finish(pen, null, colour, edge ? Math.max(width - 0.007, 0.002) : width);
  } else if (corners) {
    for (const corner of corners) pen.lineTo(...corner);
    pen.closePath();
    finish(pen, colour, edge);
  } else {
    disc(pen, x, y, radius, colour, edge);
  }
  pen.restore();
}

export function drawGlow(pen, { x, y }, brightness) {
  const reach = Math.sqrt(brightness / GLOW_LUX);
  const glow = pen.createRadialGradient(x, y, 0, x, y, reach);
  glow.addColorStop(0, "#fff3b0f0");
  glow.addColorStop(0.3, "#ffe07060");
  glow.addColorStop(1, "#ffe07000");
  disc(pen, x, y, reach, glow);
}

export function drawThing(pen, thing, place) {
  if (thing.brightness) drawGlow(pen, place, thing.brightness);
  pen.save();
  pen.translate(place.x, place.y);
  pen.rotate(place.heading);
  drawShape(pen, thing, OUTLINE);
  if (thing.brightness) disc(pen, 0, 0, thing.radius * 0.55, "#fff");
  pen.restore();
}
