// The board's page. It shows what the host says, and sends what the players do; it knows no rules.

import { connect, toast } from "/shared/connection.js";
import { byId, element, ignoreDoubleClicks, invitationCode, refill, setText } from "/shared/dom.js";
import { Floor } from "./floor.js";

const UPLOAD_CHARACTERS = 600; // Even if every one needs escaping, a part fits a message.
const DRAG_PIXELS = 10; // A finger that moves less has tapped.
const FACING = { red: 0, black: 2 };

let grid, floor, state;
let chosen = null; // A robot's number.
let tool = null; // The operator's "place" or "obstacle", in place of moving.
let press = null; // The pointer that is down on the board.

ignoreDoubleClicks();

const send = connect({
  hello(message) {
    [grid, floor, state, chosen, press] = [message, null, null, null, null];
    byId("operator").hidden = !message.is_operator;
    byId("invitation").hidden = !message.invitation;
    refill(byId("invitation"), message.invitation, (invitation) =>
      invitation && [invitationCode(invitation), element("p", {}, `A second player joins at ${invitation.url}`)],
    );
    // The seat is kept in the address, so that it survives a reload.
    const side = location.hash.slice(1);
    if (side in FACING) send({ type: "sit", side });
  },
  snapshot(message) {
    const goal = chosen && robotNumbered(chosen).goal;
    state = message;
    // The chosen piece has been captured, or moved by someone else.
    if (chosen && !tool && robotNumbered(chosen).goal !== goal) [chosen, press] = [null, null];
    show();
  },
  saved({ text }) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: "xiangqi.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
});

const robotNumbered = (number) => state.robots.find((robot) => robot.number === number);
const mySide = () => Object.keys(state.seats).find((side) => state.seats[side] === "mine") ?? "";

function show() {
  if (!state) return;
  const isFlipped = mySide() === "black";
  if (floor?.isFlipped !== isFlipped) floor = new Floor(byId("board"), grid, isFlipped);
  const from = tool ? null : robotNumbered(chosen)?.goal;
  floor.show(state, chosen, state.legal.filter(([start]) => start === from).map(([, end]) => end));

  byId("banner").className = state.outcome ? "over" : state.turn;
  setText(byId("headline"), state.outcome || `${state.turn} to move${state.in_check ? ": check!" : ""}`);
  setText(byId("activity"), activity());
  setText(byId("fen"), state.fen);
  document.body.toggleAttribute("data-ready", state.is_ready);
  refill(byId("troubles"), state.troubles, (troubles) =>
    troubles.map(({ message, hint }) => element("div", { class: "trouble" }, element("p", {}, message), element("p", {}, hint))),
  );
  const strays = state.robots.filter((robot) => robot.needs_help && grid.is_operator).map((robot) => robot.number);
  refill(byId("strays"), strays, () =>
    strays.map((number) => element("button", { onclick: () => pickUp(number) }, `Place robot ${number}`)),
  );
  setText(byId("saved-in"), state.saved_in && `Saved in ${state.saved_in}`);
  showMoves();
  for (const button of document.querySelectorAll("[data-side]")) {
    button.ariaPressed = button.dataset.side === mySide();
    button.disabled = state.seats[button.dataset.side] === "taken" && !grid.is_operator;
  }
  for (const button of document.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
  byId("try-again").disabled = !state.is_stuck && !state.barriers.length;
  byId("simulator").hidden = !state.world;
  refill(byId("speeds"), state.world?.speed, (now) =>
    grid.speeds.map((speed) =>
      element("button", { "aria-pressed": String(speed === now), onclick: () => send({ type: "speed", speed }) }, `${speed}×`),
    ),
  );
}

function activity() {
  if (tool === "obstacle") return "Click a crossing to put an obstacle there, or to take it away.";
  if (tool) return chosen ? `Click the crossing where robot ${chosen} stands.` : "Click the robot that has been lifted.";
  if (state.is_stuck) return "The robots need help.";
  if (state.unplaced.length) return `Waiting for robot${state.unplaced.length > 1 ? "s" : ""} ${state.unplaced.join(", ")}.`;
  if (state.trips.length) {
    const { robot, path } = state.trips[0];
    return `The ${robotNumbered(robot).name} drives to ${grid.names[path.at(-1)]}.`;
  }
  if (!state.is_ready) return "The robots are on their way.";
  if (state.outcome) return "The game is over.";
  return state.seats[state.turn] === "taken" ? "Waiting for the other screen." : "Click a piece, then where it should go.";
}

function showMoves() {
  const list = byId("moves");
  const before = list.textContent;
  refill(list, [state.first_turn, state.moves], () => {
    const moves = [...(state.first_turn === "black" ? ["…"] : []), ...state.moves.split(" ").filter(Boolean)];
    return Array.from({ length: Math.ceil(moves.length / 2) }, (_, turn) =>
      element("li", {}, moves.slice(2 * turn, 2 * turn + 2).map((move) => element("span", {}, move))),
    );
  });
  if (list.textContent !== before) list.scrollTop = list.scrollHeight;
}

function pick(crossing) {
  const robot = robotNumbered(chosen);
  if (tool === "obstacle") {
    send({ type: "obstacle", crossing });
  } else if (tool && robot) {
    send({ type: "place", robot: chosen, crossing, heading: Number(byId("facing").value || FACING[robot.side]) });
    [chosen, tool] = [null, null];
  } else if (!tool) {
    const there = state.robots.find((other) => other.goal === crossing);
    const isOnBoard = grid.names[crossing].length === 2;
    if (robot && isOnBoard && there?.side !== robot.side && robot.side === state.turn) {
      send({ type: "move", move: grid.names[robot.goal] + grid.names[crossing] });
      chosen = null;
    } else {
      chosen = there && there !== robot ? there.number : null;
      if (chosen && there.side !== state.turn && !state.outcome) toast(`it is ${state.turn}'s turn`);
    }
  }
  show();
}

function pickUp(number) {
  [chosen, tool] = [number, "place"];
  send({ type: "pick_up", robot: number });
  show();
}

// The robot that a press takes hold of. Anywhere else, a finger may be about to scroll.
function robotToDrag(event, crossing) {
  if (tool) return tool === "place" && !chosen ? floor.robotUnder(event) : null;
  if (crossing === null || state.outcome || state.seats[state.turn] === "taken") return null;
  return state.robots.find((robot) => robot.goal === crossing && robot.side === state.turn)?.number ?? null;
}

function crossingUnder(event) {
  const number = document.elementFromPoint(event.clientX, event.clientY)?.dataset.crossing;
  return number === undefined ? null : Number(number);
}

// Two clicks make a move, and so does a drag. Only the release acts, because a scroll begins with a press too.
byId("board").onpointerdown = (event) => {
  press = null;
  if (!state || event.button !== 0 || !event.isPrimary) return;
  const crossing = crossingUnder(event);
  const held = robotToDrag(event, crossing);
  press = { x: event.clientX, y: event.clientY, crossing, held, wasChosen: held === chosen };
  if (held && tool) pickUp(held);
  else if (held) chosen = held;
  show();
};
byId("board").addEventListener("touchstart", (event) => press?.held && event.preventDefault(), { passive: false });
document.onpointercancel = () => (press = null);
document.onpointerup = (event) => {
  if (!press) return;
  const { x, y, crossing: start, held, wasChosen } = press;
  const end = crossingUnder(event);
  press = null;
  if (end === start || Math.hypot(event.clientX - x, event.clientY - y) < DRAG_PIXELS) {
    if (start !== null && (!held || wasChosen)) pick(start);
  } else if (held && end !== null) {
    pick(end);
  }
};
document.onkeydown = (event) => {
  if (event.key === "Escape") [chosen, tool, press] = [null, null, null];
  show();
};

for (const button of document.querySelectorAll("[data-side]")) {
  button.onclick = () => {
    history.replaceState(null, "", `#${button.dataset.side}`);
    send({ type: "sit", side: button.dataset.side || null });
  };
}
for (const button of document.querySelectorAll("[data-tool]")) {
  button.onclick = () => {
    [chosen, tool] = [null, tool === button.dataset.tool ? null : button.dataset.tool];
    show();
  };
}
byId("script").onclick = ({ target }) => {
  target.ariaPressed = document.body.classList.toggle("characters");
};
byId("typed").onsubmit = (event) => {
  event.preventDefault();
  send({ type: "move", move: event.target.move.value });
  event.target.reset();
};
byId("save").onclick = () => send({ type: "save" });
byId("try-again").onclick = () => send({ type: "try_again" });

const mayAbandon = () => !state?.moves || state.outcome || confirm("Abandon this game?");
byId("new-game").onclick = () => mayAbandon() && send({ type: "new_game" });
// A browser opens its file chooser only just after a click, so the question comes second.
byId("resume").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file?.size > grid.largest_file) {
    toast("that file is too large for a saved game");
  } else if (file && mayAbandon()) {
    const characters = [...(await file.text())];
    for (let at = 0; at === 0 || at < characters.length; at += UPLOAD_CHARACTERS) {
      const end = at + UPLOAD_CHARACTERS;
      send({ type: "upload", text: characters.slice(at, end).join(""), is_first: at === 0, is_last: end >= characters.length });
    }
  }
  target.value = "";
};
