// A game in a list.

import { dateAndTime, t } from "../text/i18n.js";
import { gameTitle, isOpen, placesOf, seatNames } from "../text/names.js";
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
  if (game.void) return ["", t("void.tag")];
  if (isChallenged(game, me)) return ["due", t("home.challenge")];
  if (mine && isDue(game, me.id)) return ["due", t("turn.mine")];
  if (mine && status === "playing") return [status, t("turn.other", { name: names[table.to_move] })];
  return [status, mine && result ? `${t("place")} ${placesOf(result)[mine.seat]}` : t(`status.${status}`)];
}

export function gameRow(game, me) {
  const names = seatNames(game);
  const faces = h("span", { class: "faces" }, game.seats.slice(0, FACES_SHOWN).map(avatar));
  const seated = names.filter((_, seat) => !isOpen(game.seats[seat])).join(", ");
  const about = [seated, h("br"), dateAndTime(game.started_at ?? game.created_at, "medium")];
  const row = rowLink({ game: game.id }, faces, gameTitle(game.ruleset), about, ...state(game, names, me));
  return [row, declineButton(game, me, { class: "plain decline" })];
}
