// The visitor's own part in a tournament: entering it, and waiting for a game.

import { cow } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { post } from "../client/http.js";
import { goTo, linkTo, linkToShare } from "../client/links.js";
import { signIn } from "../client/player.js";
import { t } from "../text/i18n.js";
import { form, linkButton, submitButton } from "../ui/buttons.js";
import { h, redraw } from "../ui/dom.js";
import { playerNameField } from "../ui/fields.js";
import { takesEntrants, takesSelfEntry } from "./admission.js";
import { currentGame } from "./next-game.js";

/** In a club, a member enters under its name there. A QR code would only sign it out: its token is in its own link. */
function entryForm({ id, club_id, started_at }, { me, club }) {
  if (club_id && !club) return h("p", { class: "warning" }, t("club.members_only"));
  if (club?.suspended) return h("p", { class: "warning" }, t("club.you_are_suspended"));
  const enter = async ({ elements }) => {
    if (!club) await signIn(elements.name.value.trim());
    await post(`/tournaments/${id}/entrants`, {});
    location.reload(); // as an entrant, this time
  };
  return h(
    "section",
    { class: club ? "panel open-entry for-members" : "panel open-entry" },
    !club && h("div", {}, qrCode(linkToShare({ tournament: id })), h("p", {}, t("entrant.scan"))),
    form(
      { class: "seat-form" },
      enter,
      started_at && h("p", {}, t("entrant.late")),
      !club && playerNameField(me),
      submitButton("tick", t("entrant.enter")),
    ),
  );
}

function news(tournament, standing) {
  if (tournament.status === "finished" && standing.rank) return t("entrant.finished", standing);
  if (standing.status === "active") return t(`entrant.${tournament.status}`);
  return t(takesEntrants(tournament) ? "entrant.may_return" : "entrant.out");
}

const greeting = (tournament, standing, game) =>
  h(
    "section",
    { class: "panel greeting" },
    cow(tournament.status === "finished" && standing.rank === 1 ? "dancing mooing" : "waving"),
    h("div", {}, h("h2", {}, t("entrant.hello", standing)), h("p", {}, news(tournament, standing))),
    game && linkButton("play", t("entrant.to_game"), linkTo({ game: game.id }), "primary"),
  );

/** `standing` is the visitor's row of the standings, if they have one. `visitor` is `{me, club, isOrganiser}`. */
export async function updateEntry(element, tournament, standing, visitor) {
  const { id, status, started_at, ended_at } = tournament;
  if (!standing) {
    const isOpen = takesSelfEntry(tournament);
    return redraw(element, [isOpen, started_at], () => isOpen && entryForm(tournament, visitor));
  }
  const game = status !== "registering" && !ended_at && (await currentGame(id, visitor.me.id));
  // An organiser who also plays must be able to stay here.
  if (game && !visitor.isOrganiser) return goTo({ game: game.id });
  redraw(element, [standing.name, news(tournament, standing), game?.id], () => greeting(tournament, standing, game));
}
