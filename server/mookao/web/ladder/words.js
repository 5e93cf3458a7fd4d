// Phrases that several of the ladder's pages share.

import { serverNow } from "../client/http.js";
import { dateAndTime, day, decimal, t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { h } from "../ui/dom.js";

export const aboutLadder = ({ ruleset, table_size: count, created_at }) =>
  [gameTitle(ruleset), t("ladder.seats", { count }), t("pool.from", { when: day(created_at) })].join(" · ");

/** A rating is written as four digits with no gap, as is usual. */
export const rating = (value) => (value === null ? "–" : String(Math.round(value)));

export const interval = ([low, high]) => `${rating(low)} – ${rating(high)}`;

export const mishaps = (figures) =>
  ["faults", "timeouts", "resignations"].filter((kind) => figures[kind] > 0).map((kind) => t(`ladder.${kind}`, { count: decimal(figures[kind]) }));

export const versionName = ({ file_name, version }) => (file_name ? `${file_name} (${version})` : version);

/** Returns the class and the words of a submission's tag. */
export const submissionState = ({ status, ladder_ids }) =>
  status === "active" && ladder_ids.length === 0 ? ["waiting", t("bot.status.idle")] : [status, t(`bot.status.${status}`)];

/** A member's own deadline replaces the club's. */
const deadlineOf = (club, member) => member.submissions_close_at ?? club.submissions_close_at;

export const isClosed = (club, member) => Date.parse(deadlineOf(club, member)) <= serverNow();

/** Returns the milliseconds until the member's deadline, which passes with no notice; or Infinity. */
export function timeToDeadline(club, member) {
  const left = Date.parse(deadlineOf(club, member)) - serverNow();
  return left > 0 ? left : Infinity;
}

/** `whose` is "your" on a member's own pages, and "its" where an admin looks at the member's. */
export function deadlineNote(club, member, whose = "your") {
  const [at, state] = [deadlineOf(club, member), isClosed(club, member) ? "closed" : "closes"];
  return at && h("p", { class: "lead" }, t(member.submissions_close_at ? `bot.${whose}_deadline.${state}` : `bot.${state}`, { when: dateAndTime(at) }));
}

/** Says what was unusual about how a submission was sent. */
export const sendingNotes = ({ late, handed_in_by }) => [late && t("bot.late"), handed_in_by && t("bot.by_admin")].filter(Boolean);
