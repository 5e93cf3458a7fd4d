// How the API writes cards: `red-3-star:swap`, `10H`, `JOKER` in the hand and `JOKER:3S` on the pile.

export const SUITS = { H: "heart", D: "diamond", C: "club", S: "spade" };
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

/** Returns some of `colour`, `digit`, `symbol`, `effect`, `rank`, `suit` and `joker`. */
export function readCard(card) {
  const [face, suffix] = card.split(":");
  if (face === "JOKER") return { joker: true, ...(suffix && readCard(suffix)) };
  if (!face.includes("-")) return { rank: face.slice(0, -1), suit: SUITS[face.at(-1)] };
  const [colour, digit, symbol] = face.split("-");
  return { colour, digit, symbol, effect: suffix };
}

export const asHeld = (card) => (card.startsWith("JOKER") ? "JOKER" : card);

/** Sorts by colour in MooKao, and by rank in Makao. */
export function sortCards(cards) {
  const order = (card) => {
    const { rank, joker } = readCard(card);
    return joker ? RANKS.length : RANKS.indexOf(rank);
  };
  return [...cards].sort((one, other) => order(one) - order(other) || one.localeCompare(other));
}

/** Returns the cards less one copy of each of `gone`. */
export function without(cards, gone) {
  const left = [...cards];
  for (const card of gone) {
    if (left.includes(card)) left.splice(left.indexOf(card), 1);
  }
  return left;
}
