// Card faces, 100 by 140. Their colours and patterns are in cards.css.

import { readCard } from "../client/notation.js";
import { cardName } from "../text/names.js";
import { h } from "../ui/dom.js";
import { cowHead } from "./cow.js";
import { SYMBOLS, iconLine } from "./icons.js";
import { FLAT, INK, SUN, WHITE, group, label, oval, path, picture, placed } from "./svg.js";

const BLOB = "M52 47C70 42 90 52 89 72C88 84 95 92 92 106C88 126 66 124 52 129C34 134 14 126 13 108"
  + "C12 96 7 88 11 75C17 55 36 52 52 47Z";

const HATS = {
  K: () => [path("M27 22L22 -10L38 3L50 -16L62 3L78 -10L73 22Q50 28 27 22Z", SUN), oval(50, 12, 4, 4, "#d9382f")],
  Q: () => [
    path("M31 22L30 4L41 11L50 -2L59 11L70 4L69 22Q50 27 31 22Z", "#d7b8ff"),
    ...[[30, 1], [50, -6], [70, 1]].map(([x, y]) => oval(x, y, 4.5, 4.5, WHITE)),
  ],
  J: () => [
    path("M58 8Q62 -16 86 -12Q82 6 58 12Z", "#d9382f"),
    path("M24 24Q26 -2 52 0T78 24Q50 32 24 24Z", "#3f8fe8"),
  ],
  joker: () => [
    path("M38 20Q38 -6 50 -14Q62 -6 62 20Z", SUN),
    path("M26 26Q24 8 10 8Q34 -12 50 26Z", "#3fae5a"),
    path("M74 26Q76 8 90 8Q66 -12 50 26Z", "#9a5be0"),
    ...[[9, 10], [50, -15], [91, 10]].map(([x, y]) => oval(x, y, 5, 5, "#d9382f")),
  ],
};

const solid = (name, x, y, size, more) => placed(x, y, size, path(SYMBOLS[name], "currentColor", more));
const portrait = (hat, y, size) => placed(50, y, size, group({ class: "art" }, cowHead(), HATS[hat]()));

/** Draws what a special card does, in a box of 100. */
function effectSign({ effect, digit, symbol }) {
  const words = (text, size) => label(50, 50 + size * 0.36, size, text, { fill: WHITE });
  const signs = {
    draw_two: () => words("+2", 62),
    one_card: () => [
      path("M33 18H67Q73 18 73 24V76Q73 82 67 82H33Q27 82 27 76V24Q27 18 33 18Z", WHITE),
      label(50, 69, 54, "1", { fill: INK }),
    ],
    swap: () => group({ transform: "translate(14 14) scale(3)" }, iconLine("swap", { class: "sign-line" })),
    demand_digit: () => words(`${digit}!`, 66),
    demand_symbol: () => [placed(39, 50, 48, path(SYMBOLS[symbol], WHITE)), label(75, 72, 62, "!", { fill: WHITE })],
  };
  return [oval(50, 50, 48, 48, INK, { stroke: WHITE, "stroke-width": 7 }), signs[effect]?.()].flat();
}

export const effectBadge = (card) => picture("effect-badge", 100, 100, effectSign(readCard(card)));

function mookaoFace(parts) {
  return [
    path(BLOB, WHITE),
    solid(parts.symbol, 51, 88, 56, { class: "outlined" }),
    label(26, 46, 50, parts.digit, { class: "digit" }),
    parts.effect && placed(73, 28, 43, effectSign(parts)),
  ];
}

function makaoFace({ rank, suit, joker }) {
  if (!rank) return [label(50, 31, 26, "JOKER", { fill: "currentColor" }), portrait("joker", 96, 76)];
  const hat = joker ? "joker" : rank;
  return [
    label(rank === "10" ? 31 : 25, 41, 42, rank, { fill: "currentColor", "letter-spacing": -3 }),
    solid(suit, 76, 26, 30, FLAT),
    hat in HATS ? portrait(hat, 98, 72) : solid(suit, 50, 91, 64, FLAT),
  ];
}

export function cardFace(card) {
  const parts = readCard(card);
  const face = parts.colour ? mookaoFace(parts) : makaoFace(parts);
  const look = parts.colour ? `mookao ${parts.colour}` : `makao ${parts.suit ?? "joker"}`;
  return h(
    "span",
    { class: `card ${look}`, "data-card": card, role: "img", "aria-label": cardName(card) },
    picture("face", 100, 140, face),
  );
}

export function cardBack() {
  const spots = [
    "M0 0H40C44 16 30 18 24 28S6 40 0 34Z",
    "M100 14C84 10 68 18 72 32S90 44 100 54Z",
    "M0 88C14 84 20 100 30 108S34 134 22 140H0Z",
    "M100 100C88 96 80 108 68 112S56 132 62 140H100Z",
  ];
  return h(
    "span",
    { class: "card back" },
    picture(
      "face",
      100,
      140,
      spots.map((spot) => path(spot, "#4b2f86")),
      oval(50, 70, 35, 35, SUN),
      placed(50, 69, 56, group({ class: "art" }, cowHead())),
    ),
  );
}
