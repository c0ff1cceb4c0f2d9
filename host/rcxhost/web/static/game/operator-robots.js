// The operator's table of robots: how well each is heard, what it reports, and steering and flashing it.

import { portrait } from "/shared/arena/robots.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { KEYBOARDS } from "./input.js";
import { standing } from "./operator-game.js";
import { isBetweenMatches } from "./stages.js";

const COLUMNS = ["who", "link", "reply", "state", "score", "keys", "deeds"];
const UNHEARD = ["silent", "silence", "towers"]; // Problems during which a robot's last report is no guide.

export function showRobots(display, { robots, steering, steers_here, flashing, rebuilt, rebuilt_waits_for, problems }, game) {
  const table = byId("robots");
  refill(table, robots.map(({ name }) => name), (names) =>
    names.map((name) => element("tr", { "data-robot": name }, COLUMNS.map((kind) => element("td", { class: kind })))),
  );
  const canFlash = isBetweenMatches(display) && !flashing;
  robots.forEach((robot, place) => {
    const [who, link, reply, state, score, keys, deeds] = table.children[place].children;
    const { name, role, number, target, quality, last_reply } = robot;
    refill(who, [role, number, target], () => [
      portrait(role, game.colours.get(name)),
      element("b", {}, name),
      element("small", {}, `no. ${number}, ${target}`),
    ]);
    refill(link, quality, () =>
      quality == null ? "–" : [element("meter", { value: quality, low: 0.4, high: 0.75, optimum: 1 }), `${Math.round(quality * 100)}%`],
    );
    setText(reply, last_reply == null ? "never" : `${last_reply.toFixed(1)} s ago`);
    table.children[place].classList.toggle("troubled", problems.some((problem) => problem.robot === name));
    const isUnheard = problems.some((problem) => UNHEARD.includes(problem.kind) && (problem.robot ?? name) === name);
    const isStopped = problems.some((problem) => problem.kind === "program_fault" && problem.robot === name);
    setText(state, isStopped ? "stopped" : isUnheard ? "no answer" : robot.phase ? `${robot.phase}, ${robot.condition}` : "–");
    setText(score, standing(robot, display));
    refill(keys, robot.keys, () =>
      ["left", "up", "down", "right", "action"].map((key) =>
        element("kbd", { class: robot.keys.includes(key) && "held", title: key }, key === "action" ? "●" : KEYBOARDS[0].caps[key]),
      ),
    );
    const isSteered = steers_here && steering === name;
    refill(deeds, [isSteered, canFlash], () => [
      element("button", { "aria-pressed": String(isSteered), onclick: () => game.steer(isSteered ? null : name) }, "Steer"),
      element("button", { disabled: !canFlash, title: "Flash a spare brick, between matches", onclick: () => flash(name, game) }, "Flash"),
    ]);
  });
  refill(byId("flashing"), [flashing, rebuilt, rebuilt_waits_for], () => {
    if (flashing) return [element("progress", { value: flashing.share }), ` ${flashing.robot}: ${flashing.title}`];
    return rebuilt.length > 0 && rebuilt_waits_for && `New programs wait for ${rebuilt_waits_for}: ${rebuilt.join(", ")}`;
  });
}

function flash(robot, { layout, send }) {
  const steps =
    `Flash a brick as ${robot}?\n\n` +
    "1. Switch all the other robots off: every brick in view takes the download.\n" +
    "2. Switch this brick on, and put it in front of the tower.\n" +
    "3. Afterwards press Run on it, and On and Run on the others.";
  if (layout || confirm(steps)) send({ type: "flash", robot });
}
