// Pieces that more than one of the game's pages shows.

import { targetColour } from "/shared/arena/paint.js";
import { element, refill } from "/shared/dom.js";
import { leagueName } from "./words.js";

export function showHealth(bar, health, full) {
  bar.hidden = full == null;
  if (bar.hidden) return;
  bar.style.setProperty("--share", health / full);
  bar.dataset.level = health > full / 2 ? "good" : health > full / 4 ? "low" : "dire";
  bar.setAttribute("aria-valuemax", full);
  bar.setAttribute("aria-valuenow", health);
}

export const healthBar = () => element("div", { class: "health", role: "meter", "aria-label": "Health" });

export function lamp(number, isLit) {
  return element("span", { class: isLit ? "lamp lit" : "lamp", "--colour": targetColour(number) }, number);
}

export const countTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

/** `extra(row)` may add a cell to each row. */
export function scoreTable({ league, best, latest }, most, extra = () => null) {
  if (!league || league.mode === "free") return null;
  const rows = best.slice(0, most).map((row) =>
    element(
      "li",
      { class: latest.some(({ id }) => id === row.id) && "latest" },
      element("span", { class: "place" }, row.place),
      element("bdi", { class: row.name ? "name" : "name nobody" }, row.name || `${row.robot}'s driver`),
      element("b", {}, row.score),
      extra(row),
    ),
  );
  return element(
    "section",
    { class: "scores" },
    element("h3", {}, "High scores"),
    element("p", { class: "league" }, leagueName(league)),
    rows.length ? element("ol", {}, rows) : element("p", { class: "nobody" }, "None yet. Be the first!"),
  );
}

/** A form for each score that waits for a name. One that is being typed in is left alone. */
export function showNameForms(parent, rows, longest, send) {
  const waiting = new Map(rows.filter((row) => !row.name).map((row) => [row.id, row]));
  for (const form of [...parent.children]) {
    if (!waiting.delete(form.dataset.id)) form.remove();
  }
  for (const { id, robot, place } of waiting.values()) {
    const field = element("input", { maxlength: longest, placeholder: "Your name", autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (field.value.trim()) send({ type: "name", id, name: field.value.toWellFormed?.() ?? field.value });
      field.blur();
    };
    const praise = place === 1 ? "New record!" : `Number ${place} on the list!`;
    const label = element("label", {}, element("span", {}, rows.length > 1 ? `${robot}: ${praise}` : praise), field);
    parent.append(element("form", { class: "naming", "data-id": id, onsubmit }, label, element("button", {}, "Save")));
  }
}

/** What became of the latest save of a robot's source. */
export function showBuild(node, build) {
  refill(node, build ?? null, () => {
    if (build?.is_building) return element("p", { class: "news" }, "Building the robots…");
    if (build?.error) return element("pre", { class: "error" }, `${build.error}\n\nThe robots keep their last good programs.`);
    return build?.news && element("p", { class: "news passing" }, build.news);
  });
}

// After a click, Space and Enter belong to the game again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
