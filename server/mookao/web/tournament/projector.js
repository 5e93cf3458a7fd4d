// The projector's view: names first, nothing that only the organiser should see, and no scrolling.

import { query } from "../client/links.js";
import { botTag, rankMark } from "../game/seats.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { fill, h, redraw } from "../ui/dom.js";

const PAGE_MS = 8000;
const SMALLEST_PIXELS = 16;
const LINES_ON_A_SCREEN = { fewest: 16, most: 50 };
const SHRINK = 0.92;

const root = document.documentElement;

export const isProjected = () => root.classList.contains("projector");

/** The view is in the address, so a reload keeps it. */
export function projectorButton(onChange) {
  const set = (isOn) => {
    const address = new URL(location.href);
    if (isOn) address.searchParams.set("projector", "");
    else address.searchParams.delete("projector");
    history.replaceState(null, "", address);
    root.classList.toggle("projector", isOn);
    element.setAttribute("aria-pressed", isOn);
    onChange();
  };
  const toggle = async () => {
    set(!isProjected());
    // Where full screen is refused, the view still changes.
    if (isProjected()) await root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) await document.exitFullscreen();
  };
  root.classList.toggle("projector", query.has("projector"));
  const element = button("screen", t("tournament.projector"), toggle, { class: "projector-key", "aria-pressed": String(isProjected()) });
  return element;
}

/** Draws a line of standings. The name has all the room that it needs, and `bar` what is left, if that is enough. */
export const projectedRow = (who, marks, rank, figure, bar) =>
  h(
    "li",
    { class: "projected-row" },
    h(
      "div",
      {},
      h("span", { class: "rank" }, rankMark(rank)),
      h("span", { class: "who" }, botTag(who), h("bdi", {}, who.name ?? t("seat.erased")), marks),
      h("strong", {}, figure),
      h("span", { class: "bar" }, bar),
    ),
  );

/** This list stands in columns, in the largest letters that fit. If even the smallest don't, it turns its own pages. */
export class SelfPaging {
  pages = [];
  turns = 0;

  /** `columnEms` is the narrowest that a column may be. */
  constructor(columnEms) {
    this.columnEms = columnEms;
    [this.title, this.number, this.legend] = [h("h2"), h("p", { class: "page-number" }), h("p", { class: "legend" })];
    this.list = h("ul", { class: "flow", "--column": `${columnEms}em` });
    this.element = h("section", { class: "panel self-paging" }, h("header", {}, this.title, this.number), this.list, this.legend);
    new ResizeObserver(() => this.fit()).observe(this.list);
    document.fonts.addEventListener("loadingdone", () => this.fit());
    setInterval(() => this.showPage(++this.turns), PAGE_MS);
  }

  update(title, data, build, legend = []) {
    fill(this.title, title);
    fill(this.legend, legend.length > 0 && legend.join(" "));
    redraw(this.list, data, build);
    this.fit();
  }

  fit() {
    const { list } = this;
    if (!list.clientWidth) return;
    const items = [...list.children];
    for (const item of items) item.hidden = false;
    const smallest = Math.max(SMALLEST_PIXELS, innerHeight / LINES_ON_A_SCREEN.most);
    let size = Math.min(innerHeight / LINES_ON_A_SCREEN.fewest, list.clientWidth / this.columnEms);
    // The columns that don't fit stand to the right, a page's width after another.
    for (; ; size *= SHRINK) {
      list.style.fontSize = `${Math.max(size, smallest)}px`;
      if (size <= smallest || list.scrollWidth <= list.clientWidth) break;
    }
    const pageWidth = list.clientWidth + Number.parseFloat(getComputedStyle(list).columnGap);
    this.pages = items.map((item) => Math.floor((item.offsetLeft + item.offsetWidth / 2) / pageWidth));
    this.showPage(this.turns);
  }

  showPage(turns) {
    const count = (this.pages.at(-1) ?? 0) + 1;
    for (const [at, item] of [...this.list.children].entries()) item.hidden = this.pages[at] !== turns % count;
    fill(this.number, count > 1 && `${(turns % count) + 1} / ${count}`);
  }
}
