// A phone as one player's controller.

import { robotColours } from "/shared/arena/paint.js";
import { connect } from "/shared/connection.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { Input } from "./input.js";
import { NameForms } from "./names.js";
import { showHealth } from "./parts.js";
import { addTouchButtons } from "./touch.js";
import { aims, clockFace, fate, headline, isBetweenMatches, isDown, OUTCOMES, result, verdict } from "./words.js";

// What a page with the operator's key can do in each stage.
const CONTROLS = {
  waiting: { start: "Start" },
  get_ready: { end: "End" },
  play: { pause: "Pause" },
  paused: { resume: "Go on", end: "End the match" },
  final: { start: "Start" },
};

let game;
let state;
let chosen = decodeURIComponent(location.hash.slice(1)); // In the address, so that it outlasts a reload.
let robot;

const names = new NameForms(byId("names"));
const input = new Input({ keys: (name, keys) => send({ type: "press", robot: name, keys }) });
addTouchButtons(document.body, input);

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots), send };
  },
  snapshot(snapshot) {
    state = snapshot;
    show();
  },
  event({ kind, data }) {
    const isMine = data.points?.[robot] > 0 || (kind === "bump" && data.robot === robot);
    if (isMine && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(kind === "bump" ? 120 : 40);
  },
  closed: () => input.releaseAll(),
});

function choose(name) {
  chosen = name;
  history.replaceState(null, "", `#${encodeURIComponent(name)}`);
  show();
}

/** How the match ended, or how this player scores: lines, each with its class. */
function news(display) {
  if (display.stage === "final") {
    const rivalry = display.players.length > 1 ? [[verdict(display), "winner"], [result(display).join("")]] : [];
    return [[OUTCOMES[display.outcome]], ...rivalry];
  }
  const role = game.robots.find(({ name }) => name === robot)?.role;
  const isBriefing = display.stage === "waiting" || display.stage === "get_ready";
  return role === "bug" || (role && isBriefing) ? aims(role, display.mode, game).map((aim) => [aim]) : [];
}

function show() {
  const { display, scores } = state;
  const { steerable } = display;
  robot = steerable.length === 1 ? steerable[0] : steerable.find((name) => name === chosen);
  input.steer(robot ? [robot] : []);
  const player = display.players.find((candidate) => candidate.robot === robot);
  document.body.style.setProperty("--colour", game.colours.get(robot) ?? "#fff");
  document.body.dataset.stage = display.stage;
  document.body.classList.toggle("idle", !robot);
  setText(byId("stage"), robot ? headline(display) : "Pick your robot");
  setText(byId("score"), player?.score ?? 0);
  setText(byId("time"), clockFace(display));
  setText(byId("fate"), player ? fate(player) : "");
  showHealth(byId("health"), player?.health, player?.role === "hammer" ? display.full_health : null);
  refill(byId("robots"), [steerable, robot], () =>
    steerable.map((name) => {
      const look = { "aria-pressed": String(name === robot), "--colour": game.colours.get(name) };
      return element("button", { ...look, onclick: () => choose(name) }, name);
    }),
  );
  const isCurrent = display.stage === "final" && scores.match === display.match;
  const mine = scores.latest.filter((row) => isCurrent && row.robot === robot);
  names.show(mine, scores.latest, game);
  refill(byId("news"), news(display), (lines) => lines.map(([text, kind]) => element("p", { class: kind }, text)));
  const controls = Object.entries((game.is_operator && CONTROLS[display.stage]) || {});
  const life = player && !isBetweenMatches(display) && isDown(player) && player.life;
  const button = (words, message, look) => element("button", { ...look, onclick: () => send(message) }, words);
  refill(byId("buttons"), [controls, life, robot], () => [
    ...controls.map(([type, words]) => button(words, { type }, { class: ["start", "resume"].includes(type) && "go" })),
    life && button("Respawn", { type: "respawn", robot }, { class: "go", disabled: life === "dead" }),
    life && button("Leave", { type: "leave", robot }),
  ]);
}
