// "What would do": a dry run's fitting cards, in few words.

import { cardFace } from "../art/cards.js";
import { RANKS, SUITS, readCard } from "../client/notation.js";
import { t } from "./i18n.js";
import { cardName, demandName } from "./names.js";

// These are the things that cards can share, each with how many cards of one deck then have it.
const GROUPS = { suit: RANKS.length, rank: Object.keys(SUITS).length, colour: 20, digit: 16, symbol: 20 };

const MOST_NAMED = 2;

const valueName = (what, value) => (what === "suit" || what === "colour" ? t(`${what}.${value}`) : demandName(value));

/** Names the whole groups among the cards, and shows the other cards as pictures. */
export function whatWouldDo(cards) {
  const [read, named, covered] = [cards.map(readCard), [], new Set()];
  for (const [what, size] of Object.entries(GROUPS)) {
    for (const value of new Set(read.map((card) => card[what]).filter(Boolean))) {
      const group = cards.filter((_, at) => read[at][what] === value);
      if (group.length < size) continue;
      named.push(t(`any.${what}`, { value: valueName(what, value) }));
      for (const card of group) covered.add(card);
    }
  }
  const others = cards.filter((card) => !covered.has(card));
  const show = (card) => (others.length > MOST_NAMED ? cardFace(card) : [cardName(card), cardFace(card)]);
  return [t("would_do"), " ", named.join(", "), named.length > 0 && others.length > 0 && ", ", others.map(show)];
}
