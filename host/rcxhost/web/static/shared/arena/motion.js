// Snapshots come unevenly, so the robots are drawn a moment in the past, between two of them.

import { TAU } from "./paint.js";

const DELAY = 0.05;
const KEPT = 8;
const LONGEST_STEP = 0.2; // Metres. A robot that has moved further was carried.
const CLOCK_JUMP = 0.4;

export class Motion {
  #scenes = [];
  #lead = 0; // Of the simulator's clock over the page's.

  get newest() {
    return this.#scenes.at(-1);
  }

  add(scene, now) {
    if (scene.time === this.newest?.time) this.#scenes.pop();
    const error = scene.time - now - this.#lead;
    if (Math.abs(error) > CLOCK_JUMP || scene.time < this.newest?.time) {
      this.#scenes = [];
      this.#lead += error;
    } else {
      this.#lead += error * 0.1;
    }
    this.#scenes = [...this.#scenes.slice(1 - KEPT), scene];
  }

  robotsAt(now) {
    const time = now + this.#lead - DELAY;
    const index = this.#scenes.findIndex((scene) => scene.time >= time);
    if (index <= 0) return this.#scenes.at(index).robots;
    const [before, after] = [this.#scenes[index - 1], this.#scenes[index]];
    const share = (time - before.time) / (after.time - before.time);
    return after.robots.map((robot, place) => between(before.robots[place], robot, share));
  }
}

function between(from, to, share) {
  if (!from || Math.hypot(to.x - from.x, to.y - from.y) > LONGEST_STEP) return to;
  const mix = (key) => from[key] + (to[key] - from[key]) * share;
  const turn = ((to.heading - from.heading + 1.5 * TAU) % TAU) - TAU / 2;
  return { ...to, x: mix("x"), y: mix("y"), arm: mix("arm"), heading: from.heading + turn * share };
}
