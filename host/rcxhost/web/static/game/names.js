// The forms in which players name their scores.

import { element } from "/shared/dom.js";
import { isShortcut } from "./input.js";

const HANDS_OFF_MS = 1000; // Players are still hammering at the keys when a match ends.

export class NameForms {
  #parent;
  #forms = new Map(); // By the id of the score.

  constructor(parent) {
    this.#parent = parent;
  }

  /**
   * Keep a form for each of the `offered` scores that has no name. One that is being typed in is left alone.
   * If a form must go while its score is still among the `latest` and unnamed, what was typed is saved.
   */
  show(offered, latest, game) {
    const isWaiting = (rows, id) => rows.some((row) => row.id === id && !row.name);
    for (const [id, form] of this.#forms) {
      if (isWaiting(offered, id)) continue;
      if (isWaiting(latest, id)) form.requestSubmit();
      form.remove();
      this.#forms.delete(id);
    }
    for (const row of offered) {
      if (row.name || this.#forms.has(row.id)) continue;
      this.#forms.set(row.id, nameForm(row, latest.length > 1, game));
      this.#parent.append(this.#forms.get(row.id));
    }
  }
}

function nameForm({ id, robot, place }, hasRivals, { longest_name, send }) {
  const field = element("input", { maxlength: longest_name, placeholder: "Your name", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) send({ type: "name", id, name: field.value.toWellFormed?.() ?? field.value });
    field.blur();
  };
  const praise = place === 1 ? "New record!" : `Number ${place} on the list!`;
  const label = element("label", {}, element("span", {}, hasRivals ? `${robot}: ${praise}` : praise), field);
  return element("form", { class: "naming", onsubmit }, label, element("button", {}, "Save"));
}

/**
 * Name forms on a page whose keyboard also plays the game. They appear once the keys are at rest, and from
 * then on have the keyboard, one after the other, until each has been saved or passed over.
 */
export class KeyboardNameForms extends NameForms {
  #parent;
  #timer;

  constructor(parent) {
    super(parent);
    this.#parent = parent;
    parent.addEventListener("submit", ({ target }) => this.#passOn(target));
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true });
  }

  show(offered, latest, game) {
    const wasEmpty = !this.#parent.hasChildNodes();
    super.show(offered, latest, game);
    if (wasEmpty && this.#next) this.#waitForRest();
    else if (document.activeElement === document.body) this.#focus();
  }

  get #next() {
    return this.#parent.querySelector("form:not(.passed) input");
  }

  get #isWaiting() {
    return this.#parent.classList.contains("hands-on");
  }

  #waitForRest() {
    this.#parent.classList.add("hands-on");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#parent.classList.remove("hands-on");
      this.#focus();
    }, HANDS_OFF_MS);
  }

  #focus() {
    if (!this.#isWaiting) this.#next?.focus();
  }

  #passOn(form) {
    form.classList.add("passed");
    this.#focus();
  }

  #onKey(event) {
    const form = event.target.closest?.(".naming");
    if (!(form || this.#next) || isShortcut(event)) return;
    event.stopPropagation(); // The key is not the game's: it must not start a match, or mute the sound.
    if (this.#isWaiting) {
      this.#waitForRest();
    } else if (event.repeat && (event.key.length === 1 || event.key === "Enter")) {
      event.preventDefault(); // It has been held since the match, or since the previous form.
    } else if (event.key === "Escape" && form) {
      event.target.blur();
      this.#passOn(form);
    } else if (event.target === document.body) {
      this.#focus();
    }
  }
}
