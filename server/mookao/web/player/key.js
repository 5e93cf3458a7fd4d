// A player's key: the link that signs them in anywhere. Until they save it, only this browser has it.

import { qrCode } from "../art/qr.js";
import { linkToShare } from "../client/links.js";
import { isKeySaved, noteKeySaved } from "../client/player.js";
import { currentToken } from "../client/session.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/buttons.js";
import { ask } from "../ui/dialog.js";
import { buttonRow, h, stack } from "../ui/dom.js";
import { download, linkToCopy, loopbackWarning } from "../ui/fields.js";
import { printSlips } from "../ui/slips.js";

const keyLink = (page) => linkToShare(page, { key: currentToken() });

function noteSaved(me) {
  noteKeySaved(me);
  document.querySelector(".key-reminder")?.remove();
}

function keepButtons(me, page) {
  const keeping = (work) => () => {
    work();
    noteSaved(me);
  };
  const text = new Blob([`${t("key.of", me)}\r\n${t("key.about")}\r\n\r\n${keyLink(page)}\r\n`], { type: "text/plain" });
  return [
    button("save", t("key.save"), keeping(() => download("mookao-key.txt", text))),
    button("print", t("key.print"), keeping(() => printSlips([{ name: t("key.of", me), link: keyLink(page) }], t("key.about")))),
  ];
}

/** The key opens `page`. */
export const showKey = (me, page = {}) =>
  ask(t("key.title"), () =>
    stack(
      h("p", {}, t("key.about")),
      loopbackWarning() || qrCode(keyLink(page)),
      linkToCopy(t("organiser.link"), keyLink(page), () => noteSaved(me)),
      buttonRow(keepButtons(me, page)),
    ),
  );

export const keyButton = (me, page) => button("key", t("key.title"), () => showKey(me, page));

/** The reminder shows until the key has been saved, printed or copied. */
export const keyReminder = (me, words, page = {}) =>
  !isKeySaved(me) && h("div", { class: "warning key-reminder for-members" }, h("p", {}, words), buttonRow(keepButtons(me, page)));
