// The house rules that the next game starts from: those of the last table that this browser made, or went on from.

import { recall, remember } from "../client/storage.js";

export const ownRules = ({ name }) => recall(`rules.${name}`) ?? {};

export function keepRules({ ruleset, rules }) {
  remember("ruleset", ruleset);
  remember(`rules.${ruleset}`, rules);
}

/** A game doesn't say whether its number of decks was chosen, and the next table may need more. */
export const keepRulesOf = ({ ruleset, rules }) => keepRules({ ruleset, rules: { ...rules, decks: ownRules({ name: ruleset }).decks } });
