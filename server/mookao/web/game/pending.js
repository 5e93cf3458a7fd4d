// What the next player faces, as a sign that needs no reading, and in words.

import { SYMBOLS, icon, symbol } from "../art/icons.js";
import { SUITS } from "../client/notation.js";
import { t } from "../text/i18n.js";
import { demandName } from "../text/names.js";
import { h } from "../ui/dom.js";

export function demandSign(value) {
  const name = SUITS[value] ?? value;
  return h("span", { class: `demand ${value in SUITS ? `suit-${name}` : ""}` }, name in SYMBOLS ? symbol(name) : value);
}

export function pendingSign({ type, count, value }) {
  const signs = {
    draw: () => `+${count}`,
    wait: () => [icon("wait"), count],
    one_card: () => h("span", { class: "one-card" }, "1"),
  };
  const words = value ? t("pending.demand", { demand: demandName(value) }) : t(`pending.${type}`, { count });
  return [
    h("span", { class: "sign", "aria-hidden": "true" }, value ? [demandSign(value), "!"] : signs[type]?.()),
    h("span", { class: "sign-words" }, words),
  ];
}
