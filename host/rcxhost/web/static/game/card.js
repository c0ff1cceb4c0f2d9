// The card that lies over the arena whenever there is no play.

import { byId, element, invitationCode, refill } from "/shared/dom.js";
import { KeyboardNameForms } from "./names.js";
import { scoreTable } from "./parts.js";
import { isBetweenMatches, STAGES } from "./stages.js";
import { verdict } from "./words.js";

const SCORES_SHOWN = 5;
const MISSING = { get_ready: "Waiting for", game_over: "Waiting for the counts of", final: "Counts may be missing from" };
const BUTTONS = {
  waiting: { start: "Start" },
  get_ready: { force_start: "Start anyway", end: "Call it off" },
  paused: { resume: "Go on", end: "End the match" },
  game_over: { force_end: "Do not wait" },
  final: { start: "Play again" },
};

const names = new KeyboardNameForms(byId("names"));

export function showCard({ display, scores }, game) {
  const { stage } = display;
  byId("card").hidden = stage === "play";
  refill(byId("announcement"), announcement(display, game), ([title, ...lines]) => [
    element("h2", {}, title),
    ...lines.filter(([text]) => text).map(([text, kind]) => element("p", { class: kind }, text)),
  ]);
  names.show(stage === "final" && scores.match === display.match ? scores.latest : [], scores.latest, game);
  refill(byId("lists"), isBetweenMatches(display) && [scores, game.invitation], (isShown) =>
    isShown && [scoreTable(scores, SCORES_SHOWN), game.invitation && invitationCode(game.invitation)],
  );
  const isCountingDown = display.countdown > 0;
  refill(byId("menu"), Object.entries((game.is_operator && !isCountingDown && BUTTONS[stage]) || {}), (buttons) =>
    buttons.map(([type, words]) =>
      element("button", { id: type, class: ["start", "resume"].includes(type) && "go", onclick: () => game.send({ type }) }, words),
    ),
  );
}

/** A title, and lines with their classes. */
function announcement(display, { title, aim }) {
  const { stage, missing, countdown, outcome } = display;
  const late = [missing.length > 0 && !countdown && `${MISSING[stage]} ${missing.join(", ")}`];
  if (stage === "waiting") return [title, [aim]];
  if (stage === "get_ready") return [STAGES[stage], [Math.ceil(countdown), "big"], [aim], late];
  return [STAGES[stage], [outcome], [stage === "final" && verdict(display), "big"], late];
}
