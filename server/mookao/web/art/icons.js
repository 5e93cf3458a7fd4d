// Line icons, and the solid symbols and suits of the cards.

import { path, picture } from "./svg.js";

const LINES = {
  play: "M7 4.5v15l12.5 -7.500Z",
  pause: "M8 5v14M16 5v14",
  put: "M12 15V3M7 8l5 -5l5 5M5 14v5a2 2 0 0 0 2 2h10a2 2 0 0 0 2 -2v-5",
  draw: "M7 2.500h10a2 2 0 0 1 2 2v15a2 2 0 0 1 -2 2H7a2 2 0 0 1 -2 -2v-15a2 2 0 0 1 2 -2ZM12 8.500v7M8.5 12h7",
  pass: "M4 6l6 6l-6 6M13 6l6 6l-6 6",
  call: "M3 10v4h4l9 5V5l-9 5ZM7 14l1.5 6M19.5 9q2.5 3 0 6",
  catch: "M8 13V5.500a1.5 1.5 0 0 1 3 0V11V3.500a1.5 1.5 0 0 1 3 0V11V5a1.5 1.5 0 0 1 3 0v7V8.5"
    + "a1.5 1.5 0 0 1 3 0V15c0 4 -2.5 7 -6.5 7S8 20.5 3.5 14.500C2.5 12.5 5 11 8 15Z",
  quiet: "M3 9.500v5h4l5 4.500V5L7 9.500ZM16.5 9.500l5 5M21.5 9.500l-5 5",
  sound: "M3 9.500v5h4l5 4.500V5L7 9.500ZM16 9q2 3 0 6M19 6.500q4 5.5 0 11",
  swap: "M4 8h15M15 3.500L19.5 8L15 12.500M20 16H5M9 11.500L4.5 16L9 20.5",
  wait: "M6 3h12M6 21h12M7.5 3c0 6 9 12 9 18M16.5 3c0 6 -9 12 -9 18",
  again: "M20 12a8 8 0 1 1 -3 -6.200M18 2v4.500h-4.5",
  eye: "M2 12q10 -14 20 0q-10 14 -20 0ZM12 9.500a2.5 2.5 0 1 0 0.01 0",
  link: "M10 14l4 -4M11 6.500l1.5 -1.500a4.5 4.5 0 0 1 6.5 6.500L17.5 13M13 17.500L11.5 19"
    + "A4.5 4.5 0 0 1 5 12.500L6.5 11",
  cup: "M7 3h10v6a5 5 0 0 1 -10 0ZM7 5H3q0 6 4.5 6M17 5h4q0 6 -4.5 6M12 14v6M8 21h8",
  podium: "M9 21V5h6v16M3 21V10h6M15 14h6v7H3",
  people: "M9 4a3.5 3.5 0 1 0 0.01 0M2.5 20q0 -6 6.5 -6t6.5 6M16 4.500a3.4 3.4 0 0 1 0 6.500M18.5 14.500q3 1.5 3 5.5",
  person: "M12 3.500a4 4 0 1 0 0.010 0M4.500 21q0 -6.500 7.500 -6.500t7.500 6.500",
  leave: "M10 3.500H4.500v17H10M9.500 12H21M16.500 7.500L21 12l-4.500 4.500",
  flag: "M5 22V3M5 4h14l-3.5 4.500L19 13H5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  cross: "M6 6l12 12M18 6L6 18",
  tick: "M4.5 12.500l5 5l10 -11",
  back: "M15 5l-7 7l7 7",
  next: "M9 5l7 7l-7 7",
  first: "M18 5l-7 7l7 7M6 5v14",
  last: "M6 5l7 7l-7 7M18 5v14",
  save: "M12 3v12M7 10.500l5 5l5 -5M4 20.500h16",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7Z",
  screen: "M3 9V4h5M21 9V4h-5M3 15v5h5M21 15v5h-5",
  pencil: "M4 20l1 -5L16 4l4 4L9 19ZM13.500 6.500l4 4",
  key: "M7.500 11a4.500 4.500 0 1 0 0.010 0M11 12.500L20.500 3M16.500 7l3 3",
  help: "M8 8.500a4 4 0 1 1 6.200 3.300q-2.200 1.400 -2.200 3.700M12 20v0.010",
  home: "M3 11.500L12 3l9 8.500M5.5 10v11h13V10",
};

/** Each symbol fills a box of 100. */
export const SYMBOLS = {
  heart: "M50 92C20 70 5 53 5 34C5 19 16 10 29 10C38 10 46 15 50 24C54 15 62 10 71 10C84 10 95 19 95 34C95 53 80 70 50 92Z",
  square: "M19 12H81Q88 12 88 19V81Q88 88 81 88H19Q12 88 12 81V19Q12 12 19 12Z",
  star: "M50 3L64 33L97 37L73 60L79 93L50 77L21 93L27 60L3 37L36 33Z",
  triangle: "M50 7L96 88H4Z",
  diamond: "M50 2Q67 30 89 50Q67 70 50 98Q33 70 11 50Q33 30 50 2Z",
  club: "M50 4a21 21 0 0 1 17 33.500A21 21 0 1 1 55 69Q56 86 67 96H33Q44 86 45 69A21 21 0 1 1 33 37.500A21 21 0 0 1 50 4Z",
  spade: "M50 3C66 25 93 38 93 59C93 80 66 85 55 70Q56 87 67 96H33Q44 87 45 70C34 85 7 80 7 59C7 38 34 25 50 3Z",
};

export const iconLine = (name, more) => path(LINES[name], "none", more);
export const icon = (name) => picture(`icon icon-${name}`, 24, 24, iconLine(name));
export const symbol = (name) => picture(`symbol ${name}`, 100, 100, path(SYMBOLS[name], "currentColor"));
