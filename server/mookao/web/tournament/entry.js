// The visitor's own part in a tournament: entering it, and waiting for a game.

import { cow } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { post, remove } from "../client/http.js";
import { goTo, linkTo, linkToShare } from "../client/links.js";
import { signIn } from "../client/player.js";
import { isDue } from "../game/row.js";
import { playerNameField } from "../player/name.js";
import { t } from "../text/i18n.js";
import { button, form, linkButton, submitButton } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { takesReturns, takesSelfEntry } from "./admission.js";
import { currentGame, wasShown } from "./next-game.js";
import { isProjected } from "./projector.js";

export const entryCode = (id) => h("div", { class: "entry-code" }, qrCode(linkToShare({ tournament: id })), h("p", {}, t("entrant.scan")));

/** In a club, a member enters under its name there. A QR code would only sign it out: its token is in its own link. */
function entryForm({ id, club_id, started_at }, { me, club, refresh }) {
  if (club_id && !club) return h("p", { class: "warning" }, t("club.members_only"));
  if (club?.suspended) return h("p", { class: "warning" }, t("club.you_are_suspended"));
  const enter = async ({ elements }) => {
    await signIn(elements);
    await post(`/tournaments/${id}/entrants`, {});
    if (me) await refresh();
    else location.reload(); // as a player, this time
  };
  return h(
    "section",
    { class: club ? "panel open-entry for-members" : "panel open-entry" },
    !club && entryCode(id),
    form(
      { class: "seat-form" },
      enter,
      started_at && h("p", {}, t("entrant.late")),
      !club && playerNameField(me),
      submitButton("tick", t("entrant.enter")),
    ),
  );
}

const mustCheckIn = (tournament, standing) => tournament.check_in_open && !standing.checked_in && standing.status === "active";

function news(tournament, standing, game) {
  const { status, format, started_at } = tournament;
  if (status === "finished" && standing.rank) return t("entrant.finished", standing);
  if (game) return t(isDue(game, standing.player_id) ? "turn.mine" : "entrant.game_goes_on");
  if (mustCheckIn(tournament, standing)) return t("entrant.check_in_about");
  if (standing.status !== "active") return t(takesReturns(tournament) && (started_at || tournament.entry !== "open") ? "entrant.may_return" : "entrant.out");
  if (standing.has_games_left || tournament.ended_at) return t(`entrant.${status}`);
  return t(format === "knockout" && tournament.progress.round < tournament.progress.rounds_planned ? "entrant.knocked_out" : "entrant.all_played");
}

async function withdraw({ id, started_at }, game) {
  const about = [started_at && t("entrant.withdraw_about"), game && t("entrant.withdraw_mid_game")];
  if (await areYouSure(t("entrant.withdraw_sure"), t("entrant.withdraw"), about)) await remove(`/tournaments/${id}/entrants/me`);
}

function greeting(tournament, standing, game, refresh) {
  const mayReturn = standing.status === "withdrawn" && tournament.status === "registering" && tournament.entry === "open";
  const checkIn = () => post(`/tournaments/${tournament.id}/entrants/me/check-in`).then(refresh);
  return h(
    "section",
    { class: "panel greeting" },
    cow(tournament.status === "finished" && standing.rank === 1 ? "dancing mooing" : "waving"),
    h("div", {}, h("h2", {}, t("entrant.hello", standing)), h("p", {}, news(tournament, standing, game))),
    mustCheckIn(tournament, standing) && button("tick", t("entrant.check_in"), checkIn, { class: "primary" }),
    game && linkButton("play", t("entrant.to_game"), linkTo({ game: game.id }), "primary"),
    standing.has_games_left && button("back", t("entrant.withdraw"), () => withdraw(tournament, game).then(refresh), { class: "plain" }),
    mayReturn && button("tick", t("entrant.enter_again"), () => post(`/tournaments/${tournament.id}/entrants`, {}).then(refresh)),
  );
}

/**
 * `standing` is the visitor's row of the standings, if they have one. `visitor` is `{me, club, isOrganiser, refresh}`.
 * Returns the game that it offers them, if any.
 */
export async function updateEntry(element, tournament, standing, visitor) {
  const { id, status, started_at, ended_at } = tournament;
  if (!standing) {
    const isOpen = takesSelfEntry(tournament);
    return redraw(element, [isOpen, started_at], () => isOpen && entryForm(tournament, visitor));
  }
  const game = status !== "registering" && !ended_at && (await currentGame(id, visitor.me.id));
  // An organiser who also plays must be able to stay here, and so must a projector.
  if (game && !wasShown(game) && !visitor.isOrganiser && !isProjected()) return goTo({ game: game.id });
  const shown = [standing.name, standing.has_games_left, status, news(tournament, standing, game), game?.id];
  redraw(element, shown, () => greeting(tournament, standing, game, visitor.refresh));
  return game;
}
