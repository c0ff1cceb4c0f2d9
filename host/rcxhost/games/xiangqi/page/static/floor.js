// Draws the floor, the robots and the marks between them. One step of the grid is 100 units.

import { refill } from "/shared/dom.js";
import { CHARACTERS, PICTURES } from "./figures.js";

const STEP = 100;
const RIM = 88;
const LABELS = 0.68; // Steps outside the margin, clear of the captured robots on it.
const STRAY = 0.35; // A robot that has left the floor is drawn no further out, so that it can be picked up.

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export class Floor {
  /** `grid` has the floor's `columns`, `rows` and crossing `names`. A flipped floor has Black at the bottom. */
  constructor(svg, grid, isFlipped) {
    Object.assign(this, { grid, isFlipped, robots: new Map() });
    this.width = (grid.columns - 1) * STEP;
    this.height = (grid.rows - 1) * STEP;
    [this.under, this.pieces, this.over] = [0, 1, 2].map(() => shape("g", {}));
    svg.setAttribute("viewBox", `${-RIM - 3} ${-RIM - 3} ${this.width + 2 * RIM + 6} ${this.height + 2 * RIM + 6}`);
    svg.replaceChildren(...this.#ground(), this.under, this.pieces, this.over, ...this.#spots());
  }

  show(state, chosen, targets) {
    for (const robot of state.robots) this.#showRobot(robot, state, chosen);
    const { last_move: last, trips, barriers } = state;
    refill(this.under, [last, trips, barriers, state.world?.obstacles], ([, , , obstacles = []]) => [
      ...last.map((crossing) => this.#circle("last", crossing, 49)),
      ...trips.slice(0, 6).flatMap(({ path }, index) => this.#trip(path, index > 0)),
      ...obstacles.map(([column, row]) => this.#path("obstacle", column, row, "m-22 4l6 -18l18 -8l18 12l2 18l-16 12l-20 -2z")),
      ...barriers.map((pair) => this.#barrier(pair)),
    ]);
    const held = new Set(state.robots.map((robot) => robot.goal));
    refill(this.over, targets, () =>
      targets.map((end) => (held.has(end) ? this.#circle("capture", end, 46) : this.#circle("legal", end, 14))),
    );
  }

  /** The number of the robot that is drawn nearest to a pointer, or null if none is near. */
  robotUnder({ clientX, clientY }) {
    let [nearest, least] = [null, 1];
    for (const [number, { node }] of this.robots) {
      const { x, y, width, height } = node.querySelector(".disc").getBoundingClientRect();
      const discs = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY) / width;
      if (discs < least) [nearest, least] = [number, discs];
    }
    return nearest;
  }

  #xy(column, row) {
    const [x, y] = [column * STEP, row * STEP];
    return this.isFlipped ? [this.width - x, y] : [x, this.height - y];
  }

  #cell(crossing) {
    return [crossing % this.grid.columns, Math.floor(crossing / this.grid.columns)];
  }

  #circle(kind, crossing, r) {
    const [cx, cy] = this.#xy(...this.#cell(crossing));
    return shape("circle", { class: kind, cx, cy, r });
  }

  #path(kind, column, row, strokes) {
    return shape("path", { class: kind, d: `M${this.#xy(column, row)}${strokes}` });
  }

  #trip(path, isLater) {
    const points = path.map((crossing) => this.#xy(...this.#cell(crossing))).join(" ");
    return [shape("polyline", { class: isLater ? "trip later" : "trip", points }), this.#circle("trip-end", path.at(-1), 15)];
  }

  #barrier(pair) {
    const [[column, row], [nextColumn, nextRow]] = pair.map((crossing) => this.#cell(crossing));
    return this.#path("barrier", (column + nextColumn) / 2, (row + nextRow) / 2, "m-12 -12l24 24m0 -24l-24 24");
  }

  #ground() {
    const { width, height, grid } = this;
    const box = (kind, inset, rx) =>
      shape("rect", { class: kind, x: inset, y: inset, width: width - 2 * inset, height: height - 2 * inset, rx });
    const bank = height / 2 - STEP / 2;
    let [tracks, lines, waves] = ["", "", ""];
    for (let x = 0; x <= width; x += STEP) {
      tracks += `M${x} 0V${height}`;
      if (x > STEP && x < width - STEP) lines += `M${x} ${STEP}V${bank}m0 ${STEP}V${height - STEP}`;
      if (x >= STEP && x < width - STEP) waves += `M${x + 20} ${bank + (x % 200 ? 38 : 64)}q10 -12 20 0t20 0t20 0`;
    }
    for (let y = 0; y <= height; y += STEP) {
      tracks += `M0 ${y}H${width}`;
      if (y > STEP && y < height - STEP) lines += `M${STEP} ${y}H${width - STEP}`;
    }
    for (const y of [STEP, height - 3 * STEP]) lines += `M${width / 2 - STEP} ${y}l200 200m0 -200l-200 200`;
    const label = (text, [x, y]) => shape("text", { class: "label", x, y }, text);
    const inner = (count) => Array.from({ length: count - 2 }, (_, index) => index + 1);
    const [bottom, left] = this.isFlipped ? [grid.rows - 1 + LABELS, grid.columns - 1 + LABELS] : [-LABELS, -LABELS];
    return [
      box("rim", -RIM, 30),
      box("wood", STEP / 2, 14),
      shape("rect", { class: "river", x: STEP, y: bank, width: width - 2 * STEP, height: STEP }),
      shape("path", { class: "waves", d: waves }),
      shape("path", { class: "track", d: tracks }),
      shape("path", { class: "grid", d: lines }),
      box("frame", STEP, 0),
      ...inner(grid.columns).map((column) => label(grid.names[grid.columns + column][0], this.#xy(column, bottom))),
      ...inner(grid.rows).map((row) => label(grid.names[row * grid.columns + 1][1], this.#xy(left, row))),
    ];
  }

  #spots() {
    return this.grid.names.map((name, crossing) => {
      const [x, y] = this.#xy(...this.#cell(crossing));
      const spot = shape("rect", { class: "spot", x: x - STEP / 2, y: y - STEP / 2, width: STEP, height: STEP });
      Object.assign(spot.dataset, { crossing, name });
      spot.append(shape("title", {}, name));
      return spot;
    });
  }

  #addRobot({ number, kind, side, name }) {
    const chassis = shape(
      "g",
      {},
      ...[-44, 34].map((x) => shape("rect", { class: "wheel", x, y: -15, width: 10, height: 30, rx: 4 })),
      shape("path", { class: "nose", d: "M-11 -35L0 -48L11 -35Z" }),
    );
    const node = shape(
      "g",
      { "data-robot": number, role: "img", "aria-label": name },
      shape("circle", { class: "shadow", cx: 2, cy: 5, r: 40 }),
      shape("circle", { class: "halo", r: 44 }),
      chassis,
      shape("circle", { class: "disc", r: 36 }),
      shape("path", { class: "icon", d: PICTURES[kind] }),
      shape("text", { class: "character" }, CHARACTERS[side][kind]),
      shape("circle", { class: "tag", cx: 28, cy: 29, r: 12 }),
      shape("text", { class: "number", x: 28, y: 29 }, number),
    );
    this.pieces.append(node);
    this.robots.set(number, { node, chassis });
  }

  // The simulator shows the bodies themselves. Of real robots, the page knows only what they last reported.
  #showRobot(robot, state, chosen) {
    if (!this.robots.has(robot.number)) this.#addRobot(robot);
    const { node, chassis } = this.robots.get(robot.number);
    const [column, row, degrees] = state.world?.bodies[robot.number] ?? [...this.#cell(robot.crossing), robot.heading * 90];
    const inView = (at, count) => Math.min(Math.max(at, -STRAY), count - 1 + STRAY);
    const [x, y] = this.#xy(inView(column, this.grid.columns), inView(row, this.grid.rows));
    node.style.translate = `${x}px ${y}px`;
    chassis.style.rotate = `${degrees + (this.isFlipped ? 180 : 0)}deg`;
    const looks = {
      robot: true,
      [robot.side]: true,
      reported: !state.world,
      captured: robot.goal === null,
      chosen: robot.number === chosen,
      checked: state.in_check && robot.kind === "k" && robot.side === state.turn,
      "needs-help": robot.needs_help,
    };
    node.setAttribute("class", Object.keys(looks).filter((look) => looks[look]).join(" "));
  }
}
