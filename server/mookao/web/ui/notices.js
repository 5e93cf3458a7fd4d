// Telling the visitor that something went wrong, or that the server is away.

import { icon } from "../art/icons.js";
import { Problem, connection } from "../client/http.js";
import { isEmbedded } from "../client/place.js";
import { dateAndTime, duration, language, phrase, t } from "../text/i18n.js";
import { fill, folded, h } from "./dom.js";

const TIMESTAMP = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const FOR_PROGRAMS = /`|[a-z]_[a-z]|^[a-z.]+: /; // it names a field or an id
const HOUR = 3600;

const byLocalClock = (detail = "") => detail.replace(TIMESTAMP, (timestamp) => dateAndTime(timestamp));

/** Shows the server's own words, folded away. */
export const inEnglish = (detail) => folded(t("in_english"), h("small", { lang: "en" }, byLocalClock(detail)), { class: "in-english" });

/** Says whether the server's words suit the visitor as they are. Only they can name a limit. */
export const isReadable = (detail) => language === "en" && Boolean(detail) && !FOR_PROGRAMS.test(detail);

function whenToRetry({ status, retryAfter: seconds }) {
  if (status !== 429 || !seconds) return null;
  return [" ", seconds < HOUR ? t("retry.after", { time: duration(seconds) }) : t("retry.at", { when: dateAndTime(Date.now() + (seconds + 60) * 1000) })];
}

/** Puts a refusal into the visitor's language, by its stable `reason` or `code`. */
export function explain(problem) {
  if (isEmbedded && problem.status === 401) return t("embed.ran_out");
  const { reason, code, detail, errors } = problem;
  const exact = phrase(`reason.${reason}`) ?? phrase(`problem.${code}`);
  if (exact) return exact;
  if (isReadable(detail)) return byLocalClock(detail);
  const field = errors?.[0].field ?? detail?.match(/^([a-z_.]+): /)?.[1];
  const general = phrase(`wrong_field.${field?.split(".").at(-1)}`) ?? phrase(`vague.${code}`) ?? t("vague.other");
  return [general, whenToRetry(problem), inEnglish(detail)];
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
