// Links on paper: a slip for each, to cut out and scan.

import { cowFace } from "../art/cow.js";
import { qrCode } from "../art/qr.js";
import { h } from "./dom.js";

/** Each of `people` has a `name` and a `link`. */
export function printSlips(people, title) {
  const slip = ({ name, link }) =>
    h("div", { class: "slip" }, qrCode(link), h("div", {}, cowFace(), h("strong", {}, name), h("p", {}, title), h("small", {}, link)));
  document.querySelector(".slips")?.remove();
  const sheet = document.body.appendChild(h("div", { class: "slips" }, people.map(slip)));
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  window.print();
}
