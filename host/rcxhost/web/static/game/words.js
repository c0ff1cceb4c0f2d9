// How the game's state is put to its players.

export const STAGES = {
  waiting: "LET'S PLAY!",
  get_ready: "GET READY",
  play: "PLAY!",
  paused: "PAUSED",
  game_over: "GAME OVER",
  final: "GAME OVER",
};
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

export const isBetweenMatches = ({ stage }) => stage === "waiting" || stage === "final";
export const isDown = ({ life }) => life === "dead" || life === "choosing";

function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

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

export function leagueName({ mode, difficulty, seconds }) {
  return [MODES[mode], DIFFICULTIES[difficulty], seconds && minutes(seconds)].filter(Boolean).join(" · ");
}
