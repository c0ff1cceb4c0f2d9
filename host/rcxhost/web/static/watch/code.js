// The program's source with each task's line, its breakpoints, and its variables.

import { byId, choice, element, refill, setText } from "/shared/dom.js";

const HELP = {
  off: "Click a line's number to stop there. Debug shows each task's line, and the variables.",
  on: "This is a debugging build. It is slower than the one that is flashed, most of all on LEGO's firmware.",
};

export class CodeView {
  #send;
  #sources = {};
  #file;
  #debug = null;

  constructor(send) {
    this.#send = send;
    byId("debug").onclick = () => send({ type: "debug", on: !this.#debug });
    byId("step").onclick = () => send({ type: "step" });
    byId("go-on").onclick = () => send({ type: "speed", speed: 1 });
  }

  show({ sources, debug, speed }) {
    this.#sources = sources ?? this.#sources;
    const files = Object.keys(this.#sources);
    const stopOf = (view) => view?.lines.find(([task]) => task === view.stopped);
    const stop = stopOf(debug);
    const isNewStop = stop && String(stop) !== String(stopOf(this.#debug));
    this.#debug = debug;
    this.#file = isNewStop ? stop[1] : files.includes(this.#file) ? this.#file : files[0];

    byId("code").hidden = files.length === 0;
    byId("debug").setAttribute("aria-pressed", String(Boolean(debug)));
    byId("step").disabled = !debug;
    byId("go-on").disabled = speed > 0;
    setText(byId("debug-help"), debug ? HELP.on : HELP.off);
    refill(byId("files"), [files, this.#file], () => files.length > 1 && choice(shortNames(files), this.#file, (file) => this.#choose(file)));
    this.#showSource();
    if (isNewStop) byId("source").querySelector(".stopped")?.scrollIntoView({ block: "nearest" });
    refill(byId("variables"), debug?.variables ?? [], (variables) => variables.map(variableRow));
  }

  #choose(file) {
    this.#file = file;
    this.#showSource();
  }

  #showSource() {
    const { lines = [], breakpoints = [], stopped } = this.#debug ?? {};
    refill(byId("source"), this.#sources[this.#file] ?? [], (texts) => texts.map((text, place) => this.#row(text, place + 1)));
    [...byId("source").children].forEach((row, place) => {
      const isHere = (file, line) => file === this.#file && line === place + 1;
      const tasks = lines.filter(([, file, line]) => isHere(file, line)).map(([task]) => task);
      if (tasks.length) row.dataset.tasks = tasks.join(", ");
      else delete row.dataset.tasks;
      row.classList.toggle("stopped", tasks.includes(stopped));
      row.firstChild.ariaPressed = String(breakpoints.some(([file, line]) => isHere(file, line)));
    });
  }

  #row(text, line) {
    const onclick = ({ target }) => {
      this.#send({ type: "breakpoint", file: this.#file, line, on: target.ariaPressed !== "true" });
      if (!this.#debug) this.#send({ type: "debug", on: true });
    };
    return element("li", {}, element("button", { onclick, title: "Stop at this line" }, line), text);
  }
}

const shortNames = (files) => Object.fromEntries(files.map((file) => [file, file.split(/[\\/]/).at(-1)]));

function variableRow([owner, name, text]) {
  return element("tr", {}, element("th", {}, name, owner && element("small", {}, ` in ${owner}`)), element("td", {}, text));
}
