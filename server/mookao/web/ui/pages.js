// These layouts are shared by several screens.

import { cow } from "../art/cow.js";
import { h } from "./dom.js";

export const banner = (title, about) => h("div", { class: "banner" }, cow("waving"), h("div", {}, h("h1", {}, title), h("p", {}, about)));

/** This page has lists under a banner, and beside them the form that adds to them. */
export const listsPage = (title, about, lists, form) =>
  h("div", { class: "tournaments" }, h("div", { class: "column" }, banner(title, about), lists), form);

/** This narrow panel fills a screen by itself. `kind` is "lobby" or "dead-end". */
export const cowPanel = (kind, pose, title, ...content) => h("section", { class: `panel ${kind}` }, cow(pose), h("h1", {}, title), content);

export const deadEnd = (title, why, wayOut) => cowPanel("dead-end", "standing mooing", title, h("p", {}, why), wayOut);
