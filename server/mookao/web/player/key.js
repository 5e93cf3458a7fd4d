// A player's key: the link that signs them in anywhere. Until they save it, only this browser has it.

import { qrCode } from "../art/qr.js";
import { linkToShare } from "../client/links.js";
import { keep, noteKeySaved } from "../client/player.js";
import { guest, isKeySaved } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { buttonRow, fill, h, stack } from "../ui/dom.js";
import { checkbox, download, linkToCopy, loopbackWarning } from "../ui/fields.js";
import { printSlips } from "../ui/slips.js";

const reminders = new Set(); // a function that draws each

const keyLink = (me, page) => linkToShare(page, { key: me.token });

function noteSaved(me) {
  noteKeySaved(me);
  for (const draw of reminders) draw();
}

export async function keepOnThisDevice(me) {
  await keep(me);
  for (const draw of reminders) draw();
}

/** `then()` is called once the key is saved. */
export function saveButtons(me, page = {}, then = () => {}) {
  const saving = (work) => () => {
    work();
    noteSaved(me);
    then();
  };
  const text = new Blob([`${t("key.of", me)}\r\n${t("key.about")}\r\n\r\n${keyLink(me, page)}\r\n`], { type: "text/plain" });
  return [
    button("save", t("key.save"), saving(() => download("mookao-key.txt", text))),
    button("print", t("key.print"), saving(() => printSlips([{ name: t("key.of", me), link: keyLink(me, page) }], t("key.about")))),
  ];
}

/** The key opens `page`. */
export const showKey = (me, page = {}) =>
  ask(t("key.title"), () =>
    stack(
      h("p", {}, t("key.about")),
      loopbackWarning() || qrCode(keyLink(me, page)),
      linkToCopy(t("organiser.link"), keyLink(me, page), () => noteSaved(me)),
      buttonRow(saveButtons(me, page)),
      guest() && h("small", {}, t("key.take_it_along")),
    ),
  );

export const keyButton = (me, page) => button("key", t("key.title"), () => showKey(me, page));

/** Says how long the player stays signed in, if not for good; and `whatIsAtStake` until her key is saved, printed or copied. */
export function keyReminder(me, whatIsAtStake, page = {}) {
  const element = h("div");
  const draw = () => {
    const [isGuest, isSaved] = [Boolean(guest()) && !me.play_token, isKeySaved(me)];
    const words = [isGuest && t("key.for_this_visit"), !isSaved && whatIsAtStake, !isSaved && isGuest && t("key.take_it_along")];
    const mine = isGuest && button("home", t("who.my_device"), () => keepOnThisDevice(me), { class: isSaved ? "plain" : "" });
    element.className = `key-reminder for-members${isSaved ? "" : " warning"}`;
    element.hidden = isSaved && !isGuest;
    fill(element, !element.hidden && [h("p", {}, words.filter(Boolean).join(" ")), buttonRow(!isSaved && saveButtons(me, page), mine)]);
  };
  reminders.add(draw);
  draw();
  return element;
}

/** Asks one who has no saved key whether whoever runs a tournament or a club may give her a new one. */
export const recoveryField = (me, words) =>
  !(me && (isKeySaved(me) || me.owner_id)) && checkbox(words, { name: "recoverable", checked: !me || Boolean(guest()) });
