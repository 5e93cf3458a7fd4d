// Telling the visitor that something went wrong, or that the server is away.

import { icon } from "../art/icons.js";
import { Problem, connection } from "../client/http.js";
import { isEmbedded } from "../client/place.js";
import { language, phrase, t } from "../text/i18n.js";
import { fill, folded, h } from "./dom.js";

/** Shows the server's own words, folded away. */
export const inEnglish = (detail) => folded(t("in_english"), h("small", { lang: "en" }, detail), { class: "in-english" });

/** Puts a refusal into the visitor's language, by its stable `reason` or `code`. */
export function explain(problem) {
  if (isEmbedded && problem.status === 401) return t("embed.ran_out");
  const exact = phrase(`reason.${problem.reason}`) ?? phrase(`problem.${problem.code}`);
  if (exact) return exact;
  // Only the server's English can name the limit.
  if (language === "en") return problem.detail;
  const field = problem.errors?.[0].field ?? problem.detail?.match(/^([a-z_.]+): /)?.[1];
  const general = phrase(`wrong_field.${field?.split(".").at(-1)}`) ?? phrase(`vague.${problem.code}`) ?? t("vague.other");
  return [general, inEnglish(problem.detail)];
}

const notice = h("div", { class: "notice", role: "alert" });
const offline = h("div", { class: "notice offline", role: "status" });

export const clearNotice = () => fill(notice);

export function complain(problem) {
  if (!(problem instanceof Problem)) throw problem;
  const close = h("button", { class: "bare", "aria-label": t("close"), onclick: clearNotice }, icon("cross"));
  fill(notice, h("div", {}, explain(problem)), close);
}

export function notices() {
  connection.addEventListener("lost", () => offline.hasChildNodes() || fill(offline, h("p", {}, t("offline"))));
  connection.addEventListener("back", () => fill(offline));
  return h("div", { class: "notices" }, offline, notice);
}
