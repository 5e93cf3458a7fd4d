// Voiding one of a table's games.

import { post } from "../client/http.js";
import { t } from "../text/i18n.js";
import { ask, askInForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, field, nameInput, select } from "../ui/fields.js";
import { ofVoiding } from "./consequences.js";
import { warningNotes } from "./warnings.js";

export const gamesThatCount = ({ games, voided }) => games.filter((game) => !voided.some(({ game_id }) => game_id === game));

export async function voidGame(tournament, table) {
  const { id, format } = tournament;
  const choices = gamesThatCount(table).map((game) => [game, t("rounds.game", { table: table.table, number: table.games.indexOf(game) + 1 })]);
  const fields = [
    ofVoiding(tournament).map((words) => words && h("p", {}, words)),
    field(t("void.which"), select({ name: "game" }, choices, choices.at(-1)[0])),
    field(t("void.reason"), nameInput(null, { name: "reason", maxlength: 500 }), t("void.reason_about")),
    checkbox(t("void.replay"), { name: "replay" }),
    format === "knockout" && checkbox(t("void.draw_lots"), { name: "draw_lots" }),
  ];
  const voided = await askInForm(t("void.title"), fields, t("void.do"), ({ game, reason, replay, draw_lots }) =>
    post(`/tournaments/${id}/games/${game.value}/void`, { reason: reason.value.trim(), replay: replay.checked, draw_lots: !replay.checked && draw_lots?.checked }),
  );
  if (voided?.warnings?.length) await ask(t("void.done"), () => h("div", {}, warningNotes(voided.warnings)));
}
