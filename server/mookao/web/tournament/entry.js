// The visitor's own part in a tournament: entering it, and waiting for a game.

import { cow } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { get, getAll, post, remove } from "../client/http.js";
import { goTo, linkTo, linkToShare } from "../client/links.js";
import { signIn } from "../client/player.js";
import { reload } from "../client/session.js";
import { isDue } from "../game/row.js";
import { keyReminder, recoveryField } from "../player/key.js";
import { playerNameField } from "../player/name.js";
import { dateAndTime, t } from "../text/i18n.js";
import { button, form, linkButton, submitButton } from "../ui/buttons.js";
import { areYouSure, askWhich } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { listPanel, rowList } from "../ui/lists.js";
import { takesReturns, takesSelfEntry } from "./admission.js";
import { ofWithdrawing } from "./consequences.js";
import { currentGame, wasShown } from "./next-game.js";
import { isProjected } from "./projector.js";
import { tournamentRow } from "./row.js";

export const entryCode = (id) => h("div", { class: "entry-code" }, qrCode(linkToShare({ tournament: id })), h("p", {}, t("entrant.scan")));

const plain = (name) => name?.trim().replace(/\s+/g, " ").toLowerCase();

/** Somebody who has lost her key would otherwise enter twice, and one who was withdrawn would come back as a stranger. */
async function isNewHere(id, name) {
  const namesake = (await getAll(`/tournaments/${id}/entrants`)).find((entrant) => plain(entrant.name) === plain(name));
  const about = [t(namesake?.status === "active" ? "entrant.name_entered" : "entrant.name_was_entered", { name }), t("entrant.ask_for_link")];
  return !namesake || askWhich(t("entrant.is_it_you"), about, [["plus", t("entrant.namesake"), true]]);
}

/** In a club, a member enters under its name there. A QR code would only sign it out: its token is in its own link. */
function entryForm({ id, club_id, started_at }, { me, club, refresh }) {
  if (club_id && !club) return h("p", { class: "warning" }, t("club.members_only"));
  if (club?.suspended) return h("p", { class: "warning" }, t("club.you_are_suspended"));
  const enter = async ({ elements }) => {
    if (!club && !(await isNewHere(id, me?.name ?? elements.name.value.trim()))) return;
    await signIn(elements);
    await post(`/tournaments/${id}/entrants`, { recoverable: elements.recoverable?.checked });
    if (me) await refresh();
    else reload(); // as a player, this time
  };
  return h(
    "section",
    { class: club ? "panel open-entry for-members" : "panel open-entry" },
    !club && entryCode(id),
    form(
      { class: "seat-form" },
      enter,
      started_at && h("p", {}, t("entrant.late")),
      !club && [playerNameField(me), recoveryField(me, t("entrant.recoverable"))],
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
  if (status === "cancelled") return t("entrant.cancelled");
  if (standing.status === "eliminated") return t("entrant.knocked_out");
  if (standing.status !== "active") return t(takesReturns(tournament) && (started_at || tournament.entry !== "open") ? "entrant.may_return" : "entrant.out");
  const opensAt = status === "registering" && !tournament.check_in_open && tournament.check_in_opens_at;
  if (opensAt) return t("entrant.check_in_later", { when: dateAndTime(opensAt) });
  if (standing.has_games_left || tournament.ended_at) return t(`entrant.${status}`);
  return t(format === "knockout" && tournament.progress.round < tournament.progress.rounds_planned ? "entrant.knocked_out" : "entrant.all_played");
}

/** The tournament is read again, since what leaving costs depends on the round. */
async function withdraw({ id }) {
  const about = ofWithdrawing(await get(`/tournaments/${id}`), "entrant");
  if (await areYouSure(t("entrant.withdraw_sure"), t("entrant.withdraw"), about)) await remove(`/tournaments/${id}/entrants/me`);
}

/** A link from an earlier tournament leads here, so this leads on. */
async function laterTournaments() {
  const { items } = await get("/tournaments", { mine: true });
  return listPanel(t("tournaments.mine"), rowList(items.filter(({ ended_at }) => !ended_at).map(tournamentRow)));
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
    standing.has_games_left && button("back", t("entrant.withdraw"), () => withdraw(tournament).then(refresh), { class: "plain" }),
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
  const later = ended_at && !visitor.isOrganiser && (await laterTournaments());
  const reminder = () => !visitor.isOrganiser && keyReminder(visitor.me, t("key.of_entrant"), { tournament: id });
  redraw(element, shown, () => [greeting(tournament, standing, game, visitor.refresh), later, reminder()]);
  return game;
}
