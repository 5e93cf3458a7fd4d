// What the pages of tournaments, clubs and ratings share.

import { cow } from "../art/cow.js";
import { h } from "./dom.js";

export const banner = (title, about) => h("div", { class: "banner" }, cow("waving"), h("div", {}, h("h1", {}, title), h("p", {}, about)));

/** Lists under a banner, and beside them the form that adds to them. */
export const listsPage = (title, about, lists, form) =>
  h("div", { class: "tournaments" }, h("div", { class: "column" }, banner(title, about), lists), form);
