// Lists of games and tournaments.

import { icon } from "../art/icons.js";
import { linkTo } from "../client/links.js";
import { h } from "./dom.js";

export const rowLink = (screen, picture, title, about, status, statusWords) =>
  h(
    "a",
    { class: "row-link", href: linkTo(screen) },
    picture,
    h("span", { class: "row-words" }, h("strong", {}, title), h("small", {}, about)),
    h("span", { class: `tag ${status}` }, statusWords),
    icon("next"),
  );

/** Nothing, if there are no rows. */
export const listPanel = (title, rows) =>
  rows.length > 0
  && h("section", { class: "panel" }, h("h2", {}, title), h("ul", { class: "rows" }, rows.map((row) => h("li", {}, row))));
