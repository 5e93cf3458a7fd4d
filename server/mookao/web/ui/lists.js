// Lists of games and tournaments.

import { icon } from "../art/icons.js";
import { getFirst } from "../client/http.js";
import { linkTo } from "../client/links.js";
import { t } from "../text/i18n.js";
import { button } from "./buttons.js";
import { h, redraw } from "./dom.js";

export const rowLink = (screen, picture, title, about, status, statusWords) =>
  h(
    "a",
    { class: "row-link", href: linkTo(screen) },
    picture,
    h("span", { class: "row-words" }, h("strong", {}, title), h("small", {}, about)),
    h("span", { class: `tag ${status}` }, statusWords),
    icon("next"),
  );

export const rowList = (rows) => rows.length > 0 && h("ul", { class: "rows" }, rows.map((row) => h("li", {}, row)));

/** This panel shows only while it has rows. */
export const listPanel = (title, ...lists) => h("section", { class: "panel list-panel" }, h("h2", {}, title), lists);

/** This shows the start of one of the API's lists, and a button for more. `draw(items)` gives its content. */
export class PagedList {
  constructor(path, query, size, draw) {
    Object.assign(this, { path, query, draw, count: size });
    const showMore = () => {
      this.count += size;
      return this.refresh();
    };
    [this.content, this.more] = [h("div"), button("plus", t("show_more"), showMore, { class: "plain", hidden: true })];
    this.element = h("div", { class: "paged" }, this.content, this.more);
  }

  async refresh() {
    const { items, hasMore } = await getFirst(this.path, this.query, this.count);
    redraw(this.content, items, () => this.draw(items));
    this.more.hidden = !hasMore;
    return items;
  }
}
