// Phrases that several of the ladder's pages share.

import { dateAndTime, decimal, t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { h } from "../ui/dom.js";

export const aboutLadder = ({ ruleset, table_size: count }) => `${gameTitle(ruleset)} · ${t("ladder.seats", { count })}`;

/** A rating is written as four digits with no gap, as is usual. */
export const rating = (value) => (value === null ? "–" : String(Math.round(value)));

export const interval = ([low, high]) => `${rating(low)} – ${rating(high)}`;

export const mishaps = (figures) =>
  ["faults", "timeouts", "resignations"].filter((kind) => figures[kind] > 0).map((kind) => t(`ladder.${kind}`, { count: decimal(figures[kind]) }));

/** Returns the class and the words of a submission's tag. */
export const submissionState = ({ status, ladder_ids }) =>
  status === "active" && ladder_ids.length === 0 ? ["waiting", t("bot.status.idle")] : [status, t(`bot.status.${status}`)];

export const isClosed = ({ submissions_close_at: at }) => at !== null && Date.parse(at) <= Date.now();

export const deadlineNote = (club) =>
  club.submissions_close_at
  && h("p", { class: "lead" }, t(isClosed(club) ? "bot.closed" : "bot.closes", { when: dateAndTime(club.submissions_close_at) }));
