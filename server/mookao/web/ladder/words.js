// Phrases that several of the ladder's pages share.

import { dateAndTime, decimal, t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { h } from "../ui/dom.js";

export const aboutLadder = ({ ruleset, table_size: count }) => `${gameTitle(ruleset)} · ${t("ladder.seats", { count })}`;

/** Four digits and no gap, as ratings are usually written. */
export const rating = (value) => (value === null ? "–" : String(Math.round(value)));

export const interval = ([low, high]) => `${rating(low)} – ${rating(high)}`;

export const mishaps = ({ faults, timeouts }) =>
  [faults > 0 && t("ladder.faults", { count: decimal(faults) }), timeouts > 0 && t("ladder.timeouts", { count: decimal(timeouts) })].filter(Boolean);

export const isClosed = ({ submissions_close_at: at }) => at !== null && Date.parse(at) <= Date.now();

export const deadlineNote = (club) =>
  club.submissions_close_at
  && h("p", { class: "lead" }, t(isClosed(club) ? "bot.closed" : "bot.closes", { when: dateAndTime(club.submissions_close_at) }));
