// A game's own part of the operator's view. A game may bring a file of this name in place of this one.

import { byId, refill } from "/shared/dom.js";
import { handOvers } from "./operator-settings.js";
import { isBetweenMatches } from "./stages.js";

export function setUpGame({ action }) {
  byId("action").hidden = !action;
  byId("action").textContent = action;
}

export function showGame(display, { robots }, { send }) {
  const isLocked = !isBetweenMatches(display);
  const seats = robots.map(({ name, is_player }) => ({ name, is_player }));
  refill(byId("settings"), [seats, isLocked], () => handOvers(seats, isLocked, send));
}

/** The words beside a robot in the table. */
export function standing({ name }, { players }) {
  const { score, status } = players.find(({ robot }) => robot === name);
  return [`${score} points`, status].filter(Boolean).join(", ");
}
