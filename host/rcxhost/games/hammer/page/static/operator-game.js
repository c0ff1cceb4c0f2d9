// The hammer game's part of the operator's view.

import { byId, choice, element, refill } from "/shared/dom.js";
import { handOvers, row } from "./operator-settings.js";
import { countTo, lamp } from "./parts.js";
import { DIFFICULTIES, isBetweenMatches, MODES } from "./words.js";

export function setUpGame({ send }) {
  const title = "Between matches, with the control box connected";
  byId("own-hardware").replaceChildren(
    element("div", { id: "targets" }),
    element("button", { id: "lamp-test", title, onclick: () => send({ type: "lamp_test" }) }, "Lamp test"),
  );
}

export function showGame(display, operator, game) {
  showSettings(display, operator, game);
  showTargets(display, operator, game);
}

export function standing({ name, hits }, { players, full_health }) {
  const player = players.find(({ robot }) => robot === name);
  const parts = [
    player && `${player.score} points`,
    player?.role === "hammer" && full_health && `♥\ufe0e ${player.health}`,
    player && player.life !== "alive" && player.life,
    hits != null && `hit ${hits}×`,
  ];
  return parts.filter(Boolean).join(", ");
}

function showSettings(display, { robots }, { send }) {
  const isLocked = !isBetweenMatches(display);
  const bugs = robots.filter(({ role }) => role === "bug").map(({ name, is_player }) => ({ name, is_player }));
  refill(byId("settings"), [display.next_mode, display.difficulty, isLocked, bugs], () => [
    row("Difficulty", choice(DIFFICULTIES, display.difficulty, (difficulty) => send({ type: "difficulty", difficulty }))),
    row("Way to play", choice(MODES, display.next_mode, (mode) => send({ type: "mode", mode }), isLocked)),
    handOvers(bugs, isLocked, send),
    element("small", {}, "A bug cannot tell who hit it: its points go to the hammers that had just struck, but not to one that keeps swinging at nothing."),
  ]);
}

function showTargets({ lamps }, { box, flashing, can_test_lamps }, game) {
  const inputs = box?.connected ? box.inputs : [];
  refill(byId("targets"), [lamps, inputs], () =>
    countTo(game.targets).map((number) => {
      const { pressed, raw } = inputs[number - 1] ?? {};
      const state = raw == null ? "no input" : pressed ? "pressed" : "open";
      return element("div", { class: pressed && "pressed" }, lamp(number, lamps.includes(number)), state, element("small", {}, raw));
    }),
  );
  byId("lamp-test").disabled = !can_test_lamps || Boolean(flashing);
}
