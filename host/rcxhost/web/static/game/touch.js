// Buttons for thumbs, or for a mouse: a pad that steers in eight directions, and one that strikes.

import { element } from "/shared/dom.js";

const ARROWS = { up: "▲", left: "◀", right: "▶", down: "▼" };
const DEAD_ZONE = 0.14; // Of the pad's width, from its centre.

function directions({ clientX, clientY }, pad) {
  const { left, top, width, height } = pad.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  const least = Math.max(DEAD_ZONE, Math.hypot(x, y) * Math.sin(Math.PI / 8));
  const tilt = { up: -y, down: y, left: -x, right: x };
  return Object.keys(tilt).filter((key) => tilt[key] > least);
}

function follow(node, source, input, keysAt) {
  let pointer = null;
  const hold = (keys) => {
    node.dataset.held = keys.join(" ");
    input.hold(source, keys);
  };
  node.onpointerdown = (event) => {
    pointer = event.pointerId;
    node.setPointerCapture(pointer);
    hold(keysAt(event));
  };
  node.onpointermove = (event) => event.pointerId === pointer && hold(keysAt(event));
  node.onpointerup = node.onpointercancel = node.onlostpointercapture = (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    hold([]);
  };
  node.oncontextmenu = (event) => event.preventDefault();
}

export function addTouchButtons(parent, input) {
  // U+FE0E keeps phones from turning an arrow into a picture.
  const arrows = Object.entries(ARROWS).map(([key, arrow]) => element("span", { class: key }, `${arrow}\ufe0e`));
  const stick = element("div", { id: "stick", role: "group", "aria-label": "Steer" }, arrows);
  const action = element("div", { id: "action", role: "button" }, "WHACK!");
  follow(stick, "touch stick", input, (event) => directions(event, stick));
  follow(action, "touch action", input, () => ["action"]);
  parent.append(stick, action);
}
