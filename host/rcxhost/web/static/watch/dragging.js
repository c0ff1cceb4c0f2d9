// Moving and turning robots and things with the pointer.

import { byId, element } from "/shared/dom.js";

const SEND_EVERY_MS = 50;
const TURN_DEGREES = 15;

const inDegrees = (radians) => (radians * 180) / Math.PI;

/** `ownRobot()` gives the user's robot, which a press on the bare floor fetches. */
export function enableDragging(canvas, arena, send, ownRobot) {
  let held = null;
  let sentAt = 0;

  function carry(event) {
    const { name, x, y, grip } = held;
    const pointer = arena.placeOf(event);
    sentAt = performance.now();
    if (event.shiftKey) {
      send({ type: "carry", name, x, y, degrees: inDegrees(Math.atan2(pointer.y - y, pointer.x - x)) });
    } else {
      Object.assign(held, { x: pointer.x - grip.x, y: pointer.y - grip.y });
      send({ type: "carry", name, x: held.x, y: held.y });
    }
  }

  canvas.onpointerdown = (event) => {
    if (!ownRobot()) return;
    const pointer = arena.placeOf(event);
    const mover = arena.moverAt(pointer);
    const grip = mover ? { x: pointer.x - mover.x, y: pointer.y - mover.y } : { x: 0, y: 0 };
    held = { ...(mover ?? ownRobot()), grip };
    canvas.setPointerCapture(event.pointerId);
    carry(event);
  };
  canvas.onpointermove = (event) => held && performance.now() - sentAt > SEND_EVERY_MS && carry(event);
  canvas.onpointerup = (event) => held && carry(event);
  canvas.onlostpointercapture = () => (held = null);

  const turnButton = (words, degrees) => {
    const onclick = () => {
      const { name, x, y, heading } = ownRobot();
      send({ type: "carry", name, x, y, degrees: inDegrees(heading) + degrees });
    };
    return element("button", { onclick }, words);
  };
  byId("turns").append(turnButton("Turn left", TURN_DEGREES), turnButton("Turn right", -TURN_DEGREES));
}
