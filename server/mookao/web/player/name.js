// Who is filling a form in: a newcomer types a name, and anybody else is shown theirs.

import { changePlayer, othersHere, withToken } from "../client/player.js";
import { dropFromAddress, linkToken } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { areYouSure, askToRename, offerActions } from "../ui/dialog.js";
import { buttonRow, h } from "../ui/dom.js";
import { field, nameInput } from "../ui/fields.js";
import { showKey } from "./key.js";

/** Loads the page again as `next`, or as nobody. */
function become(leaving, next) {
  // A join link's player was never saved, and the browser's own is still there.
  if (!linkToken) changePlayer(withToken(leaving), next);
  dropFromAddress("token");
  location.reload();
}

const otherPlayers = (me) => (linkToken ? [] : othersHere().map((other) => ["people", t("who.continue_as", other), () => become(me, other)]));

async function rename(me) {
  if (await askToRename(t("who.rename"), t("who.new_name"), me.name, "/players/me")) location.reload();
}

async function forget(me) {
  if (await areYouSure(t("who.forget_sure", me), t("who.forget"), t("who.forget_about"))) become(null, null);
}

const change = (me) =>
  offerActions(me.name, [
    ["plus", t("who.somebody_else"), () => become(me, null)],
    ...otherPlayers(me),
    ["pencil", t("who.rename"), () => rename(me)],
    ["key", t("key.title"), () => showKey(me)],
    !linkToken && ["cross", t("who.forget"), () => forget(me)],
  ]);

/** This belongs in a form whose fields are then given to `signIn`. */
export function playerNameField(me) {
  if (me) return h("p", { class: "signed-in" }, h("span", {}, t("who.playing_as"), " ", h("bdi", {}, me.name)), button("pencil", t("who.change"), () => change(me), { class: "plain" }));
  const input = nameInput(null, { autocomplete: "nickname", placeholder: t("name_example") });
  return [field(t("your_name"), input), othersHere().length > 0 && buttonRow(otherPlayers(null).map((action) => button(...action)))];
}
