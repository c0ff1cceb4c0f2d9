// Brushes and colours. All drawing is in metres, with y pointing down.

export const TAU = 2 * Math.PI;
export const OUTLINE = "#1b1740";

const HAMMER_COLOURS = ["#ffd21f", "#4cc3ff", "#ff9440", "#f4f1ff"];
const BUG_COLOURS = ["#ff5468", "#45cf6e", "#b678ff", "#ff8ad1", "#2fd3c6", "#b9e03a", "#6f8dff"];
const TARGET_COLOURS = ["#ff5468", "#4cc3ff", "#ffd21f", "#4fdc7b", "#b678ff", "#ff9440", "#ff8ad1", "#2fd3c6"];

export const targetColour = (number) => TARGET_COLOURS[(number - 1) % TARGET_COLOURS.length];

/** A colour for each of the roster's robots, by name. */
export function robotColours(robots) {
  const colours = new Map();
  let hammers = 0;
  let bugs = 0;
  for (const { name, role } of robots) {
    const [palette, place] = role === "hammer" ? [HAMMER_COLOURS, hammers++] : [BUG_COLOURS, bugs++];
    colours.set(name, palette[place % palette.length]);
  }
  return colours;
}

/** Fill and outline the current path; either may be left out. */
export function finish(pen, fill, stroke, width = 0.007) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (stroke) {
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.lineJoin = pen.lineCap = "round";
    pen.stroke();
  }
}

export function disc(pen, x, y, radius, ...look) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
  finish(pen, ...look);
}

/** A rounded box around a centre. */
export function box(pen, x, y, width, height, corner, ...look) {
  pen.beginPath();
  pen.roundRect(x - width / 2, y - height / 2, width, height, corner);
  finish(pen, ...look);
}

export function line(pen, points, colour, width) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  finish(pen, null, colour, width);
}

export function star(pen, x, y, radius, turn, ...look) {
  pen.beginPath();
  for (let corner = 0; corner < 10; corner++) {
    const reach = corner % 2 ? radius * 0.48 : radius;
    const angle = turn + (corner * TAU) / 10;
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
  finish(pen, ...look);
}

/** Browsers have a smallest font size, so text is set large and then scaled down. */
export function label(pen, text, x, y, size, fill, stroke = OUTLINE) {
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 40, size / 40);
  pen.font = '800 40px ui-rounded, "Arial Rounded MT Bold", Nunito, "Segoe UI", "DejaVu Sans", sans-serif';
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (stroke) {
    pen.lineJoin = "round";
    pen.lineWidth = 10;
    pen.strokeStyle = stroke;
    pen.strokeText(text, 0, 2);
  }
  pen.fillStyle = fill;
  pen.fillText(text, 0, 2);
  pen.restore();
}
