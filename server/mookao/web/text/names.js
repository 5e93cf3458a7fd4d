// What cards, seats and demands are called.

import { animalAt } from "../art/animals.js";
import { SUITS, readCard } from "../client/notation.js";
import { phrase, t } from "./i18n.js";

export function cardName(card) {
  const { colour, digit, symbol, effect, rank, suit, joker } = readCard(card);
  if (colour) {
    const name = t("card.mookao", { colour: t(`colour.${colour}`), digit, symbol: t(`symbol.${symbol}`) });
    return effect ? `${name} (${t(`effect.${effect}`)})` : name;
  }
  if (!rank) return t("card.joker");
  const name = t("card.makao", { rank: t(`rank.${rank}`), suit: t(`suit.${suit}`) });
  return joker ? t("card.joker_as", { card: name }) : name;
}

/** A demand's value is a suit's letter, a symbol, a rank or a digit. */
export function demandName(value) {
  if (value in SUITS) return t(`suit.${SUITS[value]}`);
  return phrase(`symbol.${value}`) ?? phrase(`rank.${value}`) ?? value;
}

export const isOpen = (seat) => !seat.player_id && !seat.bot;

/**
 * `game` is a Game. A house bot goes by its seat's animal, unless it was given a name or is in some standings under its own.
 * Namesakes get their seat's number.
 */
export function seatNames({ seats, tournament_id, ladder_id }) {
  const names = seats.map((seat) => {
    if (isOpen(seat)) return t(seat.kept_for ? "seat.kept" : "seat.open");
    if (seat.bot && seat.name === seat.bot && !tournament_id && !ladder_id) return t(`animal.${animalAt(seat.seat)}`);
    return seat.name ?? t("seat.erased");
  });
  const isRepeat = (name, seat) => names.indexOf(name) !== seat && !isOpen(seats[seat]);
  return names.map((name, seat) => (isRepeat(name, seat) ? `${name} ${seat + 1}` : name));
}

/** Gives a member's or an entrant's name, with the student number that tells namesakes apart. */
export const personName = ({ name, external_id }) => (name ?? t("seat.erased")) + (external_id ? ` [${external_id}]` : "");

export const poolName = ({ built_in, name, ruleset, rules }) =>
  built_in ? gameTitle(ruleset) + (rules.preset === "popular" ? ` (${t("choice.popular")})` : "") : name;

/** A seat's place as it counts: one whose stand-in played too much is last. */
export const placesOf = (result) => result.counted_places ?? result.places;

export const gameTitle = (ruleset) => t(`ruleset.${ruleset}.title`);
export const callCry = (ruleset) => phrase(`ruleset.${ruleset}.call`) ?? t("move.call");
export const victoryCry = (ruleset) => phrase(`ruleset.${ruleset}.victory`) ?? t("move.play");
