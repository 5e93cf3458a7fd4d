// Who is filling a form in: a newcomer types a name, and anybody else is shown theirs.

import { patch } from "../client/http.js";
import { changePlayer, othersHere, withToken } from "../client/player.js";
import { dropFromAddress, linkToken } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { areYouSure, ask, askInForm } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field, nameInput } from "../ui/fields.js";
import { showKey } from "./key.js";

/** Loads the page again as `next`, or as nobody. */
function become(leaving, next) {
  // A join link's player was never saved, and the browser's own is still there.
  if (!linkToken) changePlayer(withToken(leaving), next);
  dropFromAddress("token");
  location.reload();
}

const otherButtons = (me) =>
  !linkToken && othersHere().map((other) => button("people", t("who.continue_as", other), () => become(me, other)));

async function rename(me) {
  const save = ({ name }) => patch("/players/me", { name: name.value.trim() });
  if (await askInForm(t("who.rename"), field(t("who.new_name"), nameInput(me.name)), t("save"), save)) location.reload();
}

async function forget(me) {
  if (await areYouSure(t("who.forget_sure", me), t("who.forget"), t("who.forget_about"))) become(null, null);
}

async function change(me) {
  const chosen = await ask(me.name, (answer) => {
    const choice = (picture, words, work) => button(picture, words, () => answer(work));
    return h(
      "div",
      { class: "seat-form" },
      choice("plus", t("who.somebody_else"), () => become(me, null)),
      otherButtons(me),
      choice("pencil", t("who.rename"), () => rename(me)),
      choice("key", t("key.title"), () => showKey(me)),
      !linkToken && choice("cross", t("who.forget"), () => forget(me)),
    );
  });
  await chosen?.();
}

/** For a form whose fields are then given to `signIn`. */
export function playerNameField(me) {
  if (me) return h("p", { class: "signed-in" }, h("span", {}, t("who.playing_as"), " ", h("bdi", {}, me.name)), button("pencil", t("who.change"), () => change(me), { class: "plain" }));
  const input = nameInput(null, { autocomplete: "nickname", placeholder: t("name_example") });
  return [field(t("your_name"), input), othersHere().length > 0 && h("div", { class: "buttons" }, otherButtons(null))];
}
