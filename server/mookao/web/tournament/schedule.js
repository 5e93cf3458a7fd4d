// A tournament that starts by the clock: its fields in a form, and its times in words.

import { dateAndTime, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";
import { changedDeadline, checkbox, deadlineInput, field, numberInput } from "../ui/fields.js";

const LONGEST_CHECK_IN_MINUTES = 1440;

export function scheduleFields({ starts_at = null, check_in_minutes = 0, repeat = null } = {}) {
  const start = deadlineInput("starts_at", starts_at);
  const checkIn = field(t("schedule.check_in"), numberInput("check_in_minutes", check_in_minutes, 0, LONGEST_CHECK_IN_MINUTES), t("schedule.check_in_hint"));
  const weekly = checkbox(t("schedule.weekly"), { name: "weekly", checked: Boolean(repeat) });
  const offerRest = () => [checkIn, weekly].forEach((label) => (label.querySelector("input").disabled = !start.value));
  start.addEventListener("input", offerRest);
  offerRest();
  return h("div", { class: "seat-form" }, field(t("schedule.starts_at"), start, t("schedule.starts_hint")), checkIn, weekly);
}

/** `before` is the tournament, if it is being changed. */
export function scheduleOf({ starts_at, check_in_minutes, weekly }, before = null) {
  if (!starts_at.value) return before ? { starts_at: "", check_in_minutes: 0, repeat: {} } : {};
  const repeat = before?.repeat ?? { every: "week", time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  return { starts_at: changedDeadline(starts_at), check_in_minutes: check_in_minutes.valueAsNumber, repeat: weekly.checked ? repeat : before && {} };
}

/** Says when it was played, or will be. */
export function whenItIs({ starts_at, started_at, ended_at, created_at }) {
  const at = started_at ?? (ended_at ? null : starts_at);
  const when = dateAndTime(at ?? ended_at ?? created_at, "medium");
  return started_at || ended_at ? when : t(at ? "schedule.starts" : "schedule.created", { when });
}

/** Lists what somebody must know before the start. */
export function scheduleFacts({ status, repeat, check_in_open, check_in_opens_at: opensAt }) {
  if (status !== "registering") return [];
  const checkIn = check_in_open ? t("schedule.check_in_open") : opensAt && t("schedule.check_in_opens", { when: dateAndTime(opensAt, "medium") });
  return [repeat && t("schedule.every_week"), checkIn].filter(Boolean);
}
