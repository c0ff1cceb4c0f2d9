// The operator's view.

import { robotColours } from "/shared/arena/paint.js";
import { ArenaView } from "/shared/arena/view.js";
import { connect, linkTo } from "/shared/connection.js";
import { byId, element, invitationCode, refill, setText } from "/shared/dom.js";
import { Input } from "./input.js";
import { setUpGame, showGame } from "./operator-game.js";
import { showRobots } from "./operator-robots.js";
import { setUpTimings, showFaults, showTeams, showTimings } from "./operator-settings.js";
import { scoreRows, scoreTable, showBuild } from "./parts.js";
import { STAGES } from "./stages.js";
import { addTouchButtons } from "./touch.js";
import { clockFace } from "./words.js";

const LOG_LINES = 200;
// Each button, and the stages in which it does something.
const CONTROLS = [
  ["start", "Start", ["waiting", "final"]],
  ["pause", "Pause", ["play"]],
  ["resume", "Resume", ["paused"]],
  ["end", "End", ["get_ready", "play", "paused"]],
  ["force_start", "Force start", ["waiting", "get_ready", "final"]],
  ["force_end", "Force end", ["play", "paused", "game_over"]],
];

let game;
let steered = null; // By this page, as the host has confirmed.
let loggedSerial = 0;

const arena = new ArenaView(byId("arena"));
const input = new Input({ keys: (robot, keys) => robot === steered && send({ type: "steer", robot, keys }) });
addTouchButtons(byId("steering"), input);

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots), send, steer };
    byId("locked").hidden = game.is_operator;
    byId("desk").hidden = !game.is_operator;
    if (!game.is_operator) return;
    byId("floor").hidden = !game.layout;
    if (game.layout) arena.setUp(game.layout, game.colours);
    arena.tags = new Map(game.robots.map(({ name }) => [name, name]));
    document.title = `Operator · ${game.title}`;
    setUpGame(game);
    setUpTimings(game);
    showInvitation(game.invitation);
    byId("log").replaceChildren();
    loggedSerial = 0;
    for (const event of game.log) log(event, game.time - event.time);
  },
  snapshot({ display, operator, arena: scene, scores, build }) {
    if (!operator) return;
    showStage(display);
    showProblems(operator.problems, scores.warning);
    showBuild(byId("build"), build);
    showSteering(operator);
    showRobots(display, operator, game);
    showGame(display, operator, game);
    showTeams(display, operator, game);
    showHardware(operator);
    showTimings(operator);
    showFaults(operator.faults, game);
    refill(byId("scores"), scores, () => [scoreTable(scores, Infinity, removeButton), earlierScores(scores), exportButton()]);
    if (scene) arena.show(scene);
  },
  event: log,
  scores_csv: ({ text }) => download(text),
  closed: () => take(null),
});

function take(robot) {
  steered = robot;
  if (!robot) input.releaseAll();
  input.steer(robot ? [robot] : []);
  byId("steering").hidden = !robot;
  setText(byId("steering-help"), `You steer ${robot}, with the arrows and Space, a gamepad, or these buttons.`);
}

function steer(robot) {
  input.releaseAll();
  input.steer(robot ? [robot] : []); // Keys count from here, and are sent once the host has confirmed.
  send({ type: "steer", robot });
}

function showSteering({ steering, steers_here }) {
  const mine = steers_here ? steering : null;
  if (mine !== steered) take(mine);
  setText(byId("steered-elsewhere"), steering && !steers_here ? `${steering} is steered from another page.` : "");
}

function showStage(display) {
  const { stage, missing, score, match } = display;
  document.body.dataset.stage = stage;
  setText(byId("stage"), { waiting: "WAITING", final: "FINAL" }[stage] ?? STAGES[stage]);
  const facts = [`Match ${match}`, clockFace(display), ...(score == null ? [] : [`score ${score}`])];
  if (missing.length) facts.push(`${stage === "final" ? "hits may be missing from" : "waiting for"} ${missing.join(", ")}`);
  setText(byId("summary"), facts.join(" · "));
  CONTROLS.forEach(([type, , stages]) => (byId(type).disabled = !stages.includes(stage)));
}

function showProblems(problems, warning) {
  refill(byId("problems"), [problems, warning], () => [
    ...problems.map(({ message, advice }) => element("p", {}, element("b", {}, message), `: ${advice}`)),
    warning && element("p", {}, warning),
  ]);
}

function showHardware({ box, towers }) {
  const device = (kind, { name, connected }) =>
    element("p", { class: connected ? "up" : "down" }, `${kind}: ${name}`, connected ? "" : " (not connected)");
  refill(byId("hardware"), [towers, box?.connected], () => [
    ...towers.map((tower) => device("Tower", tower)),
    box ? device("Box", box) : box === null && element("p", { class: "down" }, "No control box"),
  ]);
}

function exportButton() {
  return element("button", { id: "export", onclick: () => send({ type: "export_scores" }) }, "Save all scores as CSV");
}

/** Without the byte order mark, Excel would not take it for UTF-8. */
function download(text) {
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: "scores.csv" }).click();
  URL.revokeObjectURL(href);
}

function showInvitation(invitation) {
  const help = "Phones on this network join with this link:";
  byId("phones").replaceChildren(
    element("h2", {}, "Phones"),
    ...(invitation
      ? [invitationCode(invitation), element("p", {}, help), element("a", { href: invitation.url }, invitation.url)]
      : [element("p", { class: "nobody" }, "Start rcxpy play with --lan to let phones join as controllers.")]),
  );
}

function earlierScores({ earlier }) {
  const heading = element("p", { class: "league" }, "Earlier scores, stored without their settings");
  return earlier.length > 0 && element("section", { class: "scores", id: "earlier" }, heading, scoreRows(earlier, [], removeButton));
}

function removeButton({ id, name, score }) {
  const onclick = () => confirm(`Remove the score ${score} ${name} for good?`) && send({ type: "remove_score", id });
  return element("button", { onclick }, "Remove");
}

function log({ serial, kind, text }, age = 0) {
  if (!text || serial <= loggedSerial || !game.is_operator) return;
  loggedSerial = serial;
  const lines = byId("log");
  // The game has a clock of its own, so a line's time of day is reckoned from its age.
  const when = new Date(Date.now() - age * 1000).toLocaleTimeString([], { hourCycle: "h23" });
  lines.prepend(element("li", { "data-kind": kind }, element("time", {}, when), text));
  lines.children[LOG_LINES]?.remove();
}

byId("controls").append(
  ...CONTROLS.map(([type, words]) =>
    element("button", { id: type, class: type === "start" && "go", onclick: () => send({ type }) }, words),
  ),
);
byId("to-display").href = linkTo("/");
