// Waiting for a rated game. The seat lasts only while a page waits, so that nobody loses a game unawares.

import { getAll, post, remove, removeOnLeaving } from "../client/http.js";
import { goTo, linkTo } from "../client/links.js";
import { recall, remember } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { buttonRow, h } from "../ui/dom.js";
import { cowPanel } from "../ui/pages.js";
import { wayBack } from "./about.js";

export const isMatchmade = (game) => game.rated && !game.tournament_id;

const noteQueued = (gameId) => remember(`queued.${gameId}`, true, "sessionStorage");

/** Takes a seat, unless one like it is waiting already, and returns its game's id. */
export async function joinQueue(ruleset, table_size, club_id = null) {
  const isAlike = (game) => isMatchmade(game) && game.club_id === club_id && game.seats.length === table_size;
  const waiting = (await getAll("/games", { mine: true, status: "waiting", ruleset })).find(isAlike);
  const gameId = waiting?.id ?? (await post("/matchmaking", { ruleset, table_size, club_id, while_present: true })).game_id;
  noteQueued(gameId);
  return gameId;
}

/** Says whether this tab waited for the game, and has no seat in it: it was reloaded, say, or the phone slept. */
export const hasLostSeat = (game, hand) => !hand && Boolean(recall(`queued.${game.id}`, "sessionStorage"));

let heldSeat = null; // its path, while this page waits

addEventListener("pagehide", () => heldSeat && removeOnLeaving(heldSeat));

export function watchSeat(game, hand) {
  const isWaiting = hand && game.status === "waiting" && isMatchmade(game);
  heldSeat = isWaiting ? `/games/${game.id}/seats/me` : null;
  if (isWaiting) noteQueued(game.id);
}

export async function leaveQueue(game) {
  await remove(`/games/${game.id}/seats/me`);
  heldSeat = null;
  await goTo({ club: game.club_id });
}

export class LostSeat {
  constructor(game) {
    const again = async () => {
      const gameId = await joinQueue(game.ruleset, game.seats.length, game.club_id);
      // The same table needs no new page, which would give the seat up again.
      if (gameId !== game.id) location.replace(linkTo({ game: gameId }));
      await new Promise(() => {}); // busy until this view has gone: a second click would take a second seat
    };
    const buttons = buttonRow(button("again", t("queue.again"), again, { class: "primary" }), wayBack(game));
    this.element = cowPanel("lobby", "standing mooing", t("queue.lost"), h("p", { role: "alert" }, t("queue.lost_why")), buttons);
  }

  update() {}
}
