// The brick's own buttons and the remote control's keys, each down for as long as it is held.

import { byId, element } from "/shared/dom.js";

const SHORTEST_PRESS_MS = 200; // A click is quicker than a finger on a brick, and a program could miss it.
const ON_THE_BRICK = { VIEW: "View", PRGM: "Prgm" };
const ON_THE_REMOTE = {
  ...Object.fromEntries([1, 2, 3].map((number) => [`MESSAGE_${number}`, `Message ${number}`])),
  ...Object.fromEntries([..."ABC"].flatMap((port) => [[`${port}_UP`, `${port} ↑`], [`${port}_DOWN`, `${port} ↓`]])),
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`PROGRAM_${number}`, `P${number}`])),
  STOP: "Stop",
  BEEP: "Beep",
};

export function addButtons(send) {
  const make = ([button, words]) => {
    let pressedAt = null;
    const press = () => {
      pressedAt = performance.now();
      send({ type: "button", button, down: true });
    };
    const release = () => {
      if (pressedAt === null) return;
      const delay = pressedAt + SHORTEST_PRESS_MS - performance.now();
      pressedAt = null;
      setTimeout(() => pressedAt === null && send({ type: "button", button, down: false }), delay);
    };
    const onclick = ({ detail: clicks }) => {
      if (!clicks) press(); // It came from the keyboard.
      release();
    };
    return element("button", { onpointerdown: press, onpointerleave: release, onpointercancel: release, onclick }, words);
  };
  byId("panel").append(...Object.entries(ON_THE_BRICK).map(make));
  byId("keys").append(...Object.entries(ON_THE_REMOTE).map(make));
}
