// Cards that fly, for those who haven't asked for less motion.

import { cardBack } from "../art/cards.js";
import { h, range } from "../ui/dom.js";

const MOST_CARDS_IN_FLIGHT = 5;

const isStill = () => document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;

const timing = (index) => ({ duration: 420, delay: index * 90, easing: "ease-out", fill: "backwards" });

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Cards that are already in their place arrive there from `source`. */
export function flyIn(cards, source) {
  if (isStill()) return;
  const [fromX, fromY] = centre(source);
  for (const [index, card] of cards.entries()) {
    const [x, y] = centre(card);
    card.animate({ translate: [`${fromX - x}px ${fromY - y}px`, "0 0"], scale: [0.5, 1] }, timing(index));
  }
}

export function flyBacks(count, source, target) {
  if (isStill()) return;
  const translate = [source, target].map((place) => centre(place).map((at) => `${at}px`).join(" "));
  for (const index of range(Math.min(count, MOST_CARDS_IN_FLIGHT))) {
    const ghost = document.body.appendChild(h("span", { class: "in-flight" }, cardBack()));
    ghost.animate({ translate, scale: [1, 0.5] }, timing(index)).onfinish = () => ghost.remove();
  }
}

export function shake(element) {
  if (!isStill()) element?.animate({ rotate: ["0deg", "-7deg", "6deg", "-4deg", "0deg"] }, 320);
}
