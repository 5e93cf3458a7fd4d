// Events in words: a sentence for the log, and what the seat shouts.

import { cardFace } from "../art/cards.js";
import { phrase, t } from "./i18n.js";
import { callCry, demandName, victoryCry } from "./names.js";

function declared({ demand, effect }) {
  if (demand) return t("event.demanded", { demand: demandName(demand) });
  return effect ? t(`moo.${effect}`) : null;
}

/** Draws each `[name]` in a phrase as that card. */
export const withCards = (text, cards) => text.split(/\[(\w+)\]/).map((part, at) => (at % 2 ? cardFace(cards[part]) : part));

/** Such an event names the seat to move, but is none of its doing. */
export const isAboutClocks = ({ type }) => type === "clock_stopped" || type === "clock_resumed";

/** Tells an event in words and cards. It returns null for one that has no phrase, such as `joined`. */
export function sentence(event, names, ruleset) {
  const who = { name: names[event.seat], count: event.count, place: event.place };
  switch (event.type) {
    case "played":
      return [t("event.played", who), " ", event.cards.map(cardFace), " ", declared(event)];
    case "drew":
      if (event.reason === "no_call") return t("event.no_call", { ...who, cry: victoryCry(ruleset) });
      return event.reason === "deal" ? null : t(event.count ? "event.drew" : "event.drew_nothing", who);
    case "swapped":
      return event.seat < event.with ? t("event.swapped", { ...who, other: names[event.with] }) : null;
    case "called":
      return t("event.called", { ...who, cry: callCry(ruleset) });
    case "caught":
      return t("event.caught", { ...who, other: names[event.by] });
    default:
      return phrase(`event.${event.type}`, who);
  }
}

/** Returns `{seat, text}`, or null if nobody shouts. */
export function shout(event, ruleset) {
  const by = (text, seat = event.seat) => (text ? { seat, text } : null);
  switch (event.type) {
    case "played":
      return by(declared(event));
    case "drew":
      return by(event.reason === "no_call" && t("shout.no_call"));
    case "called":
      return by(callCry(ruleset));
    case "went_out":
      return by(event.cheered && victoryCry(ruleset));
    case "caught":
      return by(t("shout.caught"), event.by);
    default:
      return by(phrase(`shout.${event.type}`));
  }
}

const MOST_CARDS_TOLD = 12;

/** Tells a seat's player what an event did to the seat, or returns null. */
export function toldTo(mine, event, names) {
  if (event.seat !== mine) return null;
  const { type, count, cards = [] } = event;
  if (type === "drew" && event.reason !== "deal" && count) {
    const why = event.reason === "no_call" && [t("to_me.no_call"), " "];
    return [why, t("to_me.drew", { count }), " ", cards.slice(0, MOST_CARDS_TOLD).map(cardFace), count > MOST_CARDS_TOLD && ` ${t("to_me.more", { count: count - MOST_CARDS_TOLD })}`];
  }
  if (type === "played") return [t("to_me.played"), " ", cards.map(cardFace)];
  return type === "drew" ? null : phrase(`to_me.${type}`, { other: names[event.by ?? event.with] });
}
