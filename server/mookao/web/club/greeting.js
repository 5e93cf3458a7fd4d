// What a member should know about its own place in the club.

import { dateAndTime, t } from "../text/i18n.js";
import { h } from "../ui/dom.js";

export const greeting = (club, { name, token_replaced_at: replaced }) => [
  h("h1", {}, club.name),
  h("p", {}, t("entrant.hello", { name })),
  club.suspended && h("p", { class: "warning" }, t("club.you_are_suspended")),
  replaced && h("p", { class: "warning" }, t("club.token_replaced", { when: dateAndTime(replaced) })),
];
