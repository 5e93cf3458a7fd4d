// The choices that a play can carry. Each resolves with null if the player backs out.

import { cardFace } from "../art/cards.js";
import { readCard } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { demandName, seatNames } from "../text/names.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { buttonRow, h } from "../ui/dom.js";
import { demandSign } from "./pending.js";
import { avatar } from "./seats.js";

export const askJoker = (forms) =>
  ask(t("ask.joker"), (answer) => {
    const choice = (card) => h("button", { class: "held", onclick: () => answer(card) }, cardFace(card));
    const bySuit = (one, other) => readCard(one).suit.localeCompare(readCard(other).suit);
    return h("div", { class: "joker-forms" }, [...forms].sort(bySuit).map(choice));
  });

export const askDemand = (demands) =>
  ask(t("ask.demand"), (answer) => {
    const choice = (demand) =>
      button(demandSign(demand), null, () => answer({ demand }), { class: "tile", "aria-label": demandName(demand) });
    return buttonRow(demands.map(choice), button("quiet", t("ask.no_demand"), () => answer({})));
  });

export const askTarget = (targets, game) =>
  ask(t("ask.target"), (answer) => {
    const [{ seats, table }, names] = [game, seatNames(game)];
    const choice = (target) => {
      const size = h("span", { class: "hand-size" }, table.hand_sizes[target]);
      const face = h("span", { class: "seat-face" }, avatar(seats[target]), size);
      return button(face, names[target], () => answer({ target }), { class: "tile" });
    };
    return buttonRow(targets.map(choice));
  });

/** Closes the questions of a turn that is over. The guide may stay open. */
export const closeQuestions = () => document.querySelector("dialog:not(:has(.guide))")?.close();
