// Beside the table: the house rules, a link for spectators, and the way out.

import { post } from "../client/http.js";
import { linkTo, linkToShare } from "../client/links.js";
import { isEmbedded } from "../client/place.js";
import { dateAndTime, duration, t } from "../text/i18n.js";
import { gameTitle } from "../text/names.js";
import { button, linkButton } from "../ui/buttons.js";
import { areYouSure } from "../ui/dialog.js";
import { buttonRow, folded, h } from "../ui/dom.js";
import { linkToCopy } from "../ui/fields.js";
import { soundSwitch } from "../ui/header.js";
import { optionName, valueName } from "../ui/rules-form.js";
import { hasNoHurry } from "./clock.js";
import { ratedTag } from "./rating.js";

export function houseRules({ rules, turn_seconds, game_seconds, stand_in }) {
  const rows = Object.entries(rules).map(([name, value]) => [optionName(name), valueName(value)]);
  if (stand_in) rows.unshift([t("stand_in.rule"), t("yes")]);
  if (game_seconds) rows.unshift([t("ladder.game_time"), duration(game_seconds)]);
  rows.unshift([t("turn_time"), hasNoHurry({ turn_seconds }) ? t("no_hurry") : duration(turn_seconds)]);
  const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return folded(t("house_rules"), h("dl", { class: "facts" }, rows.map(fact)));
}

export function resignButton(game) {
  return button("flag", t("resign.do"), async () => {
    if (await areYouSure(t("resign.sure"), t("resign.do"), t(game.rated || game.tournament_id || game.ladder_id ? "resign.counts" : "resign.about"))) await post(`/games/${game.id}/moves`, { move: { type: "resign" } });
  });
}

/** This link leads to the game's club, or else to the first page. */
export const wayBack = ({ club_id: club }, kind) =>
  linkButton(club ? "people" : "home", t(club ? "to_club" : "nav.home"), linkTo({ club }), kind);

export function about(game, ...buttons) {
  const { ruleset, tournament_id: tournament } = game;
  const link = linkToShare({ game: game.id });
  const wayOut = tournament ? linkButton("cup", t("standings.title"), linkTo({ tournament })) : game.club_id && wayBack(game);
  return h(
    "section",
    { class: "panel about" },
    h("header", {}, h("h1", {}, gameTitle(ruleset)), ratedTag(game)),
    h("small", {}, dateAndTime(game.started_at ?? game.created_at, "medium")),
    houseRules(game),
    !isEmbedded && folded(t("watch_link"), linkToCopy(t("watch_link"), link)),
    buttonRow(isEmbedded ? soundSwitch() : wayOut, buttons),
  );
}
