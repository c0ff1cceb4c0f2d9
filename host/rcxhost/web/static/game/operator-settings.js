// What the operator can set: the way to play, the link's timings, and the simulator's faults.

import { byId, element, refill } from "/shared/dom.js";
import { isBetweenMatches } from "./stages.js";

// What each timing means, and the one protocol that has it, if only one has.
const TIMINGS = {
  refresh_ms: ["Repeat an order every", "compact"],
  request_ms: ["Ask for a report every", "compact"],
  strike_ms: ["Call the bugs after a swing in", "compact"],
  request_every: ["Packets for each request", "classic"],
  reply_wait_ms: ["Wait for a reply (0: automatic)"],
};

export const row = (words, ...controls) => element("div", { class: "row" }, element("span", {}, words), ...controls);

export function toggle(words, isOn, set, disabled = false) {
  return element("button", { "aria-pressed": String(isOn), disabled, onclick: () => set(!isOn) }, words);
}

/** Buttons that give each of these robots to a player, or take it back. */
export function handOvers(robots, isLocked, send) {
  const button = ({ name: robot, is_player: isPlayer }) =>
    toggle(robot, isPlayer, (is_player) => send({ type: "player", robot, is_player }), isLocked);
  return robots.length > 0 && row("Players steer", element("div", { class: "choice", id: "bugs" }, robots.map(button)));
}

export function showTeams(display, { robots }, { send, longest_name }) {
  const players = robots.filter(({ is_player }) => is_player);
  const field = (robot) => {
    const onchange = ({ target }) => send({ type: "team", robot, team: target.value.toWellFormed?.() ?? target.value });
    return element("label", { class: "row" }, element("span", {}, `Team of ${robot}`), element("input", { maxlength: longest_name, onchange }));
  };
  refill(byId("teams"), players.map(({ name }) => name), (names) => names.map(field));
  byId("teams").querySelectorAll("input").forEach((input, place) => {
    input.disabled = !isBetweenMatches(display);
    if (input !== document.activeElement) input.value = players[place].team;
  });
}

export function setUpTimings({ timings, send }) {
  const fields = Object.entries(timings).map(([name, { minimum, maximum }]) => {
    const field = element("input", { type: "number", name, min: minimum, max: maximum, step: 1, required: true });
    field.onchange = () => field.reportValidity() && send({ type: "timing", name, value: field.valueAsNumber });
    const unit = element("small", {}, name.endsWith("_ms") ? "ms" : "");
    return element("label", { class: "row", title: name }, element("span", {}, TIMINGS[name]?.[0] ?? name), field, unit);
  });
  byId("timings").replaceChildren(...fields);
}

export function showTimings({ timings, protocol }) {
  refill(byId("protocol"), protocol, () => `${protocol} protocol`);
  for (const field of byId("timings").querySelectorAll("input")) {
    field.parentElement.hidden = (TIMINGS[field.name]?.[1] ?? protocol) !== protocol;
    if (field !== document.activeElement && field.valueAsNumber !== timings[field.name]) field.value = timings[field.name];
  }
}

export function showFaults(faults, { send }) {
  byId("faults-box").hidden = faults.length === 0;
  refill(byId("faults"), faults, () =>
    faults.map(({ name, label, robots, on }) => {
      const switches = (robots ?? [null]).map((robot) =>
        toggle(robot ?? (on.length ? "Mend" : "Cause"), on.includes(robot ?? ""), (isOn) => send({ type: "fault", name, robot, on: isOn })),
      );
      return row(label, element("div", { class: "choice", "data-fault": name }, switches));
    }),
  );
}
