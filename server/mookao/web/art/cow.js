// The cow.

import { FLAT, INK, PINK, SUN, WHITE, dot, eye, group, mirrored, oval, path, picture, placed } from "./svg.js";

const PATCH = "#6b4a38";
const HORN = "#ffe2a0";
const FACE = "M22 46C22 25 34 18 50 18S78 25 78 46L79 68H21Z";

/** The head fills a box of 100. Both mouths are drawn: the class `mooing` on any ancestor opens it. */
export function cowHead() {
  return [
    ...mirrored(
      100,
      path("M30 28Q19 20 24 6Q31 15 41 20Z", HORN),
      path("M25 33Q12 25 2 35Q9 49 24 45Z", WHITE),
      path("M21 37Q14 33 9 36Q13 42 21 41Z", PINK, FLAT),
    ),
    path(FACE, WHITE, FLAT),
    path("M56 18C71 20 78 29 78 46V54C68 58 54 53 55 41C56 32 50 26 56 18Z", PATCH, FLAT),
    path(FACE),
    path("M40 20Q41 9 48 14Q52 6 56 14Q63 11 61 21Q50 27 40 20Z", PATCH),
    dot(65, 42, 6.6, WHITE),
    ...eye(37, 42),
    ...eye(64.5, 42),
    oval(50, 73, 34, 22, PINK),
    oval(38, 66, 3.2, 4.4, "#b9506c", FLAT),
    oval(62, 66, 3.2, 4.4, "#b9506c", FLAT),
    path("M38 79Q50 89 62 79", "none", { class: "smile" }),
    oval(50, 82, 8, 7.5, "#8c2440", { class: "moo-mouth" }),
  ].flat();
}

export const cowFace = () => picture("art cow-face", 100, 100, cowHead());

function arm(side) {
  const parts = [
    path("M70 112Q44 112 30 136L46 148Q56 134 72 136Z", WHITE),
    path("M30 136Q21 149 29 154T46 148Z", PATCH),
  ];
  return limb(`arm ${side}`, side, parts);
}

function leg(side) {
  const parts = [path("M68 176V206H93V180Z", WHITE), path("M68 204Q61 219 70 219H93V204Z", PATCH)];
  return limb(`leg ${side}`, side, parts);
}

function limb(kind, side, parts) {
  const flip = side === "right" ? { transform: "translate(200 0) scale(-1 1)" } : {};
  return group(flip, group({ class: kind }, parts));
}

/** Draws the whole cow, on her hind legs. `pose` is a class of cow.css: waving, dancing or standing. */
export function cow(pose) {
  const belly = "M100 96C134 96 148 126 148 154S128 194 100 194S52 182 52 154S66 96 100 96Z";
  return picture(
    `art cow ${pose}`,
    200,
    224,
    oval(100, 218, 56, 6, INK, { ...FLAT, opacity: 0.18 }),
    group(
      { class: "whole" },
      group(
        { class: "tail" },
        path("M142 170Q172 174 172 150"),
        path("M172 154Q160 142 174 130Q186 146 172 154Z", PATCH),
      ),
      ["left", "right"].flatMap((side) => [leg(side), arm(side)]),
      path(belly, WHITE, FLAT),
      path("M56 130C72 126 82 140 74 152S64 166 53 166Q50 146 56 130Z", PATCH, FLAT),
      path("M147 146C132 140 118 152 122 164S124 184 132 186Q150 174 147 146Z", PATCH, FLAT),
      oval(97, 175, 9, 7, PATCH, FLAT),
      path(belly),
      path("M70 108Q100 130 130 108L126 100H74Z", "#d9382f"),
      group({ class: "bell" }, dot(100, 143, 4), path("M88 141Q91 120 100 120T112 141Z", SUN)),
      group({ class: "head" }, placed(100, 58, 116, cowHead())),
    ),
  );
}
