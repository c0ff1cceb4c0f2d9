// What each happening of the game sounds like.

import { note, tune } from "/shared/sound.js";
import { secondsShown } from "./words.js";

const LAST_SECONDS = 5;

export const thud = () => note(160, 0.12, { to: 45, volume: 0.5 });

export function soundEvent({ kind, data }, display) {
  if (kind === "tone") note(data.hertz, data.seconds, { volume: 0.35 });
  else if (kind === "target" && !display.simon) tune([784, 988, 1319], 0.07, { shape: "square", volume: 0.1 });
  else if (kind === "stun") note(900, 0.35, { to: 180, shape: "sawtooth", volume: 0.12 });
  else if (kind === "bump" && display.full_health) note(110, 0.12, { shape: "square", volume: 0.1 });
  else if (kind === "life") tune(data.life === "alive" ? [392, 523, 659] : [330, 262, 196], 0.13);
  else if (kind === "stage" && data.stage === "play") note(880, 0.5, { shape: "square", volume: 0.12 });
}

/** The sounds that go with the clock, and with the end. */
export function soundChange(before, now) {
  const ticks = (count) => count(before) !== count(now);
  if (now.stage === "get_ready" && now.countdown > 0 && ticks((d) => Math.ceil(d.countdown))) {
    note(440, 0.15, { shape: "square", volume: 0.12 });
  }
  const isRunningOut = now.stage === "play" && now.time_limit && secondsShown(now) <= LAST_SECONDS;
  if (isRunningOut && ticks(secondsShown)) note(1200, 0.05);
  if (now.outcome && !before.outcome) {
    const isHappy = now.outcome === "won" || now.outcome === "time";
    tune(isHappy ? [523, 659, 784, 1047, 784, 1047] : [392, 370, 349, 262], isHappy ? 0.12 : 0.25);
  }
}
