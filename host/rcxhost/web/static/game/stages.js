// What the words of every game share.

export const STAGES = {
  waiting: "LET'S PLAY!",
  get_ready: "GET READY",
  play: "PLAY!",
  paused: "PAUSED",
  game_over: "GAME OVER",
  final: "GAME OVER",
};
export const isBetweenMatches = ({ stage }) => stage === "waiting" || stage === "final";

export function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** Which team has won, if there were several. */
export function teamVerdict({ teams }) {
  const [first, second] = Object.entries(teams).sort(([, a], [, b]) => b - a);
  return second ? (first[1] > second[1] ? `Team ${first[0]} wins, ${first[1]} : ${second[1]}!` : "The teams draw!") : "";
}
