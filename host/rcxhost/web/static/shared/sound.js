// A small synthesiser, and the button that mutes it. The choice is remembered.

let audio;
let isMuted = false;
try {
  isMuted = localStorage.getItem("muted") === "true";
} catch {
  // Storage is switched off, so the choice lasts only as long as the page.
}

// Browsers let a page make sounds only once it has been touched.
for (const gesture of ["keydown", "pointerdown", "pointerup", "gamepadconnected"]) {
  addEventListener(gesture, () => (audio ??= new AudioContext()).resume(), { capture: true });
}

/** One note, `after` so many seconds, which may slide `to` another pitch. */
export function note(hertz, seconds, { after = 0, to = hertz, shape = "triangle", volume = 0.25 } = {}) {
  if (isMuted || audio?.state !== "running") return;
  const start = audio.currentTime + after;
  const voice = new OscillatorNode(audio, { type: shape });
  const loudness = new GainNode(audio, { gain: 0 });
  voice.frequency.setValueAtTime(hertz, start).linearRampToValueAtTime(to, start + seconds);
  loudness.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + seconds * 0.04)
    .linearRampToValueAtTime(volume * 0.7, start + seconds * 0.7)
    .linearRampToValueAtTime(0, start + seconds);
  voice.connect(loudness).connect(audio.destination);
  voice.start(start);
  voice.stop(start + seconds);
}

export function tune(pitches, step, options = {}) {
  pitches.forEach((hertz, place) => note(hertz, step * 1.3, { ...options, after: place * step }));
}

export function muteWith(button) {
  const show = () => (button.textContent = isMuted ? "Sound: off" : "Sound: on");
  button.onclick = () => {
    isMuted = !isMuted;
    show();
    localStorage.setItem("muted", isMuted);
  };
  show();
}
