// The player who is signed in: arriving by a link, the menu under her name, and the ways out.

import { Problem } from "../client/http.js";
import { become, forget, keep, noteKeySaved, othersHere, playerOf } from "../client/player.js";
import { addressToken, dropFromAddress, followChange, fragment, guest, isKeySaved, reload, secretInAddress } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask, askToRename, offerActions } from "../ui/dialog.js";
import { buttonRow, h, stack } from "../ui/dom.js";
import { keepOnThisDevice, saveButtons, showKey } from "./key.js";

/** Asks before a player's key leaves this browser, and offers to save it if it is the only copy. */
const confirmLeaving = (me, question, yes) =>
  ask(question, (answer) => {
    const loss = !isKeySaved(me) && h("div", { class: "warning key-reminder" }, h("p", {}, t("who.unsaved", me)), buttonRow(saveButtons(me, {}, () => loss.remove())));
    const choices = buttonRow(button("leave", yes, () => answer(true), { class: "danger" }), button("back", t("never_mind"), () => answer(null)));
    return stack(h("p", {}, t("who.sign_out_about", me)), loss, choices, isKeySaved(me) && h("small", {}, t("who.history")));
  });

/** A guest who is replaced loses nothing if she has her key, and no links to hand out. */
function mayReplace(me, next) {
  const hasLinks = () => Object.keys(guest().own).some((name) => name.startsWith("links."));
  const isAtRisk = guest() && me && me.id !== next.id && (!isKeySaved(me) || hasLinks());
  return !isAtRisk || confirmLeaving(me, t("who.replace_sure", next), t("who.continue_as", next));
}

/** A key or a join link signs its player in, and leaves the address bar. Returns who is signed in after that. */
export async function arrive(me) {
  const secret = secretInAddress();
  if (!secret) return me;
  const token = fragment.get(secret);
  dropFromAddress(secret);
  const next = await playerOf(token);
  if (!next) throw new Problem({ status: 401, code: secret === "key" ? "wrong_key" : "unauthorized" });
  if (!(await mayReplace(me, next))) return me;
  noteKeySaved(next);
  return become(next);
}

async function signOut(me) {
  if (me.id && !(await confirmLeaving(me, t("who.sign_out_sure"), t("who.sign_out")))) return;
  forget(me);
  dropFromAddress("token");
  followChange();
  reload();
}

async function switchTo(me, next) {
  if (next && !(await mayReplace(me, next))) return;
  await keep(next);
  followChange();
}

async function rename(me) {
  if (await askToRename(t("who.rename"), t("who.new_name"), me.name, "/players/me")) reload();
}

/** Lists an action for each other player who is kept here. */
export const otherPlayers = (me) => othersHere().map((other) => ["people", t("who.continue_as", other), () => switchTo(me, other)]);

export function showAccount(me) {
  const [isWhole, isKept] = [!me.play_token, !guest() && !addressToken];
  const actions = [
    ["leave", t("who.sign_out"), () => signOut(me)],
    isKept && ["plus", t("who.somebody_else"), () => switchTo(me, null)],
    ...otherPlayers(me),
    isWhole && guest() && ["home", t("who.my_device"), () => keepOnThisDevice(me)],
    isWhole && ["pencil", t("who.rename"), () => rename(me)],
    isWhole && ["key", t("key.title"), () => showKey(me)],
  ];
  return offerActions(me.name, actions, h("small", {}, t(isKept ? "who.kept" : "key.for_this_visit")));
}

/** These stand in the bar at the top. A player whom the server refuses has only a `token`, and can still leave. */
export const accountButtons = (me) => [
  me.id && button("person", me.name, () => showAccount(me), { class: "plain own-name", "aria-label": t("who.account", me) }),
  button("leave", t("who.sign_out"), () => signOut(me), { class: me.id ? "plain way-out" : "plain" }),
];
