// The card that lies over the arena whenever there is no play.

import { portrait } from "/shared/arena/robots.js";
import { byId, choice, element, invitationCode, refill } from "/shared/dom.js";
import { KeyboardNameForms } from "./names.js";
import { scoreTable } from "./parts.js";
import { aims, DIFFICULTIES, headline, isBetweenMatches, MODES, OUTCOMES, result, verdict } from "./words.js";

const SCORES_SHOWN = 5;

const names = new KeyboardNameForms(byId("names"));

export function showCard({ display, scores }, game) {
  const { stage, next_mode, difficulty, missing, outcome } = display;
  byId("card").hidden = stage === "play";
  const isBreak = isBetweenMatches(display);
  const points = stage === "final" && display.players.map(({ robot, score }) => [robot, score]);
  const facts = [stage, display.mode, display.steerable, missing, outcome, Math.ceil(display.countdown), points, game.robots, game.is_operator];
  refill(byId("announcement"), facts, () => ANNOUNCEMENTS[stage](display, game));
  names.show(stage === "final" && scores.match === display.match ? scores.latest : [], scores.latest, game);
  refill(byId("lists"), isBreak && [scores, game.invitation], () =>
    isBreak && [scoreTable(scores, SCORES_SHOWN), game.invitation && invitation(game.invitation)],
  );
  refill(byId("menu"), [stage, next_mode, difficulty, game.is_operator], () => menu(display, game));
}

const title = (display) => element("h2", {}, headline(display));
const words = (text, kind = "") => element("p", { class: kind }, text);

function waitingFor(lead, names, game) {
  const chips = names.map((name) => element("b", { class: "chip", "--colour": game.colours.get(name) }, name));
  return names.length > 0 && element("p", { id: "missing" }, lead, " ", chips);
}

function rules({ mode, steerable }, game) {
  const bugs = game.robots.filter(({ name, role }) => role === "bug" && steerable.includes(name)).map(({ name }) => name);
  const forBugs = bugs.length ? aims("bug", mode, game).map((aim) => `${bugs.join(", ")} · ${aim}`) : [];
  return element("div", { class: "aim" }, [...aims("hammer", mode, game), ...forBugs].map((rule) => words(rule)));
}

function finalScore(display) {
  const [lead, points] = result(display);
  return element("p", { id: "result" }, lead, element("b", {}, points));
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
    finalScore(display),
    words(verdict(display), "winner"),
    waitingFor("Hits may be missing from", display.missing, game),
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
