// The simulated arena on a canvas.

import { drawFloor, drawTarget, WALL } from "./floor.js";
import { Motion } from "./motion.js";
import { disc, label, OUTLINE, star, TAU } from "./paint.js";
import { drawRobot } from "./robots.js";
import { drawGlow, drawThing } from "./things.js";

const POP_SECONDS = 1.3;
const THUD_SECONDS = 0.35;
const MOST_EFFECTS = 24;
const TRAIL_POINTS = 3000;
const TRAIL_STEP = 0.005; // Metres between its points.
const CARRIED = 0.2; // After a longer step the robot was carried, and its trail begins again.
const STRUCK = 0.85; // Of the swing. The very bottom may fall between two snapshots.

const seconds = () => performance.now() / 1000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class ArenaView {
  tags = new Map(); // Words under a robot, by its name.
  out = new Set(); // The robots that have no health left.
  onStrike = () => {};

  #canvas;
  #layout;
  #colours;
  #picture;
  #floor = document.createElement("canvas");
  #motion = new Motion();
  #effects = [];
  #trail = [];
  #isStale = true;

  /** The canvas keeps the arena's shape, as large as fits its parent. */
  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.#fit()).observe(canvas.parentElement);
    const frame = () => {
      requestAnimationFrame(frame);
      if (this.#motion.newest && (this.#isStale || !calm.matches)) this.#draw();
    };
    frame();
  }

  setUp(layout, colours) {
    this.#layout = layout;
    this.#colours = colours;
    this.#motion = new Motion();
    this.#picture = undefined;
    this.#trail = [];
    this.#fit();
    if (layout.picture) this.#decodePicture(layout);
  }

  async #decodePicture(layout) {
    const bytes = Uint8Array.from(atob(layout.picture), (character) => character.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    if (layout !== this.#layout) return;
    this.#picture = picture;
    this.#fit();
  }

  show(scene) {
    const before = this.#motion.newest;
    scene.robots.forEach((robot, place) => {
      if (robot.arm >= STRUCK && before?.robots[place].arm < STRUCK) this.#strike(robot);
    });
    const look = (of) => JSON.stringify([of?.robots, of?.things, of?.targets]);
    this.#isStale ||= this.#effects.length > 0 || look(scene) !== look(before);
    this.#motion.add(scene, seconds());
  }

  extendTrail({ x, y }) {
    const last = this.#trail.at(-1);
    const step = last ? Math.hypot(x - last.x, y - last.y) : Infinity;
    if (step > TRAIL_STEP) this.#trail = [...(step > CARRIED ? [] : this.#trail.slice(-TRAIL_POINTS)), { x, y }];
  }

  /** Let words rise from `{ robot: name }` or from `{ target: number }`. */
  pop(text, { robot, target }, colour) {
    const place =
      this.#motion.newest?.robots.find(({ name }) => name === robot) ??
      this.#layout.targets?.find(({ number }) => number === target);
    if (place) this.#add({ x: place.x, y: place.y, text, colour, lasts: POP_SECONDS });
  }

  /** Where in the arena a pointer is. */
  placeOf({ clientX, clientY }) {
    const { left, bottom, width } = this.#canvas.getBoundingClientRect();
    const scale = width / (this.#layout.width + 2 * WALL);
    return { x: (clientX - left) / scale - WALL, y: (bottom - clientY) / scale - WALL };
  }

  /** The robot, thing or lamp at a place, with its `name`, `x`, `y` and `heading`. */
  moverAt({ x, y }) {
    const { robots = [], things = [] } = this.#motion.newest ?? {};
    const movers = [...robots, ...things.map((thing, place) => ({ ...this.#layout.things[place], ...thing }))];
    return movers.find((mover) => Math.hypot(mover.x - x, mover.y - y) <= mover.radius);
  }

  #strike({ x, y, heading, reach }) {
    this.#add({ x: x + reach * Math.cos(heading), y: y + reach * Math.sin(heading), lasts: THUD_SECONDS });
    this.onStrike();
  }

  #add(effect) {
    this.#effects = [...this.#effects.slice(1 - MOST_EFFECTS), { ...effect, began: seconds() }];
  }

  #fit() {
    if (!this.#layout) return;
    const { clientWidth, clientHeight } = this.#canvas.parentElement;
    const [width, height] = [this.#layout.width + 2 * WALL, this.#layout.height + 2 * WALL];
    const scale = Math.min(clientWidth / width, clientHeight / height);
    this.#canvas.style.width = `${width * scale}px`;
    for (const canvas of [this.#canvas, this.#floor]) {
      canvas.width = Math.max(1, width * scale * Math.min(devicePixelRatio, 2));
      canvas.height = Math.max(1, (canvas.width * height) / width);
    }
    drawFloor(this.#inMetres(this.#floor), this.#layout, this.#picture);
    this.#isStale = true;
  }

  #inMetres(canvas) {
    const pen = canvas.getContext("2d");
    const scale = canvas.width / (this.#layout.width + 2 * WALL);
    pen.setTransform(scale, 0, 0, scale, WALL * scale, WALL * scale);
    return pen;
  }

  #draw() {
    const now = seconds();
    const clock = calm.matches ? 0 : now;
    const scene = this.#motion.newest;
    const flip = (thing) => ({ ...thing, y: this.#layout.height - thing.y, heading: -thing.heading });
    const pen = this.#canvas.getContext("2d");
    pen.resetTransform();
    pen.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    pen.drawImage(this.#floor, 0, 0);
    this.#inMetres(this.#canvas);
    Object.assign(pen, { strokeStyle: "#e0407f", lineWidth: 0.007 });
    pen.beginPath();
    for (const { x, y } of this.#trail.map(flip)) pen.lineTo(x, y);
    pen.stroke();
    this.#layout.targets?.forEach((target, place) => drawTarget(pen, flip(target), scene.targets[place], clock));
    this.#layout.things.forEach((thing, place) => drawThing(pen, thing, flip(scene.things[place])));

    const robots = (calm.matches ? scene.robots : this.#motion.robotsAt(now)).map(flip);
    robots.sort((a, b) => (a.kind === "hammer") - (b.kind === "hammer"));
    for (const robot of robots) if (robot.brightness) drawGlow(pen, robot, robot.brightness);
    robots.forEach((robot, place) => {
      const mood = { colour: this.#colours.get(robot.name), clock: clock + place * 1.3, isOut: this.out.has(robot.name) };
      drawRobot(pen, robot, mood);
    });
    for (const { name, x, y, radius } of robots) {
      const below = Math.min(y + radius + 0.055, this.#layout.height + WALL / 2);
      if (this.tags.has(name)) label(pen, this.tags.get(name), x, below, 0.05, this.#colours.get(name));
    }

    this.#effects = this.#effects.filter(({ began, lasts }) => now - began < lasts);
    for (const effect of this.#effects) this.#drawEffect(pen, flip(effect), (now - effect.began) / effect.lasts);
    this.#isStale = false;
  }

  #drawEffect(pen, { x, y, text, colour }, age) {
    pen.globalAlpha = Math.min(1, 2.5 * (1 - age));
    if (text) {
      const spread = 0.08 + 0.22 * Math.sqrt(age);
      for (let spark = 0; spark < 8 && !calm.matches; spark++) {
        const angle = (spark * TAU) / 8 + 0.3;
        star(pen, x + spread * Math.cos(angle), y + spread * Math.sin(angle), 0.028 * (1 - age), age * 6, colour, OUTLINE, 0.004);
      }
      const inside = (value, size) => Math.max(0.18, Math.min(size - 0.18, value));
      const top = inside(y - 0.14, this.#layout.height) - 0.14 * age;
      label(pen, text, inside(x, this.#layout.width), top, 0.16 * Math.min(1, 0.4 + age * 6), colour);
    } else {
      disc(pen, x, y, 0.06 + 0.09 * age, null, "#ff9440", 0.02 * (1 - age));
    }
    pen.globalAlpha = 1;
  }
}
