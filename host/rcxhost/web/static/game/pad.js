// A phone as one player's controller.

import { robotColours } from "/shared/arena/paint.js";
import { connect } from "/shared/connection.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { Input } from "./input.js";
import { NameForms } from "./names.js";
import { showHealth } from "./parts.js";
import { STAGES } from "./stages.js";
import { addTouchButtons } from "./touch.js";
import { clockFace, verdict } from "./words.js";

let game;
let state;
let chosen = decodeURIComponent(location.hash.slice(1)); // In the address, so that it outlasts a reload.

const names = new NameForms(byId("names"));
const input = new Input({ keys: (robot, keys) => send({ type: "press", robot, keys }) });
addTouchButtons(document.body, input);

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots), send };
    byId("action").hidden = !game.action;
    setText(byId("action"), game.action);
  },
  snapshot(snapshot) {
    state = snapshot;
    show();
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
  const { steerable, stage } = display;
  const robot = steerable.length === 1 ? steerable[0] : steerable.find((name) => name === chosen);
  const player = display.players.find((each) => each.robot === robot);
  input.steer(robot ? [robot] : []);
  document.body.style.setProperty("--colour", game.colours.get(robot) ?? "#fff");
  document.body.dataset.stage = stage;
  document.body.classList.toggle("idle", !robot);
  setText(byId("stage"), robot ? STAGES[stage] : "Pick your robot");
  setText(byId("score"), player?.score ?? 0);
  setText(byId("time"), clockFace(display));
  setText(byId("news"), { final: verdict(display), play: player?.status ?? "" }[stage] ?? game.aim);
  showHealth(byId("health"), player?.meter, player?.meter == null ? null : 1);
  refill(byId("robots"), [steerable, robot], () =>
    steerable.map((name) => {
      const look = { "aria-pressed": String(name === robot), "--colour": game.colours.get(name) };
      return element("button", { ...look, onclick: () => choose(name) }, name);
    }),
  );
  const isCurrent = stage === "final" && scores.match === display.match;
  names.show(scores.latest.filter((row) => isCurrent && row.robot === robot), scores.latest, game);
  refill(byId("buttons"), game.is_operator && ["waiting", "final"].includes(stage), (canStart) =>
    canStart && element("button", { class: "go", onclick: () => send({ type: "start" }) }, "Start"),
  );
}
