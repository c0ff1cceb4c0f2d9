// How the game's state is put to its players.

import { isBetweenMatches, minutes, STAGES, teamVerdict } from "./stages.js";

export { isBetweenMatches, STAGES };

export const MODES = { timed: "Timed game", free: "Free drive", simon: "Memory game" };
export const DIFFICULTIES = { easy: "Easy", normal: "Normal", hard: "Hard" };
export const OUTCOMES = {
  time: "Time is up!",
  health: "Out of health!",
  "players left": "Everyone has left",
  ended: "The match was ended",
  won: "You remembered them all!",
  "wrong target": "That was the wrong target!",
  "too slow": "Too slow!",
};

export const isDown = ({ life }) => life === "dead" || life === "choosing";

/** The time that is left, or where there is no limit, the time that has passed. */
export function secondsShown({ seconds, time_limit, simon, stage }) {
  if (simon?.seconds_left != null && stage === "play") return Math.ceil(simon.seconds_left);
  return time_limit == null ? seconds : Math.ceil(time_limit - seconds);
}

/** In the memory game the clock waits while the targets show their sequence. */
export function clockFace(display) {
  return display.stage === "play" && display.simon?.showing ? "–:––" : minutes(secondsShown(display));
}

export function headline({ stage, simon, outcome }) {
  if (outcome === "won") return "YOU WIN!";
  if (stage === "play" && simon) return simon.showing ? "WATCH!" : "YOUR TURN!";
  return STAGES[stage];
}

export function fate({ life, dead_seconds_left }) {
  const words = { choosing: "Ready to come back?", out: "Out of health", left: "Has left the match" };
  return life === "dead" ? `Knocked out! Wait ${Math.ceil(dead_seconds_left)}` : (words[life] ?? "");
}

/** How the player of a hammer, or of a bug, wins points. */
export function aims(role, mode, { points, targets, robots }) {
  if (role === "bug") return [mode === "simon" ? "No points in the memory game." : `Ram a hammer's bumper: +${points.bump}`];
  if (mode === "simon") return ["Watch the targets light up.", "Then whack them in the same order!"];
  return [
    targets > 0 && `Whack the shining target: +${points.target}`,
    robots.some((robot) => robot.role === "bug") && `Whack a bug: +${points.bug}`,
    robots.filter((robot) => robot.role === "hammer").length > 1 && "Aim! Wild swings lose points to the others.",
    mode === "free" ? "No clock, no hurry." : "Bumps cost health!",
  ].filter(Boolean);
}

/** The scores of a match that is over, in the order of the players. */
export function result({ missing, players, score }) {
  return [missing.length ? "Score so far " : "Final score ", players.length > 1 ? players.map((player) => player.score).join(" : ") : score];
}

/** Who has won, if there were rivals. */
export function verdict({ players, teams }) {
  if (teamVerdict({ teams })) return teamVerdict({ teams });
  const [first, second] = [...players].sort((a, b) => b.score - a.score);
  return second ? (first.score > second.score ? `${first.robot} wins!` : "It's a draw!") : "";
}

export function leagueName({ mode, difficulty, seconds }) {
  return [MODES[mode], DIFFICULTIES[difficulty], seconds && minutes(seconds)].filter(Boolean).join(" · ");
}
