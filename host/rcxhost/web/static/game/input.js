// Keyboard, gamepads and touch buttons, merged into the keys that are held for each robot.

const KEYS = ["up", "down", "left", "right", "action"];
const REMIND_MS = 500; // The host lets go of a page's keys after a gap in the connection.
const GAMEPAD_MS = 10;
const STICK_ON = 0.5;
const STICK_OFF = 0.35;

// By place on the keyboard, so they sit together on any national layout.
export const KEYBOARDS = [
  {
    codes: { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", Space: "action" },
    caps: { up: "↑", down: "↓", left: "←", right: "→", action: "Space", leave: "Backspace" },
    leave: "Backspace",
  },
  {
    codes: { KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right", KeyF: "action" },
    caps: { up: "W", down: "S", left: "A", right: "D", action: "F", leave: "Q" },
    leave: "KeyQ",
  },
];

// In the standard mapping: every face and shoulder button strikes.
const BUTTONS = { up: [12], down: [13], left: [14], right: [15], action: [0, 1, 2, 3, 4, 5, 6, 7], leave: [8], start: [9] };

export const isTyping = (event) => event.target.matches?.("input, select, textarea");
export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

export class Input {
  #robots = [];
  #held = new Map(); // Sets of keys, by source: "keyboard 0", "gamepad 1", "touch stick".
  #sent = new Map();
  #handlers;

  /** `keys(robot, keys)` is called on every change. `leave(robot)` and `start()` are optional. */
  constructor(handlers) {
    this.#handlers = handlers;
    addEventListener("keydown", (event) => this.#onKey(event, true));
    addEventListener("keyup", (event) => this.#onKey(event, false));
    for (const loss of ["blur", "pagehide"]) addEventListener(loss, () => this.releaseAll());
    document.addEventListener("visibilitychange", () => this.releaseAll());
    setInterval(() => this.#pollGamepads(), GAMEPAD_MS);
    setInterval(() => this.#tell(true), REMIND_MS);
  }

  /** The robots to steer, in the order of the players. */
  steer(robots) {
    this.#robots = robots;
    this.#tell();
  }

  keysOf(robot) {
    return this.#sent.get(robot) ?? [];
  }

  hold(source, keys) {
    this.#held.set(source, new Set(keys));
    this.#tell();
  }

  releaseAll() {
    this.#held.clear();
    this.#tell();
  }

  /** A lone player may use anything. With more than two, gamepads first go to those who have no keys. */
  #robotOf(source) {
    const [kind, number] = source.split(" ");
    const seat = kind === "touch" ? 0 : Number(number) + (kind === "gamepad" ? KEYBOARDS.length : 0);
    return this.#robots[seat % this.#robots.length];
  }

  #tell(remind = false) {
    for (const robot of new Set([...this.#robots, ...this.#sent.keys()])) {
      const sets = [...this.#held].filter(([source]) => this.#robotOf(source) === robot).map(([, keys]) => keys);
      const keys = KEYS.filter((key) => sets.some((set) => set.has(key)));
      if (String(keys) === String(this.keysOf(robot)) && !(remind && keys.length)) continue;
      this.#sent.set(robot, keys);
      this.#handlers.keys(robot, Object.fromEntries(keys.map((key) => [key, true])));
    }
  }

  #onKey(event, isDown) {
    // macOS reports no release of a key that is let go while Command is down.
    if (event.key === "Meta") this.releaseAll();
    if (!this.#robots.length || (isDown && (isTyping(event) || isShortcut(event)))) return;
    KEYBOARDS.forEach(({ codes, leave }, number) => {
      const source = `keyboard ${number}`;
      if (event.code === leave && isDown) this.#handlers.leave?.(this.#robotOf(source));
      const key = codes[event.code];
      if (!key) return;
      if (!isTyping(event)) event.preventDefault();
      const others = [...(this.#held.get(source) ?? [])].filter((other) => other !== key);
      this.hold(source, isDown ? [...others, key] : others);
    });
  }

  #pollGamepads() {
    const pads = document.hasFocus() ? (navigator.getGamepads?.() ?? []) : [];
    const sources = new Set([...this.#held.keys()].filter((source) => source.startsWith("gamepad")));
    [...pads].filter(Boolean).forEach((pad, number) => {
      const source = `gamepad ${number}`;
      const before = this.#held.get(source) ?? new Set();
      const [x = 0, y = 0] = pad.axes;
      const tilt = { up: -y, down: y, left: -x, right: x };
      const isDown = (key) =>
        BUTTONS[key].some((button) => pad.buttons[button]?.pressed) ||
        tilt[key] > (before.has(key) ? STICK_OFF : STICK_ON);
      const keys = Object.keys(BUTTONS).filter(isDown);
      if (keys.includes("start") && !before.has("start")) this.#handlers.start?.();
      if (keys.includes("leave") && !before.has("leave")) this.#handlers.leave?.(this.#robotOf(source));
      sources.delete(source);
      this.hold(source, keys);
    });
    for (const unplugged of sources) this.hold(unplugged, []);
  }
}
