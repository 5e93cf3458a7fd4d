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
import { currentGame } from "./next-game.js";

function entryForm({ id }, me) {
  const enter = async ({ elements }) => {
    await signIn(elements.name.value.trim());
    await post(`/tournaments/${id}/entrants`, {});
    location.reload(); // as an entrant, this time
  };
  return h(
    "section",
    { class: "panel open-entry" },
    h("div", {}, qrCode(linkToShare({ tournament: id })), h("p", {}, t("entrant.scan"))),
    form({ class: "seat-form" }, enter, playerNameField(me), submitButton("tick", t("entrant.enter"))),
  );
}

function greeting({ status }, standing, game) {
  let news = t(`entrant.${standing.status === "active" ? status : "out"}`);
  if (status === "finished" && standing.rank) news = t("entrant.finished", standing);
  return h(
    "section",
    { class: "panel greeting" },
    cow(status === "finished" && standing.rank === 1 ? "dancing mooing" : "waving"),
    h("div", {}, h("h2", {}, t("entrant.hello", standing)), h("p", {}, news)),
    game && linkButton("play", t("entrant.to_game"), linkTo({ game: game.id }), "primary"),
  );
}

/** `standing` is the visitor's row of the standings, if they have one. */
export async function updateEntry(element, tournament, standing, me) {
  const { id, status, entry, organiser_id, ended_at } = tournament;
  if (!standing) {
    const isOpen = status === "registering" && entry === "open";
    return redraw(element, isOpen, () => isOpen && entryForm(tournament, me));
  }
  const game = status !== "registering" && !ended_at && (await currentGame(id, me.id));
  // An organiser who also plays must be able to stay here.
  if (game && me.id !== organiser_id) return goTo({ game: game.id });
  redraw(element, [status, standing.status, ended_at && standing.rank, game?.id], () => greeting(tournament, standing, game));
}
