// Pieces that more than one of the game's pages shows.

import { targetColour } from "/shared/arena/paint.js";
import { element, ignoreDoubleClicks, refill } from "/shared/dom.js";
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
export function scoreRows(rows, latest, extra = () => null) {
  const line = (row) =>
    element(
      "li",
      { class: latest.some(({ id }) => id === row.id) && "latest" },
      element("span", { class: "place" }, row.place),
      element("bdi", { class: row.name ? "name" : "name nobody" }, row.name || `${row.robot}'s driver`),
      element("b", {}, row.score),
      extra(row),
    );
  return element("ol", {}, rows.map(line));
}

export function scoreTable({ league, best, latest, teams }, most, extra) {
  if (!league || league.mode === "free") return null;
  const conditions = [league.line_up, league.rules].filter(Boolean).join(" · ");
  return element(
    "section",
    { class: "scores" },
    element("h3", {}, "High scores"),
    element("p", { class: "league" }, leagueName(league)),
    element("p", { class: "conditions", title: conditions }, conditions),
    best.length ? scoreRows(best.slice(0, most), latest, extra) : element("p", { class: "nobody" }, "None yet. Be the first!"),
    teams.length > 0 && element("p", { class: "league teams" }, `Teams: ${teams.map(({ team, score }) => `${team} ${score}`).join(" · ")}`),
  );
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
for (const type of ["click", "auxclick", "contextmenu"]) {
  addEventListener(type, (event) => event.target.closest(event.detail ? "button, a" : "a")?.blur());
}
ignoreDoubleClicks();
