// Waiting for a rated game. The seat lasts only while a page waits, so that nobody loses a game unawares.

import { post, remove, removeOnLeaving } from "../client/http.js";
import { goTo, replaceWith } from "../client/links.js";
import { recall, remember } from "../client/storage.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { buttonRow, h } from "../ui/dom.js";
import { cowPanel } from "../ui/pages.js";
import { wayBack } from "./about.js";

export const isMatchmade = (game) => game.rated && !game.tournament_id;

const noteQueued = (gameId) => remember(`queued.${gameId}`, true, "sessionStorage");

/** Returns the id of the game in which the visitor now waits, or plays already. `wanted` has a `pool_id` or a `ruleset`. */
export async function joinQueue(wanted) {
  const { game_id: gameId } = await post("/matchmaking", { ...wanted, another: false, while_present: true });
  noteQueued(gameId);
  return gameId;
}

export const queueAgain = ({ pool_id, ruleset, club_id, seats }) => joinQueue({ pool_id, ruleset, club_id, table_size: seats.length });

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
      const gameId = await queueAgain(game);
      // The same table needs no new page, which would give the seat up again.
      if (gameId !== game.id) replaceWith({ game: gameId });
      await new Promise(() => {}); // busy until this view has gone: a second click would take a second seat
    };
    const buttons = buttonRow(button("again", t("queue.again"), again, { class: "primary" }), wayBack(game));
    this.element = cowPanel("lobby", "standing mooing", t("queue.lost"), h("p", { role: "alert" }, t("queue.lost_why")), buttons);
  }

  update() {}
}
