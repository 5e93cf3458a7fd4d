// What the server made of a roster: who is on it, which rows it left out, or why it refused.

import { phrase, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";
import { inEnglish, isReadable } from "../ui/notices.js";

const MOST_ROWS_NAMED = 10;
// The server's words for these name its query parameters.
const QUESTIONS = ["ambiguous_column", "bad_id_column", "bad_encoding"];

export function refusal({ reason, rows = [], detail }) {
  if (QUESTIONS.includes(reason)) return h("p", { class: "refusal" }, t(`roster_reason.${reason}`, { row: rows[0] }));
  if (isReadable(detail)) return h("p", { class: "refusal" }, detail);
  const where = rows.length > 0 && ` ${t("roster.rows", { rows: rows.slice(0, MOST_ROWS_NAMED).join(", ") })}`;
  return [h("p", { class: "refusal" }, t(`roster_reason.${reason}`), where), inEnglish(detail)];
}

export function newPeople(people) {
  if (!people.length) return h("p", { class: "lead" }, t("roster.nobody_new"));
  const line = ({ name, external_id }) => h("li", {}, h("bdi", {}, name), external_id && [" ", h("small", {}, external_id)]);
  return h("ol", { tabindex: 0, "aria-label": t("roster.preview") }, people.map(line));
}

/** `letBack(row)` gives the button for an entrant who has left. */
export function leftOut(rows, letBack) {
  if (!rows.length) return null;
  const title = t("roster.left_out", { count: rows.length });
  const hasLeft = ({ status }) => Boolean(status) && status !== "active";
  const why = (row) => (hasLeft(row) ? t(`entrant_status.${row.status}`) : (phrase(`left_out.${row.reason}`) ?? row.detail));
  const line = (row) => h("li", {}, h("bdi", {}, row.name), " ", h("small", {}, t("roster.row", row), ": ", why(row)), hasLeft(row) && letBack(row));
  // In a second upload nearly everyone is there already, which must not bury the rest.
  const isKnown = (row) => row.reason.startsWith("already_") && !hasLeft(row);
  const sorted = [...rows].sort((one, other) => isKnown(one) - isKnown(other));
  return [h("strong", {}, title), h("ul", { class: "left-out", tabindex: 0, "aria-label": title }, sorted.map(line))];
}
