// Building and updating the page. Text only ever becomes text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** `element("button", { class: "big", onclick: go, disabled: true }, "Go")`. Null children are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

const drawnFrom = new WeakMap();

/** Refill `node` with `build(data)`, but only if `data` has changed, so that clicks and typing survive. */
export function refill(node, data, build) {
  const fingerprint = JSON.stringify(data);
  if (drawnFrom.has(node) && drawnFrom.get(node) === fingerprint) return;
  drawnFrom.set(node, fingerprint);
  node.replaceChildren(...[build(data)].flat().filter((child) => child != null && child !== false));
}

/** A row of buttons of which one is chosen. `labels` has the words for each value. */
export function choice(labels, chosen, choose, disabled = false) {
  const buttons = Object.entries(labels).map(([value, words]) =>
    element("button", { "aria-pressed": String(value === chosen), disabled, onclick: () => choose(value) }, words),
  );
  return element("div", { class: "choice" }, buttons);
}

/** A double click acts once, even if the first click has moved another button under the pointer. */
export function ignoreDoubleClicks() {
  const ignore = (event) => {
    if (event.detail < 2 || !event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) addEventListener(type, ignore, { capture: true });
}

/** The QR code of the players' link. */
export function invitationCode({ code }) {
  const margin = 3;
  const size = code.length + 2 * margin;
  const canvas = element("canvas", { class: "code", width: size, height: size, "aria-label": "QR code" });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = "#000";
  code.forEach((row, y) => [...row].forEach((bit, x) => bit === "1" && pen.fillRect(x + margin, y + margin, 1, 1)));
  return canvas;
}
