// What each step in a tournament will do, for the dialogs that ask first. Each function returns sentences.

import { t } from "../text/i18n.js";

/** Says whether, and how, an entrant who is withdrawn now can come back. `who` is "entrant" or "organiser". */
export function ofWithdrawing({ started_at, format, entry, rounds, progress }, who) {
  if (!started_at) return [t(who === "entrant" && entry === "open" ? "leaving.enter_again" : `leaving.${who}_back`)];
  const isLastRound = progress.round >= rounds;
  const wayBack = format === "knockout" ? "for_good" : isLastRound ? "back_until_the_end" : "back_until_last_round";
  const mayKeepPlace = who === "entrant" && format !== "knockout" && isLastRound;
  return [t("leaving.no_more_games"), t(mayKeepPlace ? "leaving.may_keep_place" : "leaving.no_place"), t(`leaving.${wayBack}`)];
}

export function ofStarting({ format, rounds, check_in_open, starts_at, club_id }, entrants) {
  const entered = entrants.filter(({ status }) => status === "active");
  const absent = check_in_open ? entered.filter(({ checked_in }) => !checked_in).length : 0;
  return [
    t("tournament.entrants", { count: entered.length }),
    absent > 0 && [t("organiser.not_checked_in", { count: absent }), club_id && ` ${t("organiser.hosted_play")}`],
    starts_at && t("organiser.starts_early"),
    t(format === "knockout" || rounds === 1 ? "organiser.nobody_later" : "organiser.late_from_next"),
  ];
}

export const ofCancelling = ({ started_at, rated, repeat, next_id }) => [
  t("organiser.cancel_about"),
  started_at && t(rated ? "organiser.cancel_rated_games" : "organiser.cancel_games"),
  repeat && (started_at ? next_id && t("organiser.next_stays") : t("organiser.cancel_weekly")),
];

export const ofVoiding = ({ rated, club_id }) => [t("void.about"), rated && !club_id && t("void.rating_stays")];
