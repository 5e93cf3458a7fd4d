// A game in a list.

import { t } from "../text/i18n.js";
import { gameTitle, isOpen, seatNames } from "../text/names.js";
import { h } from "../ui/dom.js";
import { rowLink } from "../ui/lists.js";
import { declineButton, isChallenged } from "./challenge.js";
import { avatar } from "./seats.js";

const FACES_SHOWN = 4;

export const isDue = ({ status, seats, table }, playerId) => status === "playing" && seats[table.to_move].player_id === playerId;

/** Returns the class and the words of a game's tag. */
function state(game, names, me) {
  const { status, seats, table, result } = game;
  const mine = me && seats.find((seat) => seat.player_id === me.id);
  if (isChallenged(game, me)) return ["due", t("home.challenge")];
  if (mine && isDue(game, me.id)) return ["due", t("turn.mine")];
  if (mine && status === "playing") return [status, t("turn.other", { name: names[table.to_move] })];
  return [status, mine && result ? `${t("place")} ${result.places[mine.seat]}` : t(`status.${status}`)];
}

export function gameRow(game, me) {
  const names = seatNames(game.seats);
  const faces = h("span", { class: "faces" }, game.seats.slice(0, FACES_SHOWN).map(avatar));
  const seated = names.filter((_, seat) => !isOpen(game.seats[seat])).join(", ");
  const row = rowLink({ game: game.id }, faces, gameTitle(game.ruleset), seated, ...state(game, names, me));
  return [row, declineButton(game, me, { class: "plain decline" })];
}
