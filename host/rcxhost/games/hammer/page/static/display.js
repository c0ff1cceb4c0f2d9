// The display: what players and spectators see, and the players' keys.

import { robotColours } from "/shared/arena/paint.js";
import { portrait } from "/shared/arena/robots.js";
import { ArenaView } from "/shared/arena/view.js";
import { connect, linkTo } from "/shared/connection.js";
import { byId, element, refill, setText } from "/shared/dom.js";
import { muteWith } from "/shared/sound.js";
import { showCard } from "./card.js";
import { Input, isShortcut, isTyping } from "./input.js";
import { countTo, lamp, showBuild } from "./parts.js";
import { showPlayers } from "./players.js";
import { soundChange, soundEvent, thud } from "./sounds.js";
import { addTouchButtons } from "./touch.js";
import { clockFace, headline, isBetweenMatches, isDown, secondsShown } from "./words.js";

const HURRY_SECONDS = 10;

let game; // The host's greeting, with the robots' colours.
let display;

const arena = new ArenaView(byId("arena"));
arena.onStrike = thud;

const input = new Input({
  keys: (robot, keys) => send({ type: "press", robot, keys }),
  leave(robot) {
    if (display?.players.some((player) => player.robot === robot && isDown(player))) send({ type: "leave", robot });
  },
  start: () => (display?.stage === "play" ? togglePause() : start()),
});

const send = connect({
  hello(greeting) {
    game = { ...greeting, colours: robotColours(greeting.robots), send };
    display = undefined;
    document.body.classList.toggle("on-bricks", !game.layout);
    byId("floor").hidden = !game.layout;
    byId("table").hidden = Boolean(game.layout);
    byId("to-operator").hidden = !game.is_operator;
    if (game.layout) arena.setUp(game.layout, game.colours);
  },
  snapshot(state) {
    if (display) soundChange(display, state.display);
    display = state.display;
    input.steer(display.steerable);
    showPanel();
    showPlayers(byId("players"), display, game, input);
    showCard(state, game);
    showBuild(byId("build"), state.build);
    showProblems(state.operator?.problems ?? []);
    if (state.arena) showArena(state.arena);
    else showTable();
  },
  event(event) {
    if (!display) return;
    soundEvent(event, display);
    const points = Object.values(event.data.points ?? {}).reduce((sum, share) => sum + share, 0);
    if (points > 0 && (event.kind === "target" || event.kind === "stun")) cheer(`+${points}`, event.data, "#ffd21f");
    if (event.kind === "bump" && display.full_health) cheer("Ouch!", event.data, "#ff6270");
  },
  closed: () => input.releaseAll(),
});

function start() {
  if (game?.is_operator && display && (isBetweenMatches(display) || display.stage === "paused")) send({ type: "start" });
}

function togglePause() {
  if (game?.is_operator) send({ type: display?.stage === "paused" ? "resume" : "pause" });
}

function cheer(text, place, colour) {
  if (game.layout) arena.pop(text, place, colour);
  else byId("cheer").replaceChildren(element("b", { "--colour": colour }, text));
}

function showPanel() {
  const { stage, simon, time_limit } = display;
  document.body.dataset.stage = stage;
  setText(byId("stage"), headline(display));
  setText(byId("time"), clockFace(display));
  const isCountingDown = stage === "play" && (time_limit ?? simon?.seconds_left) != null;
  byId("clock").classList.toggle("hurry", isCountingDown && secondsShown(display) <= HURRY_SECONDS);
  byId("interrupt").hidden = !game.is_operator || !["get_ready", "play"].includes(stage);
  byId("pause").disabled = stage !== "play";
  byId("unfocused").hidden = stage !== "play" || document.hasFocus() || Boolean(game.invitation);
  refill(byId("round"), simon && [simon.round, simon.length, simon.repeated], () =>
    simon && [
      element("span", {}, `Round ${simon.round} of ${simon.length}`),
      element("div", {}, countTo(simon.round).map((step) => element("i", { class: step <= simon.repeated && "done" }))),
    ],
  );
}

function showProblems(problems) {
  const { length } = problems;
  const stopped = problems.filter(({ kind }) => kind === "program_fault").map(({ message }) => message);
  refill(byId("stopped"), stopped, () => stopped.length > 0 && element("pre", { class: "error" }, stopped.join("\n")));
  setText(byId("to-operator"), length ? `Operator: ${length} ${length > 1 ? "problems" : "problem"}` : "Operator");
  byId("to-operator").classList.toggle("troubled", length > 0);
}

function showArena(scene) {
  const { players } = display;
  arena.tags = new Map(players.map(({ robot }) => [robot, players.length > 1 ? robot : "YOU"]));
  arena.out = new Set(players.filter(({ life }) => life !== "alive").map(({ robot }) => robot));
  arena.show(scene);
}

/** On bricks the arena is the real one, so the screen has the lamps and the count of hits. */
function showTable() {
  const { lamps, target_hits, bug_hits } = display;
  refill(byId("lamps"), [lamps, game.targets], () => countTo(game.targets).map((n) => lamp(n, lamps.includes(n))));
  refill(byId("tally"), [target_hits, bug_hits], () => [
    element("div", {}, element("i", { class: "bullseye" }), element("b", {}, target_hits), "targets hit"),
    element("div", {}, portrait("bug", "#ff5468"), element("b", {}, bug_hits), "bugs stunned"),
  ]);
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  if (isTyping(event) || isShortcut(event) || event.repeat) return;
  if (event.key === "Enter" && !event.target.matches("button, a")) start();
  if (event.code === "KeyM") byId("mute").click();
  if (event.code === "KeyP") togglePause();
});

byId("pause").onclick = togglePause;
byId("end").onclick = () => send({ type: "end" });
muteWith(byId("mute"));
addTouchButtons(byId("thumbs"), input);
byId("to-operator").href = linkTo("/operator");
byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
