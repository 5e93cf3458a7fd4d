// The bar at the top of every screen.

import { cowFace } from "../art/cow.js";
import { icon } from "../art/icons.js";
import { linkTo } from "../client/links.js";
import { secretInAddress } from "../client/session.js";
import { language, t } from "../text/i18n.js";
import { fill, h } from "./dom.js";
import { isSoundOn, moo, setSound } from "./sound.js";

export function soundSwitch() {
  const element = h("button", { class: "bare", "aria-label": t("sound"), title: t("sound"), "data-repeats": true });
  const draw = () => fill(element, icon(isSoundOn() ? "sound" : "quiet")).setAttribute("aria-pressed", isSoundOn());
  element.addEventListener("click", () => {
    setSound(!isSoundOn());
    draw();
    moo();
  });
  draw();
  return element;
}

function languageSwitch() {
  const [code, name] = language === "pl" ? ["en", "English"] : ["pl", "Polski"];
  const link = h("a", { class: "bare", lang: code, "aria-label": `${name} (${code.toUpperCase()})` }, code.toUpperCase());
  const aim = () => {
    const url = new URL(location.href);
    url.searchParams.set("lang", code);
    if (secretInAddress()) url.hash = ""; // it is about to leave the address
    link.href = url;
  };
  link.addEventListener("click", aim); // a replay's address moves on
  aim();
  return link;
}

/** `account` is where the player's name goes. */
export function header(account = null) {
  const place = (picture, screen) =>
    h("a", { class: "bare", href: linkTo({ [screen]: "" }) }, icon(picture), h("span", { class: "roomy" }, t(`nav.${screen}`)));
  return h(
    "header",
    { class: "top" },
    h("a", { class: "brand", href: linkTo() }, cowFace(), "MooKao"),
    h("nav", {}, place("cup", "tournaments"), place("podium", "leaderboard"), soundSwitch(), languageSwitch(), account),
  );
}

export function setTitle(text) {
  document.title = text ? `${text} · MooKao` : "MooKao";
}
