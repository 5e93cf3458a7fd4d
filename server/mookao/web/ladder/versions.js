// An entrant's rating over its versions: as a chart, and in a table.

import { label, path, picture, shape } from "../art/svg.js";
import { dateAndTime, decimal, t } from "../text/i18n.js";
import { h, stack } from "../ui/dom.js";
import { interval, mishaps, rating } from "./words.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [360, 170, 40, 10, 22];
const MOST_DRAWN = 40;
const MOST_NUMBERED = 12;

function chart(rated) {
  const ends = rated.flatMap((version) => version.rating_interval);
  const step = [25, 50, 100, 200, 500].find((size) => (Math.max(...ends) - Math.min(...ends)) / size <= 5) ?? 1000;
  const [least, most] = [Math.floor(Math.min(...ends) / step) * step, (Math.floor(Math.max(...ends) / step) + 1) * step];
  const x = (index) => LEFT + ((index + 0.5) * (WIDTH - LEFT)) / rated.length;
  const y = (value) => TOP + ((most - value) / (most - least)) * (HEIGHT - TOP - BOTTOM);
  const levels = Array.from({ length: (most - least) / step + 1 }, (_, index) => least + index * step);
  const isNumbered = (index) => (rated.length - 1 - index) % Math.ceil(rated.length / MOST_NUMBERED) === 0;
  return picture(
    "chart",
    WIDTH,
    HEIGHT,
    levels.flatMap((level) => [path(`M${LEFT} ${y(level)}H${WIDTH}`, "none", { class: "level" }), label(LEFT / 2 - 2, y(level) + 4, 11, level)]),
    rated.map(({ rating_interval: [low, high] }, index) => path(`M${x(index)} ${y(low)}V${y(high)}`, "none", { class: "range" })),
    path(`M${rated.map((version, index) => `${x(index)} ${y(version.rating)}`).join("L")}`, "none", { class: "trend" }),
    rated.map((version, index) => shape("circle", { cx: x(index), cy: y(version.rating), r: 4.5 })),
    rated.map((version, index) => isNumbered(index) && label(x(index), HEIGHT - 4, 11, version.number)),
  );
}

function row(version) {
  const notes = [dateAndTime(version.created_at, "medium"), t("ladder.games", { count: decimal(version.games) }), ...mishaps(version)];
  return h(
    "li",
    { class: version.current ? "current" : null },
    h("span", { class: "row-words" }, h("strong", {}, `${version.number}. `, h("bdi", {}, version.version)), h("small", {}, notes.join(" · "))),
    h("span", { class: "figure" }, h("strong", {}, rating(version.rating)), version.rating !== null && h("small", {}, interval(version.rating_interval))),
  );
}

export function versionsView(versions) {
  const rated = versions.filter((version) => version.rating !== null).slice(-MOST_DRAWN);
  const list = h("ul", { class: "rows versions", tabindex: 0, "aria-label": t("ladder.versions") }, versions.map(row).reverse());
  return stack(rated.length > 0 && chart(rated), list);
}
