// Sensors, motors and printed numbers over the last seconds of the robot's time.

import { element, refill } from "/shared/dom.js";

const WINDOW_SECONDS = 10;
const COLOURS = ["#ffd21f", "#4cc3ff", "#4fdc7b"];
const [WIDTH, HEIGHT, MARGIN] = [480, 200, 14];

class Plot {
  #series = new Map(); // Lists of [time, value], by name.
  #caption = element("figcaption");
  #canvas = element("canvas", { width: WIDTH, height: HEIGHT });
  #title;

  constructor(parent, title) {
    this.#title = title;
    parent.append(element("figure", {}, this.#caption, this.#canvas));
  }

  clear() {
    this.#series.clear();
  }

  add(name, time, value) {
    if (!this.#series.has(name)) this.#series.set(name, []);
    const points = this.#series.get(name);
    if (!points.length || time > points.at(-1)[0]) points.push([time, value]);
  }

  draw(now) {
    const start = Math.max(0, now - WINDOW_SECONDS);
    for (const points of this.#series.values()) while (points[1]?.[0] < start) points.shift();
    const names = [...this.#series.keys()];
    refill(this.#caption, names, () => [this.#title, ...names.map((name, n) => element("b", { "--colour": COLOURS[n] }, name))]);
    const pen = this.#canvas.getContext("2d");
    pen.clearRect(0, 0, WIDTH, HEIGHT);
    const values = [...this.#series.values()].flat().map(([, value]) => value).filter(Number.isFinite);
    const low = values.reduce((a, b) => Math.min(a, b), values[0]);
    const high = values.reduce((a, b) => Math.max(a, b), values[0]);
    const x = (time) => ((time - start) / WINDOW_SECONDS) * WIDTH;
    // A touch sensor is true or false, and spans the whole height.
    const share = (value) => (typeof value === "boolean" ? value : high > low ? (value - low) / (high - low) : 0.5);
    const y = (value) => HEIGHT - MARGIN - share(value) * (HEIGHT - 2 * MARGIN);
    [...this.#series.values()].forEach((points, place) => {
      Object.assign(pen, { strokeStyle: COLOURS[place], lineWidth: 3 });
      pen.beginPath();
      points.forEach(([time, value], n) => {
        pen.lineTo(x(time), y(value));
        pen.lineTo(x(points[n + 1]?.[0] ?? now), y(value));
      });
      pen.stroke();
    });
    Object.assign(pen, { fillStyle: "#fff", font: "bold 24px sans-serif", textBaseline: "middle", textAlign: "right" });
    for (const value of new Set(values.length ? [low, high] : [])) pen.fillText(value, WIDTH - 4, y(value));
  }
}

export class Plots {
  #all;

  constructor(parent) {
    this.#all = ["Sensors", "Motors", "Printed"].map((title) => new Plot(parent, title));
  }

  clear() {
    for (const plot of this.#all) plot.clear();
  }

  add({ arena: { time }, sensors, sensor_kinds: kinds, motors, numbers }) {
    const [ofSensors, ofMotors, ofPrints] = this.#all;
    sensors.forEach((value, port) => kinds[port] !== "empty" && ofSensors.add(`S${port + 1}`, time, value));
    motors.forEach((percent, port) => ofMotors.add("ABC"[port], time, percent));
    for (const [when, number] of numbers) ofPrints.add("numbers", when, number);
    for (const plot of this.#all) plot.draw(time);
  }
}
