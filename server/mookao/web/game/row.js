// A game in a list.

import { t } from "../text/i18n.js";
import { gameTitle, isOpen, seatNames } from "../text/names.js";
import { h } from "../ui/dom.js";
import { rowLink } from "../ui/lists.js";
import { avatar } from "./seats.js";

const FACES_SHOWN = 4;

export function gameRow(game) {
  const names = seatNames(game.seats).filter((_, seat) => !isOpen(game.seats[seat]));
  const faces = h("span", { class: "faces" }, game.seats.slice(0, FACES_SHOWN).map(avatar));
  return rowLink({ game: game.id }, faces, gameTitle(game.ruleset), names.join(", "), game.status, t(`status.${game.status}`));
}
