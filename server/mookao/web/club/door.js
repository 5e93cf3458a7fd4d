// What somebody who isn't a member sees: an invitation, or how to get one.

import { post } from "../client/http.js";
import { linkTo, replaceWith } from "../client/links.js";
import { signIn } from "../client/player.js";
import { recoveryField } from "../player/key.js";
import { playerNameField } from "../player/name.js";
import { t } from "../text/i18n.js";
import { form, linkButton, submitButton } from "../ui/buttons.js";
import { buttonRow, h } from "../ui/dom.js";
import { cowPanel, deadEnd } from "../ui/pages.js";

export const closedDoor = () =>
  deadEnd(t("club.closed"), t("club.closed_about"), linkButton("people", t("nav.clubs"), linkTo({ clubs: "" }), "primary"));

export function invitation(clubId, invite_code, me) {
  const join = async ({ elements }) => {
    await signIn(elements);
    await post(`/clubs/${encodeURIComponent(clubId)}/members`, { invite_code, recoverable: elements.recoverable?.checked });
    await replaceWith({ club: clubId });
  };
  const buttons = buttonRow(submitButton("tick", t("club.join")), linkButton("back", t("never_mind"), linkTo()));
  const joinForm = form({ class: "seat-form" }, join, playerNameField(me), recoveryField(me, t("club.recoverable")), buttons);
  return cowPanel("lobby", "waving", t("club.invited"), h("p", {}, t("club.invited_about")), joinForm);
}
