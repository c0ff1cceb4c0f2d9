// One program in the arena: its body, its brick, and what it prints.

import { robotColours } from "/shared/arena/paint.js";
import { ArenaView } from "/shared/arena/view.js";
import { connect } from "/shared/connection.js";
import { byId, choice, element, refill, setText } from "/shared/dom.js";
import { muteWith, note, tune } from "/shared/sound.js";

const FLOORS = { game: "Game floor", kodu: "Kodu floor" };
const SENSORS = ["S1 raw", "S2 touch", "S3 raw"];
const MOTORS = ["A left", "B mouth", "C right"];
// Like the six sounds in the brick's ROM.
const SYSTEM_SOUNDS = [[1000], [880, 0, 880], [1047, 784, 523, 392], [392, 523, 784, 1047], [110, 110, 110], [523, 784, 1047]];

const SPEECH_MS = 400; // The least time between two printed numbers that rise from the robot.

let spokeAt = 0;
let speeds;
let before;

const arena = new ArenaView(byId("arena"));

const send = connect({
  hello(greeting) {
    document.title = greeting.file;
    setText(byId("file"), greeting.file);
    speeds = Object.fromEntries(greeting.speeds.map((speed) => [speed, speed ? `${speed}×` : "Pause"]));
    before = undefined;
  },
  snapshot(state) {
    if (state.run !== before?.run) arena.setUp(state.layout, robotColours(state.arena.robots));
    else showNews(state);
    // The arena is drawn on real time, whatever the simulator's speed.
    arena.show({ ...state.arena, time: performance.now() / 1000 });
    showBrick(state);
    showOutput(state);
    refill(byId("speeds"), state.speed, (speed) => choice(speeds, String(speed), (to) => send({ type: "speed", speed: Number(to) })));
    refill(byId("floors"), state.floor, (floor) => choice(FLOORS, floor, (to) => send({ type: "floor", floor: to })));
    before = state;
  },
});

function showNews({ sounds, speed, printed, print_count, arena: scene }) {
  for (const { serial, time, hertz, seconds, number } of sounds) {
    if (serial <= (before.sounds.at(-1)?.serial ?? 0)) continue;
    const pace = speed || 1;
    if (number !== undefined) tune(SYSTEM_SOUNDS[number], 0.1 / pace);
    else if (hertz > 0 && seconds > 0) note(hertz, seconds / pace, { after: Math.max(0, time - scene.time) / pace });
  }
  if (print_count > before.print_count && performance.now() - spokeAt > SPEECH_MS) {
    spokeAt = performance.now();
    arena.pop(String(printed.at(-1)), { robot: scene.robots[0].name }, "#4cc3ff");
  }
}

function showBrick({ sensors, motors, display }) {
  const port = (name, value) => element("p", {}, element("small", {}, name), element("b", {}, value));
  const reading = (value) => (typeof value === "boolean" ? (value ? "pressed" : "open") : value);
  refill(byId("sensors"), sensors, () => sensors.map((value, place) => port(SENSORS[place], reading(value))));
  refill(byId("motors"), motors, () => motors.map((percent, place) => port(MOTORS[place], `${percent}%`)));
  setText(byId("lcd"), display ?? "");
}

function showOutput({ build, fault, is_running, target, arena: scene, printed, print_count, run }) {
  const state = build.is_building ? "Building…" : fault ? "Stopped by a fault" : is_running ? "Running" : "Ended";
  setText(byId("status"), `${state} · ${scene.time.toFixed(1)} s · ${target}`);
  const error = build.error ? `${build.error}\n\nThe robot keeps its last good program.` : fault;
  byId("error").hidden = !error;
  setText(byId("error"), error ?? "");
  setText(byId("count"), print_count > printed.length ? `Printed: the last ${printed.length} of ${print_count}` : "Printed");
  if (print_count !== before?.print_count || run !== before.run) {
    setText(byId("printed"), printed.join("\n"));
    byId("printed").scrollTop = byId("printed").scrollHeight;
  }
}

muteWith(byId("mute"));
for (const type of ["restart", "tap"]) byId(type).onclick = () => send({ type });
byId("arena").onclick = (event) => send({ type: "carry", ...arena.placeOf(event) });
