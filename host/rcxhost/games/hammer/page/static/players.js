// A tile for each player on the display: score, health, and which keys to press.

import { portrait } from "/shared/arena/robots.js";
import { element, refill, setText } from "/shared/dom.js";
import { KEYBOARDS } from "./input.js";
import { healthBar, showHealth } from "./parts.js";
import { aims, fate, isBetweenMatches, isDown } from "./words.js";

export function showPlayers(parent, display, game, input) {
  const players = shownPlayers(display, game);
  parent.parentElement.dataset.players = Math.min(players.length, 5);
  const seats = players.map(({ robot, role }) => [robot, role, display.steerable.indexOf(robot), game.colours.get(robot)]);
  refill(parent, seats, () => seats.map((seat) => tile(...seat)));
  players.forEach((player, place) => {
    const node = parent.children[place];
    const score = node.querySelector(".score");
    refill(score, player.score, () => element("span", {}, player.score));
    score.style.setProperty("--digits", String(player.score).length);
    showHealth(node.querySelector(".health"), player.health, player.role === "hammer" ? display.full_health : null);
    setText(node.querySelector(".aim"), player.role === "bug" ? aims("bug", display.next_mode, game) : "");
    setText(node.querySelector(".caption"), player.team ? `${player.robot} · ${player.team}` : player.robot);
    const held = input.keysOf(player.robot);
    for (const cap of node.querySelectorAll(".keys kbd")) cap.classList.toggle("held", held.includes(cap.dataset.key));
    const isShown = player.life !== "alive" && !isBetweenMatches(display);
    node.querySelector(".keys").hidden = isShown;
    node.querySelector(".fate").hidden = !isShown;
    setText(node.querySelector(".fate p"), fate(player));
    const caps = KEYBOARDS[display.steerable.indexOf(player.robot)]?.caps;
    refill(node.querySelector(".fate div"), player.life, () => isDown(player) && waysOn(player, caps, game.send));
  });
}

/** After a match its players stay, and those who have joined for the next one appear. */
function shownPlayers({ players, steerable }, game) {
  const joined = game.robots.filter(({ name }) => steerable.includes(name) && !players.some((p) => p.robot === name));
  return [...players, ...joined.map(({ name, role }) => ({ robot: name, role, score: 0, life: "alive" }))];
}

function tile(robot, role, seat, colour) {
  return element(
    "section",
    { class: "player", "data-robot": robot, "--colour": colour },
    element("header", {}, portrait(role, colour), element("span", { class: "caption" }, robot), element("b", { class: "score" })),
    healthBar(),
    element("p", { class: "aim" }),
    element("div", { class: "keys" }, keyHelp(KEYBOARDS[seat]?.caps, role)),
    element("div", { class: "fate" }, element("p"), element("div")),
  );
}

function keyHelp(caps, role) {
  if (!caps) return element("span", {}, "Gamepad or phone");
  const cap = (key) => element("kbd", { "data-key": key }, caps[key]);
  return [
    element("div", {}, element("div", { class: "cross" }, ["up", "left", "down", "right"].map(cap)), "drive"),
    role === "hammer" && element("div", {}, cap("action"), "whack"),
  ];
}

function waysOn({ robot, life }, caps, send) {
  const button = (type, words, cap, attributes) =>
    element("button", { onclick: () => send({ type, robot }), ...attributes }, words, cap && element("kbd", {}, cap));
  return [
    button("respawn", "Respawn", caps?.action, { class: "go", disabled: life === "dead" }),
    button("leave", "Leave", caps?.leave),
  ];
}
