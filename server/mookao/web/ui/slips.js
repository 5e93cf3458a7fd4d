// Links on paper: a slip for each, to cut out and scan.

import { cowFace } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { t } from "../text/i18n.js";
import { h } from "./dom.js";

/** Each of `people` has a `name`, a `link` and perhaps an `external_id`. */
export function printSlips(people, title) {
  const slip = ({ name, external_id, link }) =>
    h("div", { class: "slip" }, qrCode(link), h("div", {}, cowFace(), h("strong", {}, name), external_id && h("p", { class: "number" }, external_id), h("p", {}, title), h("p", { class: "advice" }, t("key.private_window")), h("small", {}, link)));
  document.querySelector(".slips")?.remove();
  const sheet = document.body.appendChild(h("div", { class: "slips" }, people.map(slip)));
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  window.print();
}
