// The display of any game: the arena, the time, and the players with their scores.

import { robotColours } from "/shared/arena/paint.js";
import { portrait } from "/shared/arena/robots.js";
import { ArenaView } from "/shared/arena/view.js";
import { connect, linkTo } from "/shared/connection.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { muteWith, tune } from "/shared/sound.js";
import { showCard } from "./card.js";
import { setUpExtras, showExtras } from "./extras.js";
import { Input, isShortcut, isTyping } from "./input.js";
import { healthBar, showBuild, showHealth } from "./parts.js";
import { STAGES } from "./stages.js";
import { addTouchButtons } from "./touch.js";
import { clockFace } from "./words.js";

const SEATS = ["Arrow keys", "W A S D"];
const FANFARES = { play: [523, 659, 784], final: [784, 659, 523, 1047] };
const FAULTS = ["program_fault", "game_fault"];

let game;
let display;

const arena = new ArenaView(byId("arena"));
const input = new Input({ keys: (robot, keys) => send({ type: "press", robot, keys }), start });
addTouchButtons(byId("thumbs"), input);

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots), send };
    document.title = game.title;
    byId("floor").hidden = !game.layout;
    byId("to-operator").hidden = !game.is_operator;
    byId("action").hidden = !game.action;
    setText(byId("action"), game.action);
    if (game.layout) arena.setUp(game.layout, game.colours);
    setUpExtras(game);
  },
  snapshot(state) {
    display = state.display;
    input.steer(display.steerable);
    document.body.dataset.stage = display.stage;
    setText(byId("stage"), STAGES[display.stage]);
    setText(byId("time"), clockFace(display));
    byId("pause").hidden = !game.is_operator || display.stage !== "play";
    showPlayers();
    showCard(state, game);
    showBuild(byId("build"), state.build);
    showProblems(state.operator?.problems ?? []);
    if (state.arena) showArena(state.arena);
    showExtras(state, game);
  },
  event({ kind, text, data }) {
    if (kind === "stage" && FANFARES[data.stage]) tune(FANFARES[data.stage], 0.12);
    if (kind !== "news") return;
    byId("news").replaceChildren(element("span", { class: "passing", "--colour": game.colours.get(data.robot) ?? "#fff" }, text));
    tune([880, 1175], 0.07);
  },
  closed: () => input.releaseAll(),
});

function start() {
  if (game?.is_operator) send({ type: "start" });
}

function togglePause() {
  if (game?.is_operator) send({ type: display?.stage === "paused" ? "resume" : "pause" });
}

function showPlayers() {
  const { players, steerable } = display;
  const seats = players.map(({ robot, role, team }) => [robot, role, team, steerable.indexOf(robot)]);
  refill(byId("players"), seats, () => seats.map((seat) => tile(...seat)));
  players.forEach(({ score, status, meter, is_out: isOut }, place) => {
    const node = byId("players").children[place];
    node.classList.toggle("out", isOut);
    setText(node.querySelector(".score"), score);
    setText(node.querySelector(".status"), status);
    showHealth(node.querySelector(".health"), meter, meter === null ? null : 1);
  });
}

function tile(robot, role, team, seat) {
  const colour = game.colours.get(robot);
  const name = element("span", { class: "caption" }, team ? `${robot} · ${team}` : robot);
  return element(
    "section",
    { class: "player", "data-robot": robot, "--colour": colour },
    element("div", {}, portrait(role, colour), name, element("b", { class: "score" })),
    healthBar(),
    element("b", { class: "status" }),
    seat >= 0 && element("small", {}, SEATS[seat] ?? "Gamepad or phone"),
  );
}

function showProblems(problems) {
  const faults = problems.filter(({ kind }) => FAULTS.includes(kind)).map(({ message }) => message);
  refill(byId("stopped"), faults, () => faults.length > 0 && element("pre", { class: "error" }, faults.join("\n")));
  setText(byId("to-operator"), problems.length ? `Operator: ${problems.length} to see to` : "Operator");
  byId("to-operator").classList.toggle("troubled", problems.length > 0);
}

function showArena(scene) {
  const { players, steerable } = display;
  const tag = (robot) => (steerable.length === 1 && steerable[0] === robot ? "YOU" : robot);
  arena.tags = new Map(players.map(({ robot }) => [robot, tag(robot)]));
  arena.out = new Set(players.filter(({ is_out: isOut }) => isOut).map(({ robot }) => robot));
  arena.show(scene);
}

addEventListener("keydown", (event) => {
  if (isTyping(event) || isShortcut(event) || event.repeat) return;
  if (event.key === "Enter" && !event.target.matches("button, a")) start();
  if (event.code === "KeyP") togglePause();
});
byId("pause").onclick = togglePause;
byId("to-operator").href = linkTo("/operator");
muteWith(byId("mute"));
