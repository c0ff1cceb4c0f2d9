// How a game's state is put to its players.

import { minutes, teamVerdict } from "./stages.js";

export const clockFace = ({ seconds, time_limit: limit }) => minutes(Math.ceil(limit - seconds));

export const leagueName = ({ mode, seconds }) => `${mode} · ${minutes(seconds)}`;

export function verdict(display) {
  if (display.has_failed) return "There is no result.";
  return teamVerdict(display) || (display.winner ? `${display.winner} wins!` : "It's a draw!");
}
