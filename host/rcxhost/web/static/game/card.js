// The card that lies over the arena whenever there is no play.

import { portrait } from "/shared/arena/robots.js";
import { byId, choice, element, invitationCode, refill } from "/shared/dom.js";
import { scoreTable, showNameForms } from "./parts.js";
import { DIFFICULTIES, headline, isBetweenMatches, MODES, OUTCOMES } from "./words.js";

const SCORES_SHOWN = 5;
const HANDS_OFF_MS = 1200; // Players are still hammering at the keys when a match ends.

let focusedForm;

export function showCard({ display, scores }, game) {
  const { stage, next_mode, difficulty, missing, outcome } = display;
  byId("card").hidden = stage === "play";
  const isBreak = isBetweenMatches(display);
  const isCurrent = isBreak && scores.match === display.match;
  const result = stage === "final" && display.players.map(({ robot, score }) => [robot, score]);
  const facts = [stage, display.mode, missing, outcome, Math.ceil(display.countdown), result, game.robots, game.is_operator];
  refill(byId("announcement"), facts, () => ANNOUNCEMENTS[stage](display, game));
  showNameForms(byId("names"), isCurrent && stage === "final" ? scores.latest : [], game.longest_name, game.send);
  offerFirstForm();
  refill(byId("lists"), isBreak && [isCurrent && scores, game.invitation], () =>
    isBreak && [isCurrent && scoreTable(scores, SCORES_SHOWN), game.invitation && invitation(game.invitation)],
  );
  refill(byId("menu"), [stage, next_mode, difficulty, game.is_operator], () => menu(display, game));
}

const title = (display) => element("h2", {}, headline(display));
const words = (text, kind = "") => element("p", { class: kind }, text);

function waitingFor(lead, names, game) {
  const chips = names.map((name) => element("b", { class: "chip", "--colour": game.colours.get(name) }, name));
  return names.length > 0 && element("p", { id: "missing" }, lead, " ", chips);
}

function aim(mode, { points }) {
  if (mode === "simon") return ["Watch the targets light up.", "Then whack them in the same order!"];
  const prizes = [`Whack the shining target: +${points.target}`, `Whack a bug: +${points.bug}`];
  return [...prizes, mode === "free" ? "No clock, no hurry." : "Bumps cost health!"];
}

const rules = ({ mode }, game) => element("div", { class: "aim" }, aim(mode, game).map((rule) => words(rule)));

function winner({ players }) {
  const [first, second] = [...players].sort((a, b) => b.score - a.score);
  return second && words(first.score > second.score ? `${first.robot} wins!` : "It's a draw!", "winner");
}

const ANNOUNCEMENTS = {
  waiting: (display, game) => [
    element("div", { class: "cast" }, game.robots.map(({ name, role }) => portrait(role, game.colours.get(name)))),
    element("h2", { class: "name-of-game" }, "Hammer and Bugs"),
    rules(display, game),
  ],
  get_ready: (display, game) => [
    title(display),
    element("b", { class: "countdown" }, Math.ceil(display.countdown) || "…"),
    rules(display, game),
    waitingFor("Waiting for", display.missing, game),
    !display.countdown && game.is_operator && force("force_start", "Start anyway", game),
  ],
  play: () => null,
  paused: title,
  game_over: (display, game) => [
    title(display),
    words(OUTCOMES[display.outcome], "outcome"),
    waitingFor("Counting the hits of", display.missing, game),
    game.is_operator && force("force_end", "Do not wait", game),
  ],
  final: (display, game) => [
    title(display),
    words(OUTCOMES[display.outcome], "outcome"),
    element(
      "p",
      { id: "result" },
      display.missing.length ? "Score so far " : "Final score ",
      element("b", {}, display.players.length > 1 ? display.players.map(({ score }) => score).join(" : ") : display.score),
    ),
    winner(display),
    waitingFor("No last report from", display.missing, game),
  ],
};

function force(type, label, { send }) {
  return element("button", { class: "late", onclick: () => send({ type }) }, label);
}

function invitation(link) {
  return element("section", { class: "invitation" }, element("h3", {}, "Play on your phone"), invitationCode(link));
}

function menu(display, { is_operator, send }) {
  const label = { waiting: "Start", final: "Play again", paused: "Go on" }[display.stage];
  if (!label) return null;
  if (!is_operator) return words("Wait for the operator to start.");
  const go = element("button", { id: "start", class: "go", onclick: () => send({ type: "start" }) }, label, element("kbd", {}, "Enter"));
  if (display.stage === "paused") return [go, element("button", { onclick: () => send({ type: "end" }) }, "End the match")];
  return [
    choice(MODES, display.next_mode, (mode) => send({ type: "mode", mode })),
    choice(DIFFICULTIES, display.difficulty, (difficulty) => send({ type: "difficulty", difficulty })),
    go,
  ];
}

function offerFirstForm() {
  const form = byId("names").firstElementChild;
  if (!form || form === focusedForm) return;
  focusedForm = form;
  setTimeout(() => document.activeElement === document.body && form.querySelector("input").focus(), HANDS_OFF_MS);
}

// A key that is still held from the match must not type a name.
addEventListener("keydown", (event) => event.repeat && event.key.length === 1 && event.preventDefault());
