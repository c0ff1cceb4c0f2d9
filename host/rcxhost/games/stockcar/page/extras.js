// The view from a player's car: drawn in the simulator, and from a real camera on a real table.

import { toast } from "/shared/connection.js";
import { byId, element, refill } from "/shared/dom.js";
import { drawView } from "./view.js";

const chooser = element("span", { id: "cameras", class: "choice" });
let screen;
let viewer = null; // The car, or the real camera's id.
let devices = [];

export function setUpExtras({ layout }) {
  screen?.remove();
  screen = layout ? element("canvas", { width: 800, height: 560 }) : element("video", { autoplay: true, playsinline: true });
  Object.assign(screen, { id: "camera", hidden: true, muted: true });
  byId("field").append(screen);
  byId("tools").prepend(chooser);
  viewer = null;
}

export function showExtras({ display, arena }, game) {
  const cars = display.steerable.map((name) => [name, `View from ${name}`]);
  const cameras = devices.length ? devices.map(({ deviceId, label }) => [deviceId, label]) : [["", "Camera"]];
  refill(chooser, [arena ? cars : cameras, viewer], ([choices]) =>
    choices.map(([id, words]) => {
      const onclick = () => (arena ? (viewer = id === viewer ? null : id) : openCamera(id === viewer ? null : id));
      return element("button", { "aria-pressed": String(id === viewer), onclick }, words);
    }),
  );
  screen.hidden = viewer === null;
  if (arena && viewer !== null) drawView(screen, viewer, arena, game);
}

async function openCamera(id) {
  screen.srcObject?.getTracks().forEach((track) => track.stop());
  screen.srcObject = viewer = null;
  if (id === null) return;
  try {
    screen.srcObject = await navigator.mediaDevices.getUserMedia({ video: id ? { deviceId: { exact: id } } : true });
    viewer = screen.srcObject.getVideoTracks()[0].getSettings().deviceId;
    devices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  } catch {
    toast("No camera could be opened. Plug in its receiver, allow this page to use it, and open the page on rcxpy's own computer.");
  }
}
