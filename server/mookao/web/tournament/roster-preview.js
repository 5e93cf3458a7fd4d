// What the server made of a roster: who is on it, which rows it left out, or why it refused.

import { language, phrase, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";
import { inEnglish } from "../ui/notices.js";

const MOST_ROWS_NAMED = 10;
// The server's words for these name its query parameters.
const QUESTIONS = ["ambiguous_column", "bad_id_column", "bad_encoding"];

export function refusal({ reason, rows = [], detail }) {
  if (QUESTIONS.includes(reason)) return h("p", { class: "refusal" }, t(`roster_reason.${reason}`, { row: rows[0] }));
  if (language === "en") return h("p", { class: "refusal" }, detail);
  const where = rows.length > 0 && ` ${t("roster.rows", { rows: rows.slice(0, MOST_ROWS_NAMED).join(", ") })}`;
  return [h("p", { class: "refusal" }, t(`roster_reason.${reason}`), where), inEnglish(detail)];
}

export function newPeople(people) {
  if (!people.length) return h("p", { class: "lead" }, t("roster.nobody_new"));
  const line = ({ name, external_id }) => h("li", {}, h("bdi", {}, name), external_id && [" ", h("small", {}, external_id)]);
  return h("ol", { tabindex: 0, "aria-label": t("roster.preview") }, people.map(line));
}

export function leftOut(rows) {
  if (!rows.length) return null;
  const title = t("roster.left_out", { count: rows.length });
  const line = ({ row, name, reason, detail }) =>
    h("li", {}, h("bdi", {}, name), " ", h("small", {}, t("roster.row", { row }), ": ", phrase(`left_out.${reason}`) ?? detail));
  // In a second upload nearly everyone is there already, which must not bury the rest.
  const isKnown = ({ reason }) => reason.startsWith("already_");
  const sorted = [...rows].sort((one, other) => isKnown(one) - isKnown(other));
  return [h("strong", {}, title), h("ul", { class: "left-out", tabindex: 0, "aria-label": title }, sorted.map(line))];
}
