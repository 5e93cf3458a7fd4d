// Who is filling a form in: a newcomer types a name, and anybody else is shown theirs.

import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { buttonRow, h } from "../ui/dom.js";
import { checkbox, field, nameInput } from "../ui/fields.js";
import { otherPlayers, showAccount } from "./account.js";

/** This belongs in a form whose fields are then given to `signIn`. */
export function playerNameField(me) {
  if (me) return h("p", { class: "signed-in" }, h("span", {}, t("who.playing_as"), " ", h("bdi", {}, me.name)), button("pencil", t("who.change"), () => showAccount(me), { class: "plain" }));
  // A browser that completed the name would offer the last pupil's.
  const name = field(t("your_name"), nameInput(null, { autocomplete: "off", placeholder: t("name_example") }));
  const others = otherPlayers(null).map((action) => button(...action));
  return [h("div", { class: "newcomer" }, name, checkbox(t("who.own_device"), { name: "own_device" })), others.length > 0 && buttonRow(others)];
}
