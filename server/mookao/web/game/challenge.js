// A seat that is kept for the visitor, and saying no to it.

import { post } from "../client/http.js";
import { t } from "../text/i18n.js";
import { isOpen } from "../text/names.js";
import { button } from "../ui/buttons.js";

export const isKeptFor = (seat, me) => isOpen(seat) && Boolean(me) && seat.kept_for === me.id;

export const isChallenged = ({ status, seats }, me) => status === "waiting" && seats.some((seat) => isKeptFor(seat, me));

/** A token that is only for playing can't decline. The page hears that the game is off as anybody else does. */
export function declineButton(game, me, attributes) {
  const mayDecline = isChallenged(game, me) && !game.tournament_id && (!me.play_token || me.play_token.scope === "lobby");
  return mayDecline && button("cross", t("lobby.decline"), () => post(`/games/${game.id}/decline`), attributes);
}
