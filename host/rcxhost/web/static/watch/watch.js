// One program in a world: its body, its brick, and what it prints.

import { robotColours } from "/shared/arena/paint.js";
import { ArenaView } from "/shared/arena/view.js";
import { connect } from "/shared/connection.js";
import { byId, choice, element, refill, setText } from "/shared/dom.js";
import { muteWith, note, tune } from "/shared/sound.js";
import { addButtons } from "./buttons.js";
import { CodeView } from "./code.js";
import { enableDragging } from "./dragging.js";
import { Plots } from "./plots.js";

const FLOORS = { game: "Game floor", kodu: "Kodu floor" };
const SIDES = [" left", " right"];
// Like the six sounds in the brick's ROM.
const SYSTEM_SOUNDS = [[1000], [880, 0, 880], [1047, 784, 523, 392], [392, 523, 784, 1047], [110, 110, 110], [523, 784, 1047]];

const SPEECH_MS = 400; // The least time between two printed numbers that rise from the robot.

let spokeAt = 0;
let speeds;
let before;

const arena = new ArenaView(byId("arena"));

const plots = new Plots(byId("plots"));
const code = new CodeView((message) => send(message));

const send = connect({
  hello(greeting) {
    document.title = greeting.file;
    setText(byId("file"), greeting.file);
    speeds = Object.fromEntries(greeting.speeds.map((speed) => [speed, speed ? `${speed}×` : "Pause"]));
    before = undefined;
  },
  snapshot(state) {
    if (state.layout) setUp(state);
    else showNews(state);
    // The arena is drawn on real time, whatever the simulator's speed.
    arena.show({ ...state.arena, time: performance.now() / 1000 });
    showBrick(state);
    showOutput(state);
    plots.add(state);
    code.show(state);
    arena.extendTrail(state.arena.robots.find(({ name }) => name === state.robot));
    refill(byId("speeds"), state.speed, (speed) => choice(speeds, String(speed), (to) => send({ type: "speed", speed: Number(to) })));
    before = state;
  },
});

function setUp({ layout, arena: scene, floor, floors, touch_ports: ports, has_panel }) {
  plots.clear();
  byId("panel").hidden = byId("remote").hidden = !has_panel;
  arena.setUp(layout, robotColours(scene.robots));
  arena.tags = new Map(scene.robots.length > 1 ? scene.robots.map(({ name }) => [name, name]) : []);
  byId("floors").hidden = floors.length < 2;
  refill(byId("floors"), floor, () => choice(FLOORS, floor, (to) => send({ type: "floor", floor: to })));
  const button = (port) => {
    const tap = element("button", {}, `Tap S${port + 1}`);
    tap.onclick = () => send({ type: "tap", port });
    return tap;
  };
  refill(byId("tap"), ports, () => ports.map(button));
}

function showNews({ robot, sounds, speed, printed, print_count, arena: scene }) {
  for (const { serial, time, hertz, seconds, number } of sounds) {
    if (serial <= (before.sounds.at(-1)?.serial ?? 0)) continue;
    const pace = speed || 1;
    if (number !== undefined) tune(SYSTEM_SOUNDS[number], 0.1 / pace);
    else if (hertz > 0 && seconds > 0) note(hertz, seconds / pace, { after: Math.max(0, time - scene.time) / pace });
  }
  if (print_count > before.print_count && performance.now() - spokeAt > SPEECH_MS) {
    spokeAt = performance.now();
    arena.pop(String(printed.at(-1)), { robot }, "#4cc3ff");
  }
}

function showBrick({ sensors, sensor_kinds: kinds, motors, wheel_motors: wheels, display }) {
  const port = (name, value) => element("p", {}, element("small", {}, name), element("b", {}, value));
  const reading = (value) => (typeof value === "boolean" ? (value ? "pressed" : "open") : value);
  refill(byId("sensors"), [sensors, kinds], () => sensors.map((value, place) => port(`S${place + 1} ${kinds[place]}`, reading(value))));
  const motor = (place) => "ABC"[place] + (SIDES[wheels.indexOf(place)] ?? "");
  refill(byId("motors"), [motors, wheels], () => motors.map((percent, place) => port(motor(place), `${percent}%`)));
  setText(byId("lcd"), display ?? "");
}

function showOutput({ build, fault, is_running, target, arena: scene, printed, print_count, run, speed }) {
  const state = build.is_building ? "Building…" : fault ? "Stopped by a fault" : !is_running ? "Ended" : speed ? "Running" : "Paused";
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
byId("restart").onclick = () => send({ type: "restart" });
enableDragging(byId("arena"), arena, send, () => before?.arena.robots.find(({ name }) => name === before.robot));
addButtons(send);
