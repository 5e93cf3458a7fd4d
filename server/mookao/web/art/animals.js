// A farm animal for each seat, so that those who can't read yet know who is who.

import { cowHead } from "./cow.js";
import { FLAT, INK, PINK, SUN, WHITE, dot, eye, mirrored, oval, path, picture } from "./svg.js";

const eyes = (y, apart = 13) => [...eye(50 - apart, y), ...eye(50 + apart, y)];
const cheeks = (y) => [dot(27, y, 5, "#ff8fa6"), dot(73, y, 5, "#ff8fa6")];
const snout = (y) => path(`M50 ${y}v5M40 ${y + 6}q5 6 10 -1q5 7 10 1`);

const ANIMALS = {
  cow: cowHead,
  pig: () => [
    mirrored(100, path("M20 42Q8 22 16 12Q34 12 42 26Z", "#ff97ad")),
    oval(50, 56, 37, 34, "#ffc2cf"),
    eyes(47, 16),
    oval(50, 66, 16, 12, "#ff97ad"),
    oval(44.5, 66, 2.4, 4, INK, FLAT),
    oval(55.5, 66, 2.4, 4, INK, FLAT),
  ],
  hen: () => [
    path("M35 30Q26 10 40 14Q49 -2 57 13Q74 8 65 30Z", "#e8453c"),
    oval(50, 58, 34, 33, "#ffe066"),
    cheeks(64),
    eyes(51),
    path("M50 68Q39 84 50 86Q61 84 50 68Z", "#e8453c"),
    path("M39 62Q50 53 61 62L50 74Z", "#ff9626"),
  ],
  sheep: () => [
    path("M50 12a13 13 0 0 1 23 8a13 13 0 0 1 14 20a13 13 0 0 1 0 23a13 13 0 0 1 -14 19H27a13 13 0 0 1 -14 -19"
      + "a13 13 0 0 1 0 -23a13 13 0 0 1 14 -20a13 13 0 0 1 23 -8Z", WHITE),
    mirrored(100, path("M30 44Q12 44 8 58Q24 64 32 54Z", "#d9b08c")),
    path("M28 40Q36 44 41 37Q50 44 59 37Q64 44 72 40C76 70 66 90 50 90S24 70 28 40Z", "#ecc9a6"),
    eyes(56, 11),
    path("M45 67H55L50 71Z", INK),
    snout(70),
  ],
  frog: () => [
    mirrored(100, oval(29, 31, 15, 16, "#7ed06b")),
    oval(50, 61, 42, 29, "#7ed06b"),
    [29, 71].map((x) => [dot(x, 33, 13, "#7ed06b"), dot(x, 31, 9, WHITE)]),
    eyes(31, 21),
    path("M30 62Q50 84 70 62Z", "#8c2440"),
    dot(20, 60, 5, PINK),
    dot(80, 60, 5, PINK),
  ],
  cat: () => [
    mirrored(100, path("M16 48L15 10L44 28Z", "#ffab4d"), path("M22 34V22L32 28Z", PINK, FLAT)),
    oval(50, 57, 38, 32, "#ffab4d"),
    path("M50 26v10M40 28l1 7M60 28l-1 7"),
    eyes(53, 15),
    path("M45 62H55L50 67Z", "#e0587a"),
    snout(66),
    mirrored(100, path("M24 63L4 60M25 70L7 75")),
  ],
  dog: () => [
    oval(50, 54, 33, 35, "#e3b27c"),
    mirrored(100, path("M32 22C12 14 2 42 6 60Q14 72 22 58Q24 38 32 22Z", "#8a5a3c")),
    oval(50, 68, 19, 15, WHITE, FLAT),
    eyes(46),
    path("M44 73V80Q50 90 56 80V73Z", "#ff7b93"),
    oval(50, 61, 6, 4, INK),
    snout(64),
  ],
  rabbit: () => [
    mirrored(100, oval(35, 27, 10, 24, "#ddd6ec"), oval(35, 25, 4, 15, PINK, FLAT)),
    oval(50, 65, 33, 28, "#ddd6ec"),
    cheeks(70),
    eyes(59),
    path("M45 77V85H55V77", WHITE),
    path("M46 66H54L50 70Z", "#e0587a"),
    snout(69),
  ],
};

const NAMES = Object.keys(ANIMALS);

export const animalAt = (seat) => NAMES[seat % NAMES.length];

export function animal(seat) {
  return picture("art animal", 100, 100, ANIMALS[animalAt(seat)]().flat(3));
}

export function robot() {
  return picture(
    "art animal",
    100,
    100,
    path("M50 28V14"),
    oval(50, 11, 6, 6, SUN),
    path("M6 48H94V70H6Z", "#7f9cb8"),
    path("M30 28H70Q84 28 84 42V76Q84 90 70 90H30Q16 90 16 76V42Q16 28 30 28Z", "#c8dcee"),
    dot(36, 53, 9, WHITE),
    dot(64, 53, 9, WHITE),
    eyes(53, 14),
    path("M38 72Q50 81 62 72"),
  );
}
