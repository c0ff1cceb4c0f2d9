// A phone as one player's controller.

import { robotColours } from "/shared/arena/paint.js";
import { connect } from "/shared/connection.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { Input } from "./input.js";
import { showHealth, showNameForms } from "./parts.js";
import { addTouchButtons } from "./touch.js";
import { clockFace, fate, headline, isBetweenMatches, isDown } from "./words.js";

let game;
let state;
let chosen = decodeURIComponent(location.hash.slice(1)); // In the address, so that it outlasts a reload.
let robot;

const input = new Input({ keys: (name, keys) => send({ type: "press", robot: name, keys }) });
addTouchButtons(document.body, input);

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots) };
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

function show() {
  const { display, scores } = state;
  const { steerable } = display;
  robot = steerable.length === 1 ? steerable[0] : steerable.find((name) => name === chosen);
  input.steer(robot ? [robot] : []);
  const player = display.players.find((candidate) => candidate.robot === robot);
  document.body.style.setProperty("--colour", game.colours.get(robot) ?? "#fff");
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
  showNameForms(byId("names"), mine, game.longest_name, send);
  const canStart = game.is_operator && isBetweenMatches(display);
  const life = player && !isBetweenMatches(display) && isDown(player) && player.life;
  const button = (words, message, look) => element("button", { ...look, onclick: () => send(message) }, words);
  refill(byId("buttons"), [canStart, life, robot], () => [
    canStart && button("Start", { type: "start" }, { class: "go" }),
    life && button("Respawn", { type: "respawn", robot }, { class: "go", disabled: life === "dead" }),
    life && button("Leave", { type: "leave", robot }),
  ]);
}
